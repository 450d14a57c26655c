"""Sums, products and bitwise logic."""

from __future__ import annotations

from ...generic import opcodes as g
from ...generic.queries import constant_of
from ...mir.instruction import FLAGS, Instr
from ...mir.registers import Reg
from ..combiner import Combiner
from ..matching import (
    EXTENSIONS,
    LOGIC,
    SHIFTS,
    exponent_in,
    made_by,
    made_for_one_use,
    number_in,
    ones,
)
from ..rules import Combines, Rewrite

RULES = Combines()


def _negated(reg: Reg) -> Reg | None:
    difference = made_by(reg, g.G_SUB)
    return difference.reg(2) if difference and number_in(difference.reg(1)) == 0 else None


def _either_way(instr: Instr) -> tuple[tuple[Reg, Reg], tuple[Reg, Reg]]:
    return (instr.reg(1), instr.reg(2)), (instr.reg(2), instr.reg(1))


@RULES.on(g.G_MUL, example="MUL(x, 8)")
def multiply_to_shift(instr: Instr, c: Combiner) -> Rewrite:
    type, exponent = instr.type(0), exponent_in(instr.reg(2))
    if exponent is None or type.is_vector or not c.allows(g.G_SHL, type, type):
        return None
    flags = instr.flags & ~FLAGS["nsw"] if exponent == type.bits - 1 else instr.flags
    return lambda: c.insert(g.G_SHL, instr.results, [instr.reg(1), c.constant(type, exponent)], flags)


@RULES.on(g.G_MUL, example="MUL(x, -1)")
def multiply_to_negation(instr: Instr, c: Combiner) -> Rewrite:
    type = instr.type(0)
    if number_in(instr.reg(2)) != -1 or not c.allows_constant(type):
        return None
    return lambda: c.sub(c.constant(type, 0), instr.reg(1), instr.reg(0))


@RULES.on(g.G_SUB, example="SUB(x, 5)")
def subtract_constant(instr: Instr, c: Combiner) -> Rewrite:
    value = constant_of(instr.reg(2))
    if value is None:
        return None
    return lambda: c.insert(g.G_ADD, instr.results, [instr.reg(1), c.constant(instr.type(0), -value)])


@RULES.on(g.G_ADD, example="ADD(SUB(0, x), y)")
def add_negation(instr: Instr, c: Combiner) -> Rewrite:
    for one, other in _either_way(instr):
        if negated := _negated(one):
            return lambda: c.sub(other, negated, instr.reg(0))
    return None


@RULES.on(g.G_ADD, example="ADD(x, SUB(y, x))")
def add_what_was_subtracted(instr: Instr, c: Combiner) -> Rewrite:
    for one, other in _either_way(instr):
        if (difference := made_by(one, g.G_SUB)) and difference.reg(2) is other:
            return difference.reg(1)
    return None


@RULES.on(g.G_SUB, example="SUB(ADD(x, y), y)")
def subtract_what_was_added(instr: Instr, c: Combiner) -> Rewrite:
    total = made_by(instr.reg(1), g.G_ADD)
    return next((kept for kept, gone in _either_way(total) if gone is instr.reg(2)), None) if total else None


@RULES.on(g.G_SUB, example="SUB(y, ADD(x, y))")
def subtract_own_sum(instr: Instr, c: Combiner) -> Rewrite:
    total = made_by(instr.reg(2), g.G_ADD)
    rest = next((kept for kept, gone in _either_way(total) if gone is instr.reg(1)), None) if total else None
    if rest is None or not c.allows_constant(rest.type):
        return None
    return lambda: c.sub(c.constant(rest.type, 0), rest, instr.reg(0))


@RULES.on(g.G_ADD, example="ADD(ADD(x, 3), 4)")
def add_constants_together(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), g.G_ADD)
    if inner is None or (first := constant_of(inner.reg(2))) is None or (second := constant_of(instr.reg(2))) is None:
        return None
    return lambda: c.add(inner.reg(1), first + second, instr.reg(0))


@RULES.on(g.G_ADD, example="ADD(ADD(x, 3), y)")
def add_constant_last(instr: Instr, c: Combiner) -> Rewrite:
    """It may then meet another one."""
    for one, other in _either_way(instr):
        inner = made_for_one_use(one, g.G_ADD)
        if inner and made_by(inner.reg(2), g.G_CONSTANT) and number_in(other) is number_in(inner.reg(1)) is None:
            return lambda: c.add(c.add(inner.reg(1), other), inner.reg(2), instr.reg(0))
    return None


@RULES.on(g.G_AND, example="AND(AND(x, 60), 15)")
def overlapping_masks(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), g.G_AND)
    if inner is None or (first := constant_of(inner.reg(2))) is None or (second := constant_of(instr.reg(2))) is None:
        return None
    return lambda: c.and_(inner.reg(1), first & second, instr.reg(0))


@RULES.on(g.G_AND, example="AND(OR(x, 48), 15)")
def masked_out_bits(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), g.G_OR)
    if inner is None or (added := constant_of(inner.reg(2))) is None or (kept := constant_of(instr.reg(2))) is None:
        return None
    return None if added & kept else lambda: instr.set_reg(1, inner.reg(1))


@RULES.on(g.G_AND, g.G_OR, example="AND(LSHR(x, 24), 255)")
def needless_mask(instr: Instr, c: Combiner) -> Rewrite:
    """An operand that can change no bit of the other, by what is known of both."""
    right = c.known(instr.reg(2))
    if right == (0, 0):
        return None
    left, every = c.known(instr.reg(1)), ones(instr.type(0).lane_bits)
    decided, neutral = (0, 1) if instr.opcode is g.G_AND else (1, 0)
    if left[decided] | right[neutral] == every:
        return instr.reg(1)
    return instr.reg(2) if right[decided] | left[neutral] == every else None


@RULES.on(g.G_XOR, example="XOR(AND(x, y), y)")
def flip_common_bits(instr: Instr, c: Combiner) -> Rewrite:
    for one, other in _either_way(instr):
        both = made_for_one_use(one, g.G_AND)
        if both and other in both.sources and c.allows_constant(other.type):
            rest = both.reg(1) if both.reg(2) is other else both.reg(2)
            return lambda: c.and_(c.xor(rest, -1), other, instr.reg(0))
    return None


@RULES.on(*LOGIC, example="XOR(SEXT(x.s8), SEXT(y.s8))")
def logic_before_common_step(instr: Instr, c: Combiner) -> Rewrite:
    """Both operands are extended, shifted or masked alike, so it is done once, afterwards."""
    left = made_for_one_use(instr.reg(1), *EXTENSIONS, *SHIFTS, g.G_AND)
    right = left and made_for_one_use(instr.reg(2), left.opcode)
    if left is None or right is None or left.type(1) is not right.type(1) or left.sources[1:] != right.sources[1:]:
        return None
    if not c.allows(instr.opcode, left.type(1)):
        return None
    return lambda: c.op(left.opcode, instr.reg(0), c.binary(instr.opcode, left.reg(1), right.reg(1)), *left.sources[1:])
