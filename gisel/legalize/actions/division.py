"""Expands divisions and remainders into each other, and at last into long division."""

from __future__ import annotations

from typing import Final

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.registers import Reg
from ...mir.types import S1, S32, S64
from ..rewriter import Declined, Rewriter
from .narrow import LONGEST_PRODUCT
from .table import expands

_SEPARATE: Final = {g.G_SDIVREM: (g.G_SDIV, g.G_SREM), g.G_UDIVREM: (g.G_UDIV, g.G_UREM)}


@expands("lower", *_SEPARATE)
def _quotient_and_remainder(b: Rewriter, instr: Instr) -> None:
    for opcode, result in zip(_SEPARATE[instr.opcode], instr.results, strict=True):
        b.op(opcode, result, *instr.sources)


@expands("lower", g.G_SREM, g.G_UREM)
def _remainder(b: Rewriter, instr: Instr) -> None:
    lhs, rhs = instr.sources
    quotient = b.binary(g.G_SDIV if instr.opcode is g.G_SREM else g.G_UDIV, lhs, rhs)
    b.sub(lhs, b.mul(quotient, rhs), instr.reg(0))


@expands("lower", g.G_SDIV)
def _signed_quotient(b: Rewriter, instr: Instr) -> None:
    type = instr.type(0)
    magnitude = b.op(g.G_UDIV, type, *[b.op(g.G_ABS, type, source) for source in instr.sources])
    sign = b.ashr(b.xor(*instr.sources), type.lane_bits - 1)
    b.sub(b.xor(magnitude, sign), sign, instr.reg(0))


@expands("lower", g.G_UDIV)
def _long_division(b: Rewriter, instr: Instr) -> None:
    """Neither way has a branch. Digits need a division of two of them, which is the runtime library's widest."""
    type = instr.type(0)
    if type.lane_bits > LONGEST_PRODUCT:
        raise Declined(f"a division is expanded only up to {LONGEST_PRODUCT} bits")
    if type.is_scalar and type.bits > S64.bits and type.bits % S32.bits == 0:
        _by_digits(b, instr)
    else:
        _by_bits(b, instr)


def _by_bits(b: Rewriter, instr: Instr) -> None:
    """The dividend leaves `digits` at the top as the quotient enters at the bottom."""
    (digits, divisor), type = instr.sources, instr.type(0)
    rest = b.constant(type, 0)
    for steps_left in reversed(range(type.lane_bits)):
        rest = b.or_(b.add(rest, rest), b.lshr(digits, type.lane_bits - 1))
        fits = b.icmp("uge", rest, divisor)
        rest = b.select(fits, b.sub(rest, divisor), rest)
        digits = b.or_(b.add(digits, digits), b.resize(g.G_ZEXT, type, fits), None if steps_left else instr.reg(0))


def _by_digits(b: Rewriter, instr: Instr) -> None:
    """Knuth's algorithm D. With the divisor's top bit set, a guess from the top digits is at most two too high."""
    (dividend, divisor), type = instr.sources, instr.type(0)
    gap, zero = b.op(g.G_CTLZ_ZERO_UNDEF, S32, divisor), b.constant(S32, 0)
    digits = b.unmerge(S32, b.shl(divisor, gap))
    rest = b.unmerge(S32, b.lshr(b.lshr(dividend, 1), b.sub(b.constant(S32, type.bits - 1), gap)))
    quotient = []
    for incoming in reversed(b.unmerge(S32, b.shl(dividend, gap))):
        low, high = b.unmerge(S32, b.binary(g.G_UDIV, b.merge(S64, rest[-2:]), b.zext(S64, digits[-1])))
        guess = b.select(b.icmp("eq", high, zero), low, b.constant(S32, -1))
        rest = _in_digits(b, g.G_USUBE, [incoming, *rest], _multiple(b, digits, guess))
        for _ in range(2):
            sign = b.ashr(rest[-1], S32.bits - 1)
            guess = b.add(guess, sign)
            rest = _in_digits(b, g.G_UADDE, rest, [*(b.and_(digit, sign) for digit in digits), zero])
        rest.pop()
        quotient.append(guess)
    b.merge(instr.reg(0), quotient[::-1])


def _multiple(b: Rewriter, digits: list[Reg], factor: Reg) -> list[Reg]:
    found: list[Reg] = []
    for digit in digits:
        product = b.mul(b.zext(S64, digit), b.zext(S64, factor))
        found += b.unmerge(S32, b.add(product, b.zext(S64, found.pop())) if found else product)
    return found


def _in_digits(b: Rewriter, opcode: Opcode, lefts: list[Reg], rights: list[Reg]) -> list[Reg]:
    found, carry = [], b.constant(S1, 0)
    for left, right in zip(lefts, rights, strict=True):
        digit, carry = b.multi(opcode, [S32, S1], [left, right, carry])
        found.append(digit)
    return found
