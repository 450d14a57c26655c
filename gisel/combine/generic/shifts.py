"""Shifts by constants."""

from __future__ import annotations

from ...generic import opcodes as g
from ...generic.queries import constant_of
from ...mir.instruction import Instr
from ...mir.registers import Reg
from ..combiner import Combiner
from ..matching import (
    LOGIC,
    SHIFTS,
    exponent_in,
    made_by,
    made_for_one_use,
    ones,
    unsigned_in,
)
from ..rules import Combines, Rewrite

RULES = Combines()


def _amount(shift: Instr) -> int | None:
    """For a scalar that is shifted by a constant within range."""
    amount = None if shift.type(0).is_vector else unsigned_in(shift.reg(2))
    return amount if amount is not None and amount < shift.type(0).bits else None


@RULES.on(*SHIFTS, example="ASHR(ASHR(x, 20), 20)")
def shift_chain(instr: Instr, c: Combiner) -> Rewrite:
    inner, bits = made_by(instr.reg(1), instr.opcode), instr.type(0).bits
    if inner is None or (first := _amount(inner)) is None or (second := _amount(instr)) is None:
        return None
    if first + second >= bits and instr.opcode is not g.G_ASHR:
        return c.as_constant(instr.reg(0), 0)
    total = min(first + second, bits - 1)
    if total > ones(instr.type(2).bits):
        return None
    return lambda: c.insert(instr.opcode, instr.results, [inner.reg(1), c.constant(instr.type(2), total)])


@RULES.on(g.G_ASHR, example="ASHR(SHL(x, 24), 24)")
def shifts_to_sign_extension(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), g.G_SHL)
    if c.is_legalized or inner is None or not (amount := _amount(instr)) or _amount(inner) != amount:
        return None
    return lambda: c.sext_inreg(inner.reg(1), instr.type(0).bits - amount, instr.reg(0))


@RULES.on(g.G_SHL, example="SHL(ADD(x, 3), 2)")
def shift_before_constant(instr: Instr, c: Combiner) -> Rewrite:
    """The shifted constant can then become an access's offset."""
    inner = made_for_one_use(instr.reg(1), g.G_ADD, g.G_OR)
    if inner is None or (amount := _amount(instr)) is None or (value := constant_of(inner.reg(2))) is None:
        return None
    return lambda: c.binary(inner.opcode, c.shl(inner.reg(1), instr.reg(2)), value << amount, instr.reg(0))


@RULES.on(g.G_TRUNC, example="TRUNC.s16(SHL.s32(x, 3))")
def truncate_before_shift(instr: Instr, c: Combiner) -> Rewrite:
    shift, type = made_for_one_use(instr.reg(1), g.G_SHL), instr.type(0)
    if shift is None or type.is_vector or not c.allows(g.G_SHL, type, shift.type(2)):
        return None
    if ~c.known(shift.reg(2))[0] & ones(shift.type(2).bits) >= type.bits:
        return None
    return lambda: c.shl(c.trunc(type, shift.reg(1)), shift.reg(2), instr.reg(0))


@RULES.on(g.G_UMULH, example="UMULH(x, 16)")
def high_product_to_shift(instr: Instr, c: Combiner) -> Rewrite:
    exponent = exponent_in(instr.reg(2))
    if not exponent or c.is_legalized:
        return None
    return lambda: c.lshr(instr.reg(1), instr.type(0).lane_bits - exponent, instr.reg(0))


@RULES.on(*SHIFTS, example="SHL(XOR(SHL(x, 3), y), 2)")
def shift_through_logic(instr: Instr, c: Combiner) -> Rewrite:
    """The two shifts of one operand then become one, and neither waits for the other."""
    logic, amount = made_for_one_use(instr.reg(1), *LOGIC), _amount(instr)
    if logic is None or not amount:
        return None
    for side in (1, 2):
        inner = made_for_one_use(logic.reg(side), instr.opcode)
        first = None if inner is None else _amount(inner)
        if inner and first and first + amount < min(instr.type(0).bits, 1 << instr.type(2).bits):
            break
    else:
        return None

    def distribute() -> Reg:
        far = c.binary(instr.opcode, inner.reg(1), c.constant(instr.type(2), first + amount))
        return c.binary(logic.opcode, far, c.binary(instr.opcode, logic.reg(3 - side), instr.reg(2)), instr.reg(0))

    return distribute
