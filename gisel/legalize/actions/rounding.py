"""Reaches a narrow float through a wider one, with the result of one rounding.

Rounding twice to nearest can make a false tie. It cannot if the first step rounds to odd: if it sets the last bit of
every result that is not exact. None of this depends on the narrow format.
"""

from __future__ import annotations

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.registers import Reg
from ...mir.types import S32, S64, scalar
from ..conditions import next_pow2
from ..rewriter import Declined, Rewriter

FLOAT_PRECISION = 24
"""The significant bits of a float."""

_TOWARD_ZERO, _TIES_TO_EVEN, _UPWARD, _DOWNWARD, _TIES_AWAY = range(5)


def round_once(b: Rewriter, instr: Instr) -> None:
    """From an integer. The bits that a float has no room for are folded into the last one that it keeps."""
    source, is_signed = instr.reg(1), instr.opcode is g.G_SITOFP
    type = scalar(max(next_pow2(source.type.bits), 32))
    value = source if source.type is type else b.op(g.G_SEXT if is_signed else g.G_ZEXT, type, source)
    magnitude = b.xor(value, b.ashr(value, type.bits - 1)) if is_signed else value
    # The set bit keeps the count, which is a shift amount, below the width.
    leading_zeros = b.op(g.G_CTLZ, type, b.or_(magnitude, 1))
    excess = b.lshr(b.constant(type, (1 << (type.bits - FLOAT_PRECISION)) - 1), leading_zeros)
    carried = b.add(b.and_(value, excess), excess)
    exact = b.and_(b.or_(value, carried), b.xor(excess, -1))
    b.op(g.G_FPTRUNC, instr.reg(0), b.op(instr.opcode, S32, exact))


def round_to_odd_first(b: Rewriter, instr: Instr) -> None:
    source = instr.reg(1)
    nearest = b.op(g.G_FPTRUNC, S32, source)
    back = b.op(g.G_FPEXT, source.type, nearest)
    odd = _made_odd(b, nearest, b.fcmp("one", back, source), _is_larger(b, back, source))
    b.op(g.G_FPTRUNC, instr.reg(0), odd)


def fuse_in_double(b: Rewriter, instr: Instr) -> None:
    """A double holds the product exactly, and Knuth's two-sum gives what the sum loses."""
    lhs, rhs, addend = [b.op(g.G_FPEXT, S64, each) for each in instr.sources]
    product = b.binary(g.G_FMUL, lhs, rhs)
    total = b.binary(g.G_FADD, product, addend)
    share = b.binary(g.G_FSUB, total, product)
    lost_of_product = b.binary(g.G_FSUB, product, b.binary(g.G_FSUB, total, share))
    lost = b.binary(g.G_FADD, lost_of_product, b.binary(g.G_FSUB, addend, share))
    is_inexact, is_too_large = b.fcmp("one", lost, b.constant(S64, 0)), b.icmp("slt", b.xor(lost, total), 0)
    b.op(g.G_FPTRUNC, instr.reg(0), _made_odd(b, total, is_inexact, is_too_large))


def round_and_correct(b: Rewriter, instr: Instr) -> None:
    """Rounds to nearest, and takes the neighbour if that was the wrong way. Encodings count away from zero."""
    result, source, mode = instr.reg(0), instr.reg(1), instr.imm(2)
    if mode not in range(_TIES_AWAY + 1):
        raise Declined(f"there is no rounding mode {mode}")
    if mode == _TIES_TO_EVEN:
        b.op(g.G_FPTRUNC, result, source)
        return
    nearest = b.op(g.G_FPTRUNC, result.type, source)
    back, outer = b.op(g.G_FPEXT, source.type, nearest), b.add(nearest, 1)
    is_too_large = _is_larger(b, back, source)
    if mode == _TIES_AWAY:
        gaps = b.binary(g.G_FSUB, source, back), b.binary(g.G_FSUB, b.op(g.G_FPEXT, source.type, outer), source)
        is_wrong = b.fcmp("oeq", *gaps)
    else:
        is_wrong = is_too_large if mode == _TOWARD_ZERO else b.fcmp("olt" if mode == _UPWARD else "ogt", back, source)
    b.select(is_wrong, b.select(is_too_large, b.sub(nearest, 1), outer), nearest, result)


def _is_larger(b: Rewriter, lhs: Reg, rhs: Reg) -> Reg:
    return b.fcmp("ogt", b.op(g.G_FABS, lhs.type, lhs), b.op(g.G_FABS, rhs.type, rhs))


def _made_odd(b: Rewriter, nearest: Reg, is_inexact: Reg, is_too_large: Reg) -> Reg:
    toward_zero = b.sub(nearest, b.zext(nearest.type, is_too_large))
    return b.select(is_inexact, b.or_(toward_zero, 1), nearest)
