"""Copies, constant folding and identities."""

from __future__ import annotations

from ...generic import opcodes as g
from ...generic.folding import FOLDED_BINARY, fold_binary
from ...generic.queries import can_replace, constant_of, source_of
from ...mir.instruction import Instr
from ...mir.registers import Reg
from ...mir.types import NO_TYPE
from ..combiner import Combiner
from ..matching import (
    EXTENSIONS,
    LOGIC,
    SHIFTS,
    made_by,
    number_in,
    ones,
)
from ..rules import Combines, Rewrite

RULES = Combines()
_COMMUTING = (g.G_ADD, g.G_MUL, *LOGIC, g.G_SMIN, g.G_SMAX, g.G_UMIN, g.G_UMAX, g.G_SMULH, g.G_UMULH)
_RIGHT_IDENTITIES = {
    **dict.fromkeys((g.G_ADD, g.G_SUB, g.G_OR, g.G_XOR, *SHIFTS, g.G_PTR_ADD, g.G_ROTL, g.G_ROTR), 0),
    **dict.fromkeys((g.G_MUL, g.G_UDIV, g.G_SDIV), 1),
    g.G_AND: -1,
}
_KEEPING_ZERO = (*SHIFTS, g.G_SDIV, g.G_UDIV, g.G_SREM, g.G_UREM, g.G_MUL)


@RULES.on(g.COPY, example="ADD(COPY(x), y)")
def copy_propagation(instr: Instr, c: Combiner) -> Rewrite:
    result, source = instr.operands[:2]
    if isinstance(result, Reg) and isinstance(source, Reg) and result.type is not NO_TYPE and result is not source:
        return source if can_replace(result, source) else None
    return None


@RULES.on(*(FOLDED_BINARY - {g.G_PTR_ADD}), example="SDIV(-7, 2)")
def constant_operands(instr: Instr, c: Combiner) -> Rewrite:
    rhs = number_in(instr.reg(2))
    lhs = None if rhs is None else number_in(instr.reg(1))
    if lhs is None or rhs is None:
        return None
    value = fold_binary(instr.opcode, lhs, rhs, instr.type(1).lane_bits, instr.type(2).lane_bits)
    return None if value is None else c.as_constant(instr.reg(0), value)


@RULES.on(*EXTENSIONS, g.G_TRUNC, example="ZEXT(s8(-3))")
def cast_of_constant(instr: Instr, c: Combiner) -> Rewrite:
    value = constant_of(instr.reg(1))
    if value is None:
        return None
    return c.as_constant(instr.reg(0), value if instr.opcode is g.G_SEXT else value & ones(instr.type(1).bits))


@RULES.on(g.G_PTR_ADD, example="PTR_ADD.p0(INTTOPTR(s20(64)), s20(-4))")
def constant_address(instr: Instr, c: Combiner) -> Rewrite:
    cast = made_by(instr.reg(1), g.G_INTTOPTR)
    if cast is None or (base := constant_of(cast.reg(1))) is None or (offset := constant_of(instr.reg(2))) is None:
        return None
    return c.as_constant(instr.reg(0), (base & ones(cast.type(1).bits)) + offset)


@RULES.on(g.G_PTR_ADD, example="PTR_ADD.p0(0, x.s20)")
def offset_from_null(instr: Instr, c: Combiner) -> Rewrite:
    result, offset = instr.reg(0), instr.reg(2)
    if constant_of(instr.reg(1)) != 0 or offset.type.bits != result.type.bits:
        return None
    return (lambda: c.cast(result, offset)) if c.allows(g.G_INTTOPTR, result.type, offset.type) else None


@RULES.on(*_COMMUTING, example="MUL(3, x)")
def constant_to_the_right(instr: Instr, c: Combiner) -> Rewrite:
    result, lhs, rhs = instr.reg(0), instr.reg(1), instr.reg(2)
    if not made_by(lhs, g.G_CONSTANT) or made_by(rhs, g.G_CONSTANT):
        return None
    return lambda: instr.set_operands([result, rhs, lhs], 1)


@RULES.on(*_RIGHT_IDENTITIES, example="AND(x, -1)")
def right_identity(instr: Instr, c: Combiner) -> Rewrite:
    return instr.reg(1) if number_in(instr.reg(2)) == _RIGHT_IDENTITIES[instr.opcode] else None


@RULES.on(*_KEEPING_ZERO, g.G_AND, example="SHL(0, AND(x, 7))")
def zero_operand(instr: Instr, c: Combiner) -> Rewrite:
    candidates = instr.sources if instr.opcode in (g.G_MUL, g.G_AND) else [instr.reg(1)]
    return next((each for each in candidates if number_in(each) == 0), None)


@RULES.on(g.G_AND, g.G_OR, g.G_SUB, g.G_XOR, example="OR(x, x)")
def equal_operands(instr: Instr, c: Combiner) -> Rewrite:
    if source_of(instr.reg(1)) is not source_of(instr.reg(2)):
        return None
    return instr.reg(1) if instr.opcode in (g.G_AND, g.G_OR) else c.as_constant(instr.reg(0), 0)


@RULES.on(g.G_FREEZE, g.G_FABS, g.G_FCANONICALIZE, example="FABS(FABS(x))")
def idempotent(instr: Instr, c: Combiner) -> Rewrite:
    return instr.reg(1) if made_by(instr.reg(1), instr.opcode) else None


@RULES.on(g.G_FREEZE, example="FREEZE(5)")
def frozen_constant(instr: Instr, c: Combiner) -> Rewrite:
    return instr.reg(1) if made_by(instr.reg(1), g.G_CONSTANT, g.G_FCONSTANT) else None


@RULES.on(g.G_FNEG, example="FNEG(FNEG(x))")
def double_negation(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), g.G_FNEG)
    return inner.reg(1) if inner else None


@RULES.on(g.G_FABS, example="FABS(FNEG(x))")
def magnitude_of_negation(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), g.G_FNEG)
    return (lambda: instr.set_reg(1, inner.reg(1))) if inner else None


@RULES.on(g.G_FADD, g.G_FSUB, example="FADD(x, FNEG(y)); FSUB(x, FNEG(z))")
def negated_addend(instr: Instr, c: Combiner) -> Rewrite:
    opcode = g.G_FSUB if instr.opcode is g.G_FADD else g.G_FADD
    for kept, other in (instr.sources, instr.sources[::-1])[: 1 + (instr.opcode is g.G_FADD)]:
        if (negation := made_by(other, g.G_FNEG)) and c.allows(opcode, kept.type):
            return lambda: c.op(opcode, instr.reg(0), kept, negation.reg(1), flags=instr.flags)
    return None


@RULES.on(g.G_FMUL, g.G_FDIV, g.G_FMA, g.G_FMAD, example="FMUL(FNEG(x), FNEG(y))")
def negated_factors(instr: Instr, c: Combiner) -> Rewrite:
    left, right = made_by(instr.reg(1), g.G_FNEG), made_by(instr.reg(2), g.G_FNEG)
    if left is None or right is None:
        return None
    return lambda: instr.set_operands([instr.reg(0), left.reg(1), right.reg(1), *instr.operands[3:]], 1)
