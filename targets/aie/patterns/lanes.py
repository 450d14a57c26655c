"""Moves of lanes: extracts, inserts, broadcasts, shifts and shuffles."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.mir.types import S32, S64
from gisel.select.patterns import Folded, Pattern, Var, bank, cls, const, intrinsic, op, part, pattern, variables, width

from .. import generic as aie
from .vector_alu import full_vector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.mir.opcode import Term
    from gisel.select.patterns import Name

a, b, index, value, mode, step, shift = variables("a b index value mode step shift")
VECTOR = (width(512), bank.vec)
INDICES = (("imm", const(index)), ("r", index))
_EXTRACTS = (aie.G_AIE_ZEXT_EXTRACT_VECTOR_ELT, aie.G_AIE_SEXT_EXTRACT_VECTOR_ELT)
_SHORT_VECTORS = {bits: {full_vector(lane, bits) for lane in (8, 16, 32) if lane < bits} for bits in (32, 64)}


def patterns(target: Target) -> Iterator[Pattern]:
    yield from _extracted_broadcasts()
    yield from _lane_access()
    yield from _shuffles()


def _extracted_broadcasts() -> Iterator[Pattern]:
    for form, at in INDICES:
        for bits in (8, 16, 32):
            selected, lanes = op[f"VEXTBCST_{bits}_vec_extract_broadcast_{form}"](a, index), full_vector(bits)
            for extract in _EXTRACTS:
                yield pattern(
                    aie.G_AIE_BROADCAST_VECTOR(extract(a(lanes, bank.vec), at)), selected, on=(lanes, bank.vec)
                )
        for bits in (32, 64):
            piece = aie.G_AIE_EXTRACT_SUBVECTOR(a(*VECTOR), at).gives(value(_SHORT_VECTORS[bits]))
            selected = op[f"VEXTBCST_{bits}_vec_extract_broadcast_{form}"](a, index)
            yield pattern(aie.G_AIE_BROADCAST_VECTOR(piece), selected, on=VECTOR)
        selected = op[f"VEXTBCST_128_vec_extract_broadcast_{form}"](a, index)
        yield pattern(intrinsic["vextract.broadcast128.I512"](a, at), selected)


def _lane_access() -> Iterator[Pattern]:
    for bits in (8, 16, 32, 64):
        lanes = full_vector(bits)
        for form, at in INDICES:
            for sign, extract in enumerate(_EXTRACTS):
                selected = op[f"VEXTRACT_{bits}_vec_extract_{form}_vaddSign{sign}"](a, index)
                yield pattern(extract(a(lanes), at), selected)
            if bits >= 32:
                selected = op[f"VEXTRACT_{bits}_vec_extract_{form}_vaddSign1"](a, index)
                yield pattern(aie.G_AIE_EXTRACT_SUBVECTOR(a(width(512)), at), selected, on=width(bits))
        yield pattern(aie.G_AIE_INSERT_VECTOR_ELT(a, value, 0), op[f"VINSERT_{bits}_mIdxImm0"](a, value), on=lanes)
        inserted = op[f"VINSERT_{bits}_mR29_insert"](a, index, value)
        yield pattern(aie.G_AIE_INSERT_VECTOR_ELT(a, value, index), inserted, on=lanes)
        yield pattern(aie.G_AIE_ADD_VECTOR_ELT_HI(a, value), op[f"VPUSH_hi_{bits}"](a, value), on=lanes)
        shuffled = op[f"VBCSTSHFL_{bits}_vec_broadcast_shuffle_x"](value, mode)
        yield pattern(intrinsic[f"vbcst.shuffle{bits}"](value, mode), shuffled)
        yield pattern(
            aie.G_AIE_BROADCAST_VECTOR(value(S64 if bits == 64 else S32)), op[f"VBCST_{bits}"](value), on=lanes
        )
        if bits >= 32:
            yield pattern(intrinsic[f"vinsert{bits}.bf512"](a, index, value), inserted)
            yield pattern(intrinsic[f"vbroadcast{bits}.bf512"](value), op[f"VBCST_{bits}"](value))
    for bits in (32, 64):
        yield pattern(
            aie.G_AIE_BROADCAST_VECTOR(value(_SHORT_VECTORS[bits])), op[f"VBCST_{bits}"](value), on=width(512)
        )


def _shuffles() -> Iterator[Pattern]:
    def extracted(lanes: int) -> object:
        return aie.G_AIE_SEXT_EXTRACT_VECTOR_ELT(a(full_vector(lanes)), index)

    pair = aie.G_AIE_EXTRACT_SUBVECTOR(a(full_vector(32)), index)
    for bits, broadcast in (
        (16, g.G_BITCAST(aie.G_AIE_BROADCAST_VECTOR(extracted(16)).gives(value(full_vector(16))))),
        (32, g.G_BITCAST(intrinsic["vbroadcast32.bf512"](g.G_BITCAST(extracted(32))))),
        (64, g.G_BITCAST(intrinsic["vbroadcast64.bf512"](g.G_BITCAST(pair)))),
        (128, intrinsic["vextract.broadcast128.I512"](a, index)),
    ):
        shuffle = intrinsic.vshuffle(broadcast, Folded(g.G_IMPLICIT_DEF(), through=[g.COPY]), mode)
        yield pattern(shuffle, op[f"VEXTBCSTSHFL_{bits}"](a, index, mode), on=bank.vec)
    yield pattern(intrinsic.vshuffle(a, b, mode), op.VSHUFFLE_vec_shuffle_bm(a, b, mode), on=bank.acc)
    for shuffle in (intrinsic.vshuffle(a, b, mode), aie.G_AIE_SHUFFLE_VECTOR(a, b, mode)):
        yield pattern(shuffle, op.VSHUFFLE_vec_shuffle_x(a, b, mode), on=width(512))

    repeated = aie.G_AIE_BROADCAST_VECTOR(value(full_vector(32, 64)))
    yield pattern(intrinsic["vshift.I512.I512"](a, repeated, 0, 8), op.VPUSH_hi_64(a, value))
    for shifted in (intrinsic["vshift.I512.I512"], intrinsic["vshift.bf512.bf512"]):
        yield pattern(shifted(a, b, 0, shift), op.VSHIFT(a, b, shift))
        yield pattern(shifted(a, b, step, shift), op.VSHIFT_ALIGN(a, step, b, shift))
    yield pattern(aie.G_AIE_VSHIFT_RIGHT(a, b, shift), op.VSHIFT(a, b, shift), on=width(512))


def _halved(deinterleave: int, shuffle: Name, name: str) -> tuple[Term, ...]:
    """Steps that leave in `name` every other lane of a 1024-bit vector."""
    number, low, high = (Var(f"{name} {role}") for role in ("mode", "low", "high"))
    return (
        op.MOV_RLC_imm11_pseudo(deinterleave).gives(number),
        part(a(cls.VEC1024), "sub_512_hi").gives(high),
        part(a(cls.VEC1024), "sub_512_lo").gives(low),
        shuffle(low, high, number).gives(Var(name)(cls.VEC512) if name else None),
    )


def truncations(modes: dict[int, int]) -> Iterator[Pattern]:
    """`modes` numbers the shuffles that take every other lane of so many bits."""
    to_vector = op.VSHUFFLE_vec_shuffle_x
    for bits, number in modes.items():
        for home, shuffle in ((bank.vec, to_vector), (bank.acc, op.VSHUFFLE_vec_shuffle_bm)):
            source = g.G_TRUNC(a(full_vector(2 * bits, 1024)))
            yield pattern(source, *_halved(number, shuffle, ""), on=(full_vector(bits), home))
        setup, narrow = op.MOV_RLC_imm11_pseudo(number).gives(mode), full_vector(bits, 256)
        narrowed = part(to_vector(a, a, mode), "sub_256_lo").gives(cls.eWL)
        yield pattern(g.G_TRUNC(a(full_vector(2 * bits))), setup, narrowed, on=narrow)
        if bits < 32:
            # Peano computes the first half twice, and leaves the repeat to a later pass.
            first = (*_halved(modes[2 * bits], to_vector, "b"), *_halved(modes[2 * bits], to_vector, "value"))
            narrowed = part(to_vector(value, b, mode), "sub_256_lo").gives(cls.eWL)
            yield pattern(g.G_TRUNC(a(full_vector(4 * bits, 1024))), setup, *first, narrowed, on=narrow)
