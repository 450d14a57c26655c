"""Vectors that are put together from sub-registers, or taken apart into them."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.mir.types import S64, vector
from gisel.select.patterns import Pattern, Tree, bank, cls, join, op, part, pattern, variables, width

from ..generic import G_AIE_PAD_VECTOR_UNDEF, G_AIE_UNPAD_VECTOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.mir.opcode import Term

whole, low, high = variables("whole low high")

# A bank, the bits of a register in it, and the indices of its halves.
_HALVES = (
    ("vec", 512, "sub_256_lo", "sub_256_hi"),
    ("vec", 1024, "sub_512_lo", "sub_512_hi"),
    ("acc", 1024, "sub_512_acc_lo", "sub_512_acc_hi"),
    ("acc", 2048, "sub_1024_acc_lo", "sub_1024_acc_hi"),
)


def patterns(target: Target) -> Iterator[Pattern]:
    unconstrained = join(cls.VEC512, sub_256_lo=low, sub_256_hi=high)
    yield pattern(g.G_CONCAT_VECTORS(low(vector(4, S64)), high), unconstrained, on=bank.vec)
    for home, bits, low_index, high_index in _HALVES:
        regclass, half_class = cls[f"{home}{bits}"], cls[f"{home}{bits // 2}"]
        joined = join(regclass, **{low_index: low, high_index: high})
        yield pattern(g.G_CONCAT_VECTORS(low, high), Tree(joined), on=(width(bits), bank[home]))
        yield pattern(
            g.G_UNMERGE_VALUES(whole(width(bits), bank[home])).gives(low, high),
            part(whole(regclass), low_index).gives(low(half_class)),
            part(whole(regclass), high_index).gives(high(half_class)),
        )
    pair = join(cls.eL, sub_l_even=low, sub_l_odd=high)
    yield pattern(g.G_CONCAT_VECTORS(low, high), Tree(pair), on=(width(64), bank.gpr))
    yield _concatenated_quarters()
    inserted = op.VINSERT_64_mR29_insert(op.VBCST_64(low), op.MOV_RLC_imm11_pseudo(1), high).gives(cls.VEC512)
    yield pattern(g.G_CONCAT_VECTORS(low(width(64)), high), part(inserted, "sub_256_lo").gives(cls.VEC128))
    yield from _padding()


def in_full_vector(quarter: object) -> Term:
    return join(cls.VEC512, sub_256_lo=g.COPY(quarter).gives(cls.VEC256))


def _concatenated_quarters() -> Pattern:
    """No sub-register is 128 bits wide. So the high part is shifted into place, and four lanes of the low one kept."""
    distance, kept, full_low, full_high = variables("distance kept full_low full_high")
    shifted = op.VSHIFT(g.IMPLICIT_DEF().gives(cls.VEC512), full_high, distance).gives(cls.VEC512)
    return pattern(
        g.G_CONCAT_VECTORS(low(width(128)), high),
        op.MOV_RLC_imm11_pseudo(48).gives(distance(cls.eR)),
        op.MOV_RLC_imm11_pseudo(0b1111).gives(kept),
        in_full_vector(low).gives(full_low(cls.VEC512)),
        in_full_vector(high).gives(full_high(cls.VEC512)),
        part(op.VSEL_32(shifted, full_low, kept).gives(cls.VEC512), "sub_256_lo"),
    )


def _padding() -> Iterator[Pattern]:
    for bits, padded_bits, step in (
        (128, 256, g.COPY(low(cls.VEC128)).gives(cls.VEC256)),
        (128, 512, in_full_vector(low(cls.VEC128))),
        (256, 512, join(cls.VEC512, sub_256_lo=low(cls.VEC256))),
    ):
        yield pattern(G_AIE_PAD_VECTOR_UNDEF(low(width(bits))), step, on=width(padded_bits))
        kept = g.COPY(whole) if padded_bits == 256 else part(whole(cls.VEC512), "sub_256_lo")
        yield pattern(G_AIE_UNPAD_VECTOR(whole(width(padded_bits))), kept.gives(cls[f"VEC{bits}"]), on=width(bits))
