"""AIE2PS's block-float and sparse pops and pushes. They move the right number of bytes, but encode them opaquely."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.emulate.meanings import Meaning, opaque
from gisel.emulate.noise import uninterpreted

from ...aie.semantics.blocks import BlockLayout
from ...aie.semantics.fifo_loads import instruction_pop, intrinsic_pop, scrambling
from ...aie.semantics.fifo_stores import Packing, instruction_push, intrinsic_push
from ...aie.semantics.names import named
from .block_float import MX6, MX9, to_mx

_UNKNOWN = "no source gives the order of a block's parts in memory"
_FEX_BITS, _EX_BITS = 768, 640


def meanings(target: Target) -> Iterator[Meaning]:
    for forms, size, bits in (
        ("640|.*_ex_bfp16", 72, _EX_BITS),
        ("768|.*_fex_bfp13", 96, _FEX_BITS),
        ("mx4", 64, _FEX_BITS),
        ("s", 80, _EX_BITS),
    ):
        names = named(target, rf"VLD[AB]?_POP_({forms})(_.*)?")
        yield opaque(names, instruction_pop(size, scrambling(bits)), _UNKNOWN)
    yield _pop_intrinsics(72, _EX_BITS, MX9)
    yield _pop_intrinsics(96, _FEX_BITS, MX6)
    for form, size in (("256", 32), ("384", 48), ("512_dmx_sts_fifo_bare_fex_bfp11", 64), ("576", 72), ("768", 96)):
        yield opaque(f"VST_PUSH_{form}", instruction_push(_encoding(size)), _UNKNOWN)
    for bits, size, layout in ((384, 48, MX6), (640, 72, MX9), (768, 96, MX6)):
        yield opaque(f".fifo.st.push.BFP{bits}", intrinsic_push(_from_parts(size, layout), data_last=True), _UNKNOWN)
    for format, size in (("mx4", 32), ("mx6", 48), ("mx9", 72)):
        yield opaque(f"VST_PUSH_{8 * size}_CONV_{format}_fp32", instruction_push(_converting(size, format)), _UNKNOWN)


def _pop_intrinsics(size: int, bits: int, layout: BlockLayout) -> Meaning:
    names = " ".join(f".fifo.ld.pop{mode}.BFP{bits}" for mode in ("", ".1d", ".2d", ".3d"))
    return opaque(names, intrinsic_pop(size, lambda x, popped: layout.parted(*scrambling(bits)(x, popped))), _UNKNOWN)


def _encoding(size: int) -> Packing:
    return lambda x, register: uninterpreted(f"push of {size} bytes", 8 * size, register)


def _from_parts(size: int, layout: BlockLayout) -> Packing:
    return lambda x, *parts: _encoding(size)(x, layout.joined(parts))


def _converting(size: int, format: str) -> Packing:
    return lambda x, accumulator: _encoding(size)(x, to_mx(x, accumulator, format))
