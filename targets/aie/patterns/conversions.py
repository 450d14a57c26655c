"""Conversions between vectors and accumulators and between lane widths, alone or fused into a load or store."""

from __future__ import annotations

from gisel.generic.opcodes import COPY, G_BITCAST
from gisel.select.patterns import Folded, Pattern, Var, accesses, intrinsic, op, pattern, variables

from .addressing import ALL_MODES
from .signs import Sign, set_control, signs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.mir.opcode import Term

src, shift = variables("src shift")
_CASTS = (COPY, G_BITCAST)
_UNSIGNED = Sign(None, "")

# The vector's bits and lanes, the bits of an accumulator lane, and the rest of the names of SRS and UPS.
_SHIFTED = (
    *((256, lanes, wide, "2x", "w_srs_bm", "dmw_sts_srs_bm", "w2b") for lanes, wide in ((16, 32), (8, 64))),
    *((256, lanes, wide, "4x", "w_srs_cm", "dm_sts_srs_cm", "w2c") for lanes, wide in ((32, 32), (16, 64))),
    *((512, lanes, wide, "2x", "x_srs_cm", "dm_sts_srs_cm", "x2c") for lanes, wide in ((32, 32), (16, 64))),
    *((512, lanes, wide, "4x", "x_srs_dm", "dmx_sts_srs_dm", "x2d") for lanes, wide in ((64, 32), (32, 64))),
)


class Conversion:
    """The intrinsic `name` is the instruction `alone`. Its vector, of `bits` bits, may be in memory instead.

    `extra` are the operands after the source, `unit` names the sign registers, and `mode` writes a control.
    """

    def __init__(
        self, name: str, alone: str, bits: int, extra: tuple[Var, ...] = (), unit: str = "", mode: Term | None = None
    ) -> None:
        self.name = name
        self.alone = alone
        self.size = accesses(bits)
        self.extra = extra
        self.signs = signs(unit) if unit else (_UNSIGNED,)
        self.mode = (mode,) if mode else ()

    def _call(self, source: object, sign: Sign) -> Term:
        return intrinsic[self.name](source, *self.extra, *([] if sign is _UNSIGNED else [sign.operand]))

    def plain(self, sign_first: bool = False) -> Iterator[Pattern]:
        for sign in self.signs:
            before = (*sign.before, *self.mode) if sign_first else (*self.mode, *sign.before)
            step = op[self.alone + sign.suffix](src, *self.extra)
            yield pattern(self._call(src, sign), *before, step, *sign.after, keeps_status=bool(sign.before))

    def loading(self, fused: str, hoists: bool = False) -> Iterator[Pattern]:
        for mode in ALL_MODES:
            loaded = Folded(mode.load(Var("loaded")), through=_CASTS, once=True)
            for sign in self.signs:
                step = mode.instruction(fused + sign.suffix)(*self.extra, *mode.selected).gives(None, *mode.moved)
                steps = (*mode.setup, *self.mode, *sign.before, step, *sign.after)
                yield pattern(self._call(loaded, sign), *steps, where=self.size, keeps_status=True, hoists=hoists)

    def storing(self, fused: str) -> Iterator[Pattern]:
        for mode in ALL_MODES:
            for sign in self.signs:
                stored = Folded(self._call(src, sign), through=_CASTS, once=True)
                step = mode.instruction(fused + sign.suffix)(src, *self.extra, *mode.selected)
                steps = (*mode.setup, *self.mode, *sign.before, step, *sign.after)
                yield pattern(mode.store(stored), *steps, where=self.size, keeps_status=True)


def patterns(target: Target) -> Iterator[Pattern]:
    for bits, lanes, wide, ratio, moved, stored, widened in _SHIFTED:
        port, is_wide = "dmw" if bits == 256 else "dmx", int(wide == 64)
        name, mode = f"I{bits}.v{lanes}.acc{wide}.srs", set_control("crSRSMode", is_wide)
        narrowing = Conversion(name, f"VSRS_{ratio}_mv_{moved}", bits, (shift,), "srs", mode)
        yield from narrowing.storing(f"VST{{dims}}_SRS_{ratio}_{stored}{{mode}}")
        yield from narrowing.plain()
        name, mode = f"acc{wide}.v{lanes}.I{bits}.ups", set_control("crUPSMode", is_wide)
        widening = Conversion(name, f"VUPS_{ratio}_mv_ups_{widened}", bits, (shift,), "ups", mode)
        yield from widening.loading(f"VLDA{{dims}}_UPS_{ratio}_{port}_lda_ups_{widened}{{mode}}")
        yield from widening.plain()

    for bits, form in ((256, "w"), (512, "x")):
        for is_byte, (narrow, wide) in enumerate(((4, 8), (8, 16))):
            name, mode = f"pack.I{2 * bits}.I{narrow}.I{wide}", set_control("crPackSize", is_byte)
            packing = Conversion(name, f"VPACK_mv_pack_{form}", bits, (), "pack", mode)
            yield from packing.storing(f"VST{{dims}}_PACK_dm{form}_sts_pack{{mode}}")
            yield from packing.plain(sign_first=True)
            name, mode = f"unpack.I{2 * bits}.I{wide}.I{narrow}", set_control("crUnpackSize", is_byte)
            unpacking = Conversion(name, f"VUNPACK_mv_unpack_{form}", bits, (), "unpack", mode)
            yield from unpacking.loading(f"VLDB{{dims}}_UNPACK_dm{form}_ldb_unpack{{mode}}")
            yield from unpacking.plain(sign_first=True)


def float_conversions(lanes: int, format: str, up: str, load: str, down: str, store: str) -> Iterator[Pattern]:
    """Between `lanes` floats of 16 bits and an accumulator. `load` and `store` name the fused forms after `CONV_`."""
    widening = Conversion(f"v{lanes}{format}.to.v{lanes}accfloat", up, 16 * lanes)
    narrowing = Conversion(f"v{lanes}accfloat.to.v{lanes}{format}", down, 16 * lanes)
    yield from widening.loading(f"VLDA{{dims}}_CONV_{load}{{mode}}", hoists=True)
    yield from widening.plain()
    yield from narrowing.storing(f"VST{{dims}}_CONV_{store}{{mode}}")
    yield from narrowing.plain()
