"""Moves of lanes: extracts, inserts, broadcasts, shifts and shuffles."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.mir.types import S32, S64
from gisel.select.patterns import (
    Folded,
    Pattern,
    Tree,
    bank,
    cls,
    const,
    intrinsic,
    op,
    part,
    pattern,
    variables,
    width,
)

from .. import generic as aie
from .vector_alu import full_vector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.mir.types import Type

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
            yield pattern(intrinsic[f"vbroadcast{bits}.bf512"](value), op[f"VBCST_{bits}"](value))
    for bits in (32, 64):
        yield pattern(
            aie.G_AIE_BROADCAST_VECTOR(value(_SHORT_VECTORS[bits])), op[f"VBCST_{bits}"](value), on=width(512)
        )


def float_inserts(has_short_form: bool) -> Iterator[Pattern]:
    """The short form takes no register for lane 0."""
    for bits in (32, 64):
        insert = intrinsic[f"vinsert{bits}.bf512"]
        if has_short_form:
            yield pattern(insert(a, 0, value), op[f"VINSERT_{bits}_mIdxImm0"](a, value))
        yield pattern(insert(a, index, value), op[f"VINSERT_{bits}_mR29_insert"](a, index, value))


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


def truncations(modes: dict[int, int]) -> Iterator[Pattern]:
    """`modes` numbers the shuffles that take every other lane of so many bits."""
    to_vector = op.VSHUFFLE_vec_shuffle_x
    halves = [part(a(cls.VEC1024), half) for half in ("sub_512_lo", "sub_512_hi")]
    numbers = {bits: op.MOV_RLC_imm11_pseudo(number) for bits, number in modes.items()}
    for bits, number in numbers.items():
        for home, shuffle in ((bank.vec, to_vector), (bank.acc, op.VSHUFFLE_vec_shuffle_bm)):
            source = g.G_TRUNC(a(full_vector(2 * bits, 1024)))
            yield pattern(source, Tree(shuffle(*halves, number)), on=(full_vector(bits), home))
        full_vectors: dict[Type, object] = {full_vector(2 * bits): a}
        if bits < 32:
            # Peano computes this one twice, and leaves the repeat to a later pass.
            full_vectors[full_vector(4 * bits, 1024)] = to_vector(*halves, numbers[2 * bits])
        for wide, full in full_vectors.items():
            narrowed = part(to_vector(full, full, number), "sub_256_lo")
            yield pattern(g.G_TRUNC(a(wide)), Tree(narrowed), on=full_vector(bits, 256))
