"""Expands divisions and remainders into each other, and at last into shifts and subtractions."""

from __future__ import annotations

from typing import Final

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ..rewriter import Declined, Rewriter
from .table import expands

_SEPARATE: Final = {g.G_SDIVREM: (g.G_SDIV, g.G_SREM), g.G_UDIVREM: (g.G_UDIV, g.G_UREM)}

_LONGEST_DIVISION: Final = 256
"""In bits. The code grows with their square."""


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
    """One bit a step, with no branch. The dividend leaves `digits` at the top as the quotient enters at the bottom."""
    (digits, divisor), type = instr.sources, instr.type(0)
    if type.lane_bits > _LONGEST_DIVISION:
        raise Declined(f"a division is expanded only up to {_LONGEST_DIVISION} bits")
    rest = b.constant(type, 0)
    for steps_left in reversed(range(type.lane_bits)):
        rest = b.or_(b.add(rest, rest), b.lshr(digits, type.lane_bits - 1))
        fits = b.icmp("uge", rest, divisor)
        rest = b.select(fits, b.sub(rest, divisor), rest)
        digits = b.or_(b.add(digits, digits), b.resize(g.G_ZEXT, type, fits), None if steps_left else instr.reg(0))
