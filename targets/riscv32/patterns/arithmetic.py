"""Constants, moves and arithmetic. Every legal value fits a register, so few rows need a guard on types."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.generic.known_bits import known_bits, search_depth
from gisel.mir.operands import Imm
from gisel.mir.registers import Reg
from gisel.mir.types import S16
from gisel.select.patterns import Condition, Folded, const, op, pattern, reg, transform, variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.mir.opcode import Term
    from gisel.select.matching import Match
    from gisel.select.patterns import Pattern, Var

a, b, k, m, masked = variables("a b k m masked")
UNSHARED = Folded(g.G_CONSTANT(k), once=True)
"""Two instructions with immediates save the register of a constant that nothing else needs."""


def _zeros_below(value: int) -> int:
    return ((value & -value) >> 1).bit_length()


def _short_factor(value: int) -> int | None:
    """Without its trailing zeros, if that fits the six bits of a compressed instruction."""
    factor = value >> _zeros_below(value)
    return factor if -32 <= factor < 32 else None


def _zeros_above(mask: int) -> int | None:
    """Of a mask of low bits that is too long for an immediate."""
    return 32 - mask.bit_length() if mask > 2047 and not mask & (mask + 1) else None


def _first_addend(value: int) -> int:
    return 2047 if value > 0 else -2048


# The lower part is signed, so the upper one makes up for it.
upper = transform("upper", lambda value: (value + 0x800) >> 12 & 0xFFFFF)
lower = transform("lower", lambda value: (value + 0x800 & 0xFFF) - 0x800)
zeros_below = transform("zeros_below", _zeros_below)
short_factor = transform("short_factor", _short_factor)
above_low_mask = transform("above_low_mask", _zeros_above)
first_addend = transform("first_addend", _first_addend)
second_addend = transform("second_addend", lambda value: value - _first_addend(value))


def patterns(target: Target) -> Iterator[Pattern]:
    yield from _values()
    yield from _arithmetic()
    yield from _shifts()


def _values() -> Iterator[Pattern]:
    yield pattern(g.G_CONSTANT(0), g.COPY(reg.x0))
    yield pattern(g.G_CONSTANT(k), op.ADDI(reg.x0, k))
    yield pattern(g.G_CONSTANT(const(k, range(-(2**31), 2**31, 4096))), op.LUI(upper(k)))
    yield pattern(g.G_CONSTANT(k), op.SLLI(op.ADDI(reg.x0, short_factor(k)), zeros_below(k)))
    yield pattern(g.G_CONSTANT(k), op.ADDI(op.LUI(upper(k)), lower(k)))
    yield pattern(g.G_IMPLICIT_DEF(), g.IMPLICIT_DEF())
    for cast in (g.G_ANYEXT, g.G_TRUNC, g.G_FREEZE, g.G_PTRTOINT, g.G_INTTOPTR):
        yield pattern(cast(a), g.COPY(a))
    yield pattern(g.G_ZEXT(a(S16)), op.SRLI(op.SLLI(a, 16), 16))
    yield pattern(g.G_SEXT(a(S16)), op.SRAI(op.SLLI(a, 16), 16))


def _arithmetic() -> Iterator[Pattern]:
    for add in (g.G_ADD, g.G_PTR_ADD):
        yield pattern(add(a, const(k)), op.ADDI(a, k))
        yield pattern(add(a, UNSHARED), op.ADDI(op.ADDI(a, first_addend(k)), second_addend(k)))
        yield pattern(add(a, b), op.ADD(a, b))
    for and_ in (g.G_AND, g.G_PTRMASK):
        yield pattern(and_(a, const(k)), op.ANDI(a, k))
        yield pattern(and_(a, UNSHARED), op.SRLI(op.SLLI(a, above_low_mask(k)), above_low_mask(k)))
        yield pattern(and_(a, b), op.AND(a, b))
    yield pattern(g.G_OR(a, const(k)), op.ORI(a, k))
    yield pattern(g.G_XOR(a, const(k)), op.XORI(a, k))
    for generic, selected in (
        (g.G_SUB, op.SUB),
        (g.G_OR, op.OR),
        (g.G_XOR, op.XOR),
        (g.G_MUL, op.MUL),
        (g.G_SMULH, op.MULH),
        (g.G_UMULH, op.MULHU),
        (g.G_SDIV, op.DIV),
        (g.G_UDIV, op.DIVU),
        (g.G_SREM, op.REM),
        (g.G_UREM, op.REMU),
    ):
        yield pattern(generic(a, b), selected(a, b))


def _either_side(var: Var, allowed: range | None = None) -> Term:
    """Unlike `const`, this constant is looked for on both sides of a commutative operation."""
    return g.G_CONSTANT(const(var, allowed))


def _keeps_amount(match: Match) -> bool:
    amount, mask = match["masked"], match["m"]
    assert isinstance(amount, Reg) and isinstance(mask, Imm)
    zeros, _ = known_bits(amount, search_depth(match.context.opt_level))
    return (mask.value | zeros) & 31 == 31


def _shifts() -> Iterator[Pattern]:
    """A shift reads five bits of its amount, so what leaves those alone is left out."""
    keeps = Condition("a mask that keeps the five bits of the amount", _keeps_amount)
    whole_turns = (range(32, 2**31, 32), range(-(2**31), 0, 32))
    amounts = [
        *((g.G_ADD(b, _either_side(k, turns)), b) for turns in whole_turns),
        *((g.G_SUB(const(k, turns), b), op.SUB(reg.x0, b)) for turns in whole_turns),
        (g.G_SUB(const(k, range(31 - 2**31, 2**31, 32)), b), op.XORI(b, -1)),
    ]
    for generic, shift in ((g.G_SHL, op.SLL), (g.G_LSHR, op.SRL), (g.G_ASHR, op.SRA)):
        yield pattern(generic(a, const(k)), op[f"{shift}I"](a, k))
        for amount, cheaper in amounts:
            yield pattern(generic(a, amount), shift(a, cheaper))
            inner = Folded(amount, name=masked)
            yield pattern(generic(a, g.G_AND(inner, _either_side(m))), shift(a, cheaper), where=keeps)
        yield pattern(generic(a, g.G_AND(masked, _either_side(m))), shift(a, masked), where=keeps)
        yield pattern(generic(a, b), shift(a, b))
