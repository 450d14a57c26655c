"""Lane-wise operations on short vectors. The vector unit only computes on full ones, of 512 bits."""

from gisel.generic.opcodes import G_ASSERT_ZEXT
from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.operands import Imm
from gisel.mir.registers import Reg
from gisel.mir.types import S1, S8, S16, S32, Type, vector

from ..generic import (
    G_AIE_BROADCAST_VECTOR,
    G_AIE_EXTRACT_SUBVECTOR,
    G_AIE_PAD_VECTOR_UNDEF,
    G_AIE_UNPAD_VECTOR,
    G_AIE_VECTOR_ICMP,
)

FULL_BITS = 512
WORDS = vector(16, S32)

BYTE_PAIR, HALF_PAIR = vector(2, S8), vector(2, S16)
"""No register holds two bytes. They exist only as a truncation of `HALF_PAIR`, which each user's extension cancels."""


def sized(type: Type, bits: int = FULL_BITS) -> Type:
    """The vector of that size with the same element."""
    return vector(bits // type.lane_bits, type.element)


def with_undefined_parts(b: Rewriter, low: Reg, bits: int = FULL_BITS) -> Reg:
    """A concatenation of that size. It costs nothing where `low` is a sub-register."""
    filler = b.undef(b.new(low.type))
    return b.merge(b.new(sized(low.type, bits)), [low] + [filler] * (bits // low.type.bits - 1))


def define_as_low_part(b: Rewriter, low: Reg, whole: Reg) -> None:
    b.unmerge_into([low] + [b.new(low.type) for _ in range(whole.type.bits // low.type.bits - 1)], whole)


def compute_in_full_vector(b: Rewriter, instr: Instr) -> None:
    result, type = instr.reg(0), instr.type(0)
    if type is BYTE_PAIR:
        b.trunc(result, b.op(instr.opcode, HALF_PAIR, *[b.anyext(HALF_PAIR, each) for each in instr.sources]))
        return
    # Up to 64 bits lie in scalar registers, from where a broadcast is the way in.
    is_scalar_sized = type.bits <= 64
    way_in = G_AIE_BROADCAST_VECTOR if is_scalar_sized else G_AIE_PAD_VECTOR_UNDEF
    full = b.op(
        instr.opcode, sized(type), *[b.op(way_in, sized(type), each) for each in instr.sources], flags=instr.flags
    )
    if is_scalar_sized:
        b.op(G_AIE_EXTRACT_SUBVECTOR, result, full, b.constant(S32, 0))
    else:
        b.op(G_AIE_UNPAD_VECTOR, result, full)


def select_in_full_vector(b: Rewriter, instr: Instr) -> None:
    result, (condition, *choices) = instr.reg(0), instr.sources
    if result.type is BYTE_PAIR:
        if_true, if_false = [b.anyext(HALF_PAIR, each) for each in choices]
        b.trunc(result, b.select(condition, if_true, if_false))
        return
    if_true, if_false = [with_undefined_parts(b, each) for each in choices]
    define_as_low_part(b, result, b.select(condition, if_true, if_false, flags=instr.flags))


def truncate_in_full_vector(b: Rewriter, instr: Instr) -> None:
    padded = b.op(G_AIE_PAD_VECTOR_UNDEF, sized(instr.type(1)), instr.reg(1))
    b.op(G_AIE_UNPAD_VECTOR, instr.reg(0), b.trunc(padded.type.with_element(instr.type(0).element), padded))


def compare_lanes(b: Rewriter, instr: Instr) -> None:
    """The mask lands in a scalar register, so it has at least 32 bits; those past the last lane are zero."""
    result = instr.reg(0)
    mask = b.op(G_AIE_VECTOR_ICMP, vector(max(result.type.lanes, 32), S1), *instr.operands[1:4])
    if mask.type is result.type:
        b.copy(result, mask)
    else:
        b.bitcast(result, b.trunc(S16, b.op(G_ASSERT_ZEXT, S32, b.bitcast(S32, mask), Imm(S16.bits))))
