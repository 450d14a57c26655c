"""Float constants, and conversions from and to bfloat16, which is the upper half of a float."""

from gisel.generic.opcodes import G_CTLZ, G_FPTRUNC, G_SEXT, G_SITOFP, G_ZEXT
from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.operands import FloatConst
from gisel.mir.types import S16, S32, S64

from .core import own_intrinsic
from .vector_unit import WORDS

FLOAT_PRECISION = 24
"""The significant bits of a float."""


def as_integer_constant(b: Rewriter, instr: Instr) -> None:
    value = instr.operands[1]
    assert isinstance(value, FloatConst)
    b.constant(instr.reg(0), value.encoding)


def append_zero_fraction(b: Rewriter, instr: Instr) -> None:
    b.shl(b.anyext(S32, instr.reg(1)), S16.bits, instr.reg(0))


def round_in_accumulator(b: Rewriter, instr: Instr) -> None:
    """It rounds as `crRnd` says."""
    blank, first = b.undef(b.new(WORDS)), b.constant(b.new(S32), 0)
    floats = b.insert_lane(blank, instr.reg(1), first)
    [rounded] = b.intrinsic(own_intrinsic(b.target, "v16accfloat.to.v16bf16"), [WORDS.with_element(S16)], floats)
    b.extract_lane(rounded, first, instr.reg(0))


def round_once_to_bf16(b: Rewriter, instr: Instr) -> None:
    """An integer goes through a float. Rounding it there too, as Peano does, can make a false tie: 0x1010001.

    So the bits that a float has no room for are first folded into the last one that it keeps.
    """
    source, is_signed = instr.reg(1), instr.opcode is G_SITOFP
    type = S32 if source.type.bits <= 32 else S64
    value = source if source.type is type else b.op(G_SEXT if is_signed else G_ZEXT, type, source)
    magnitude = b.xor(value, b.ashr(value, type.bits - 1)) if is_signed else value
    # The set bit keeps the count, which is a shift amount, below the width.
    leading_zeros = b.op(G_CTLZ, type, b.or_(magnitude, 1))
    excess = b.lshr(b.constant(type, (1 << (type.bits - FLOAT_PRECISION)) - 1), leading_zeros)
    carried = b.add(b.and_(value, excess), excess)
    exact = b.and_(b.or_(value, carried), b.xor(excess, -1))
    b.op(G_FPTRUNC, instr.reg(0), b.op(instr.opcode, S32, exact))
