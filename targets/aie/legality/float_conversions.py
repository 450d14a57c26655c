"""Float constants, and conversions from and to bfloat16, which is the upper half of a float."""

from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.operands import FloatConst
from gisel.mir.types import S16, S32

from .core import own_intrinsic
from .vector_unit import WORDS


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
