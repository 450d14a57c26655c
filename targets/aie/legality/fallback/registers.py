"""Views a vector whose size is a power of two as a list of full vectors of words, and shuffles those."""

from gisel.generic.opcodes import G_SPLAT_VECTOR
from gisel.legalize.fallback.pieces import uniform_lane
from gisel.legalize.rewriter import Rewriter
from gisel.mir.registers import Reg
from gisel.mir.types import S32, Type

from ...generic import (
    G_AIE_BROADCAST_VECTOR,
    G_AIE_EXTRACT_SUBVECTOR,
    G_AIE_PAD_VECTOR_UNDEF,
    G_AIE_SHUFFLE_VECTOR,
    G_AIE_UNPAD_VECTOR,
)
from ..core import core_of
from ..vector_parts import viewed
from ..vector_unit import FULL_BITS, WORDS, sized

LOWER, UPPER = 0, 1
"""Each of the modes that are used here has a twin, numbered one higher, that gives the other half."""

_SCALAR_BITS = 64


def filled(b: Rewriter, type: Type, value: int) -> Reg:
    """A full vector with that value in every lane."""
    return b.op(G_AIE_BROADCAST_VECTOR, type, b.constant(S32, value))


def broadcast_if_uniform(b: Rewriter, vector: Reg) -> Reg:
    """The first tier would build such a full vector lane by lane."""
    lane = uniform_lane(vector)
    return vector if lane is None else b.op(G_SPLAT_VECTOR, vector.type, lane)


def full_vectors(b: Rewriter, value: Reg) -> list[Reg]:
    """A short vector lies at the bottom of one."""
    type = value.type
    if type.bits >= FULL_BITS:
        return [
            viewed(b, WORDS, part) for part in (b.unmerge(sized(type), value) if type.bits > FULL_BITS else [value])
        ]
    way_in = G_AIE_BROADCAST_VECTOR if type.bits <= _SCALAR_BITS else G_AIE_PAD_VECTOR_UNDEF
    return [viewed(b, WORDS, b.op(way_in, sized(type), value))]


def define_from_full_vectors(b: Rewriter, result: Reg, parts: list[Reg]) -> None:
    type = result.type
    parts = [viewed(b, sized(type), part) for part in parts]
    if type.bits > FULL_BITS:
        b.merge(result, parts)
    elif type.bits == FULL_BITS:
        b.replace(result, parts[0])
    elif type.bits <= _SCALAR_BITS:
        b.op(G_AIE_EXTRACT_SUBVECTOR, result, parts[0], b.constant(S32, 0))
    else:
        b.op(G_AIE_UNPAD_VECTOR, result, parts[0])


def interleaved(b: Rewriter, bits: int, evens: Reg, odds: Reg, half: int) -> Reg:
    """That half of the lanes of `bits`, from each in turn."""
    return b.op(G_AIE_SHUFFLE_VECTOR, WORDS, evens, odds, b.constant(S32, core_of(b.target).interleaves[bits] + half))


def halved(b: Rewriter, bits: int, parts: list[Reg], half: int = LOWER) -> list[Reg]:
    """That half, of so many bits, of each lane."""
    mode = b.constant(S32, core_of(b.target).deinterleaves[bits] + half)
    pairs = zip(parts[::2], parts[1::2] or parts, strict=True)
    return [b.op(G_AIE_SHUFFLE_VECTOR, WORDS, first, second, mode) for first, second in pairs]
