"""Divisions by constants. Only the legalizer can turn what these build into legal code."""

from __future__ import annotations

from ...generic import opcodes as g
from ...mir.instruction import FLAGS, Instr
from ...mir.operands import to_signed
from ...mir.registers import Reg
from ...mir.types import S32
from ..combiner import Combiner
from ..matching import (
    unsigned_in,
)
from ..rules import Combines, Rewrite

RULES = Combines()


def _divisor(instr: Instr, c: Combiner) -> int:
    """0 where there is nothing to do."""
    return 0 if c.is_legalized or instr.type(0).is_vector else unsigned_in(instr.reg(2)) or 0


@RULES.on(g.G_UDIV, g.G_UREM, example="UDIV(x, 8); UREM(x, 8)")
def unsigned_by_power_of_two(instr: Instr, c: Combiner) -> Rewrite:
    divisor = _divisor(instr, c)
    if divisor.bit_count() != 1:
        return None
    if instr.opcode is g.G_UREM:
        return lambda: c.and_(instr.reg(1), divisor - 1, instr.reg(0))
    return lambda: c.lshr(instr.reg(1), divisor.bit_length() - 1, instr.reg(0))


@RULES.on(g.G_SDIV, example="SDIV(x, 8); SDIV(x, -4); SDIV(x, -2147483648)")
def signed_by_power_of_two(instr: Instr, c: Combiner) -> Rewrite:
    dividend, bits = instr.reg(1), instr.type(0).bits
    divisor = to_signed(_divisor(instr, c), bits)
    if divisor.bit_count() != 1 or abs(divisor) == 1:
        return None

    def shift() -> Reg:
        exponent = divisor.bit_length() - 1
        # A shift rounds down, so a negative dividend first gains the divisor less one.
        bias = c.lshr(c.ashr(dividend, bits - 1), bits - exponent)
        quotient = c.ashr(c.add(dividend, bias), exponent)
        return quotient if divisor > 0 else c.sub(c.constant(dividend.type, 0), quotient)

    return shift


@RULES.on(g.G_SDIV, g.G_UDIV, example="SDIV(MUL(SEXT(x.s16), -12), -12, flags=exact)")
def exact_division(instr: Instr, c: Combiner) -> Rewrite:
    """With no remainder, the odd part of the divisor has an inverse to multiply by."""
    divisor, bits, is_signed = _divisor(instr, c), instr.type(0).bits, instr.opcode is g.G_SDIV
    if not divisor or not instr.flags & FLAGS["exact"]:
        return None
    twos = (divisor & -divisor).bit_length() - 1
    inverse = pow((to_signed(divisor, bits) if is_signed else divisor) >> twos, -1, 1 << bits)
    return lambda: c.mul(c.binary(g.G_ASHR if is_signed else g.G_LSHR, instr.reg(1), twos), inverse, instr.reg(0))


@RULES.on(g.G_UDIV, example="UDIV(x, 7); UDIV(x, 10); UDIV(x, -3); UDIV.s8(y, 19)")
def unsigned_by_reciprocal(instr: Instr, c: Combiner) -> Rewrite:
    """Granlund and Montgomery's method: a product with the scaled reciprocal, rounded up."""
    result, dividend, bits, divisor = instr.reg(0), instr.reg(1), instr.type(0).bits, _divisor(instr, c)
    if divisor.bit_count() < 2 or bits > S32.bits:
        return None

    def multiply() -> Reg:
        length = divisor.bit_length()
        for shift in range(length):
            factor = -(-(1 << bits + shift) // divisor)
            if factor * divisor - (1 << bits + shift) <= 1 << shift:
                return c.lshr(c.binary(g.G_UMULH, dividend, factor), shift, result)
        # The factor has one bit too many, which stands for adding the dividend itself.
        partial = c.binary(g.G_UMULH, dividend, -(-(1 << bits + length) // divisor))
        return c.lshr(c.add(c.lshr(c.sub(dividend, partial), 1), partial), length - 1, result)

    return multiply
