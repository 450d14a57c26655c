"""The intrinsics that are not legal as they are."""

from gisel.generic.opcodes import G_ASSERT_ZEXT, G_INTRINSIC, G_INTRINSIC_W_SIDE_EFFECTS
from gisel.legalize.actions.stack import copy_varargs
from gisel.legalize.conditions import calls, type_in
from gisel.legalize.rewriter import Rewriter
from gisel.legalize.rules import Legality
from gisel.mir.instruction import Instr
from gisel.mir.operands import Imm
from gisel.mir.types import S1, S32

from .mul_elem import multiply_elements


def define(rules: Legality) -> None:
    rules(G_INTRINSIC).custom_if(calls("aievec.mul_elem"), multiply_elements).legal()
    (
        rules(G_INTRINSIC_W_SIDE_EFFECTS)
        .custom_if(calls("llvm.loop.decrement") & type_in(S1), widen_loop_flag)
        .custom_if(calls("llvm.va_copy"), copy_varargs)
        .legal()
    )


def widen_loop_flag(b: Rewriter, instr: Instr) -> None:
    """The hint lets the branch use the flag with no mask between, as a hardware loop needs."""
    flag, word = instr.reg(0), b.new(S32)
    instr.set_reg(0, word)
    b.step()
    b.trunc(flag, b.op(G_ASSERT_ZEXT, S32, word, Imm(1)))
