"""Float arithmetic without a call. The scalar unit has none, so a value takes one lane of the vector unit.

That unit is thought to flush subnormals (inferred from AIE2), which the runtime library does not.
"""

from gisel.generic.opcodes import G_ASSERT_ZEXT
from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.operands import Imm
from gisel.mir.types import S16, S32, S64

from ..generic import (
    G_AIE_BROADCAST_VECTOR,
    G_AIE_INSERT_VECTOR_ELT,
    G_AIE_SEXT_EXTRACT_VECTOR_ELT,
    G_AIE_ZEXT_EXTRACT_VECTOR_ELT,
)
from .vector_unit import WORDS, sized, with_undefined_parts

_ACCUMULATOR_BITS = 2048


def add_in_accumulator(b: Rewriter, instr: Instr) -> None:
    first, blank = b.constant(S32, 0), b.undef(WORDS)
    vectors = [b.op(G_AIE_INSERT_VECTOR_ELT, WORDS, blank, each, first) for each in instr.sources]
    lhs, rhs = [with_undefined_parts(b, each, _ACCUMULATOR_BITS) for each in vectors]
    b.op(G_AIE_SEXT_EXTRACT_VECTOR_ELT, instr.reg(0), b.unmerge(WORDS, b.binary(instr.opcode, lhs, rhs))[0], first)


def multiply_in_vector(b: Rewriter, instr: Instr) -> None:
    words = [b.anyext(S32, each) for each in instr.sources]
    lhs, rhs = [b.op(G_AIE_BROADCAST_VECTOR, sized(S16), each) for each in words]
    product = b.op(G_AIE_ZEXT_EXTRACT_VECTOR_ELT, S32, b.binary(instr.opcode, lhs, rhs), b.constant(S32, 0))
    b.trunc(instr.reg(0), b.op(G_ASSERT_ZEXT, S32, product, Imm(S16.bits)))


def clear_sign(b: Rewriter, instr: Instr) -> None:
    result, source = instr.reg(0), instr.reg(1)
    if source.type is S64:
        low, high = b.unmerge_into([b.new(S32), b.new(S32)], source)
        b.merge(result, [low, b.zext_inreg(high, 31, b.new(S32))])
    elif source.type is S16:
        b.trunc(result, b.zext_inreg(b.anyext(S32, source), 15))
    else:
        b.zext_inreg(source, 31, result)


def flip_signs(b: Rewriter, instr: Instr) -> None:
    result, source = instr.reg(0), instr.reg(1)
    signs = b.op(G_AIE_BROADCAST_VECTOR, sized(source.type), b.constant(S32, 1 << (source.type.lane_bits - 1)))
    if source.type is signs.type:
        b.xor(source, signs, result)
    else:
        b.merge(result, [b.xor(part, signs, b.new(part.type)) for part in b.unmerge(signs.type, source)])
