"""Comparisons of scalar floats."""

from gisel.generic.opcodes import G_AND, G_FPEXT, G_OR
from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.registers import Reg
from gisel.mir.types import S1, S16, S32

from .core import core_of, own_intrinsic
from .vector_unit import sized

# Each of compiler-rt's functions answers with an integer whose comparison with zero gives its ordered predicate.
# A NaN makes that comparison fail, so the opposite one gives the opposite, unordered predicate.
_RUNTIME_TESTS = {
    "oeq": [("eq", "eq")],
    "une": [("ne", "ne")],
    "olt": [("lt", "slt")],
    "uge": [("lt", "sge")],
    "ole": [("le", "sle")],
    "ugt": [("le", "sgt")],
    "ogt": [("gt", "sgt")],
    "ule": [("gt", "sle")],
    "oge": [("ge", "sge")],
    "ult": [("ge", "slt")],
    "uno": [("unord", "ne")],
    "ord": [("unord", "eq")],
    "one": [("gt", "sgt"), ("lt", "slt")],
    "ueq": [("eq", "eq"), ("unord", "ne")],
    "true": [],
    "false": [],
}

# The vector unit has only these two tests. Each row gives the operand orders to try, and what joins two answers.
_FORWARD, _BACKWARD = 1, -1
_VECTOR_TESTS = {
    "olt": ("vlt", [_FORWARD], G_OR),
    "ogt": ("vlt", [_BACKWARD], G_OR),
    "one": ("vlt", [_FORWARD, _BACKWARD], G_OR),
    "oge": ("vge", [_FORWARD], G_AND),
    "ole": ("vge", [_BACKWARD], G_AND),
    "oeq": ("vge", [_FORWARD, _BACKWARD], G_AND),
}


def compare_by_runtime(b: Rewriter, instr: Instr) -> None:
    result, predicate = instr.reg(0), instr.predicate(1).name
    tests = _RUNTIME_TESTS[predicate]
    if not tests:
        b.constant(result, int(predicate == "true"))
        return
    answers: list[Reg] = []
    for function, against_zero in tests:
        returned = b.new(S32)
        b.call_runtime(f"__{function}{'s' if instr.type(2) is S32 else 'd'}f2", returned, instr.sources)
        answers.append(b.icmp(against_zero, returned, 0, result if len(tests) == 1 else S32))
    if len(answers) == 2:
        b.or_(answers[0], answers[1], result)


def compare_bf16(b: Rewriter, instr: Instr) -> None:
    result, predicate = instr.reg(0), instr.predicate(1).name
    if predicate not in _VECTOR_TESTS:
        lhs, rhs = [b.op(G_FPEXT, S32, each) for each in instr.sources]
        b.fcmp(predicate, lhs, rhs, result)
        return
    stem, orders, join = _VECTOR_TESTS[predicate]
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
