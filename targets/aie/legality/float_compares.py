"""Comparisons of scalar floats."""

from gisel.generic.opcodes import G_AND, G_FPEXT, G_OR
from gisel.legalize.actions.table import perform
from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.types import S1, S16, S32

from .core import core_of, own_intrinsic
from .vector_unit import sized

# The vector unit has only these two tests. Each row gives the operand orders to try, and what joins two answers.
_FORWARD, _BACKWARD = 1, -1
VECTOR_TESTS = {
    "olt": ("vlt", [_FORWARD], G_OR),
    "ogt": ("vlt", [_BACKWARD], G_OR),
    "one": ("vlt", [_FORWARD, _BACKWARD], G_OR),
    "oge": ("vge", [_FORWARD], G_AND),
    "ole": ("vge", [_BACKWARD], G_AND),
    "oeq": ("vge", [_FORWARD, _BACKWARD], G_AND),
}


def compare_by_calls(b: Rewriter, instr: Instr) -> None:
    """Peano asks whether two numbers differ as "greater or less", where LLVM 22 asks "not equal and ordered"."""
    if instr.predicate(1).name == "one":
        result, (lhs, rhs) = instr.reg(0), instr.sources
        b.or_(b.fcmp("ogt", lhs, rhs, result.type), b.fcmp("olt", lhs, rhs, result.type), result)
    else:
        perform("libcall", b, instr)


def compare_bf16(b: Rewriter, instr: Instr) -> None:
    result, predicate = instr.reg(0), instr.predicate(1).name
    if predicate not in VECTOR_TESTS:
        lhs, rhs = [b.op(G_FPEXT, S32, each) for each in instr.sources]
        b.fcmp(predicate, lhs, rhs, result)
        return
    stem, orders, join = VECTOR_TESTS[predicate]
    test = own_intrinsic(b.target, stem + core_of(b.target).bf16)
    blank, first = b.undef(b.new(sized(S16))), b.constant(b.new(S32), 0)
    vectors = [b.insert_lane(blank, each, first) for each in instr.sources]
    masks = [b.intrinsic(test, [S32], *vectors[::order])[0] for order in orders]
    mask = b.binary(join, masks[0], masks[1]) if len(masks) == 2 else masks[0]
    # The mask's other bits compare undefined lanes.
    if result.type is S1:
        b.trunc(result, mask)
    else:
        b.zext(result, b.trunc(S1, mask))
