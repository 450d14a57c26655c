"""Comparisons, and the branches and selections that depend on them."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.mir.operands import INT_PREDICATES
from gisel.mir.types import S32
from gisel.select.patterns import REST, const, negated, op, pattern, reg, transform, variables

from ..instructions import CONDITIONS
from .arithmetic import UNSHARED, above_low_mask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.mir.opcode import Term
    from gisel.select.patterns import Pattern

a, b, k, yes, no, block = variables("a b k yes no block")
# Zero is in a register already. Read as unsigned, -1 has no number after it.
signed_following = transform("following", lambda value: value + 1 if value else None)
unsigned_following = transform("following", lambda value: None if value in (0, -1) else value + 1)


def _is(predicate: str, lhs: object, rhs: object) -> Term:
    return g.G_ICMP(INT_PREDICATES[predicate], lhs, rhs)


def patterns(target: Target) -> Iterator[Pattern]:
    yield from _comparisons()
    # Each condition, with the predicate and the operands of the branch that tests it.
    swapped = {"sgt": "slt", "sle": "sge", "ugt": "ult", "ule": "uge"}
    for condition, predicate, lhs, rhs in (
        (_is("sgt", a, const(k, (-1,))), "sge", a, reg.x0),
        (_is("slt", a, const(k, (1,))), "sge", reg.x0, a),
        *((_is(predicate, a, b), predicate, a, b) for predicate in CONDITIONS),
        *((_is(written, a, b), predicate, b, a) for written, predicate in swapped.items()),
        (a, "ne", a, reg.x0),
    ):
        yield pattern(g.G_BRCOND(condition, block), op[CONDITIONS[predicate]](lhs, rhs, block))
        code = list(CONDITIONS).index(predicate)
        yield pattern(g.G_SELECT(condition, yes, no), op.Select_GPR_Using_CC_GPR(lhs, rhs, code, yes, no))
    yield pattern(g.G_PHI(REST), g.PHI(REST))
    yield pattern(g.G_BR(block), op.PseudoBR(block))
    yield pattern(g.G_BRINDIRECT(a), op.PseudoBRIND(a, 0))
    yield pattern(g.G_TRAP(), op.UNIMP())
    yield pattern(g.G_UBSANTRAP(k), op.UNIMP())
    yield pattern(g.G_DEBUGTRAP(), op.EBREAK())


def _comparisons() -> Iterator[Pattern]:
    """The only comparison that gives a value is less-than. As in LLVM, pointers are compared with no immediates."""
    word = a(S32)
    yield pattern(_is("ne", word, -1), op.SLTIU(a, -1))
    yield pattern(_is("slt", word, 0), op.SRLI(a, 31))
    for lhs, rhs, difference in (
        (g.G_AND(a, UNSHARED), 0, op.SLLI(a, above_low_mask(k))),
        (a, 0, a),
        (word, const(k), op.ADDI(a, negated(k))),
        (a, b, op.XOR(a, b)),
    ):
        yield pattern(_is("eq", lhs, rhs), op.SLTIU(difference, 1))
        yield pattern(_is("ne", lhs, rhs), op.SLTU(reg.x0, difference))
    for sign, less, less_than, following in (
        ("s", op.SLT, op.SLTI, signed_following),
        ("u", op.SLTU, op.SLTIU, unsigned_following),
    ):
        yield pattern(_is(f"{sign}lt", word, const(k)), less_than(a, k))
        yield pattern(_is(f"{sign}ge", word, const(k)), op.XORI(less_than(a, k), 1))
        yield pattern(_is(f"{sign}le", word, const(k)), less_than(a, following(k)))
        yield pattern(_is(f"{sign}gt", word, const(k)), op.XORI(less_than(a, following(k)), 1))
        yield pattern(_is(f"{sign}lt", a, b), less(a, b))
        yield pattern(_is(f"{sign}gt", a, b), less(b, a))
        yield pattern(_is(f"{sign}ge", a, b), op.XORI(less(a, b), 1))
        yield pattern(_is(f"{sign}le", a, b), op.XORI(less(b, a), 1))
