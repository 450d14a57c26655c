"""Expands integer arithmetic into simpler operations. Vectors are expanded as a whole."""

from __future__ import annotations

from typing import Final

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.registers import Reg
from ...mir.types import S1, Type
from ..rewriter import Rewriter
from .table import expands
from .widen import extension_for

_ORDERS: Final = {g.G_SMIN: "slt", g.G_SMAX: "sgt", g.G_UMIN: "ult", g.G_UMAX: "ugt"}
_SATURATING: Final = {
    g.G_UADDSAT: g.G_UADDO,
    g.G_SADDSAT: g.G_SADDO,
    g.G_USUBSAT: g.G_USUBO,
    g.G_SSUBSAT: g.G_SSUBO,
}


def is_signed(opcode: Opcode) -> bool:
    return extension_for(opcode) is g.G_SEXT


def right_shift_for(opcode: Opcode) -> Opcode:
    return g.G_ASHR if is_signed(opcode) else g.G_LSHR


def least_signed(type: Type) -> int:
    return -1 << (type.lane_bits - 1)


def _plain(opcode: Opcode) -> Opcode:
    return g.G_ADD if "ADD" in opcode.name else g.G_SUB


# Carries and overflows. The copies are LLVM's: they show in its output.


@expands("lower", g.G_UADDO)
def _add_with_carry_out(b: Rewriter, instr: Instr) -> None:
    (result, carry), (lhs, rhs) = instr.results, instr.sources
    total = b.add(lhs, rhs, b.new(result.type))
    b.icmp("ult", total, rhs, carry)
    b.copy(result, total)


@expands("lower", g.G_USUBO)
def _subtract_with_borrow_out(b: Rewriter, instr: Instr) -> None:
    (result, borrow), (lhs, rhs) = instr.results, instr.sources
    b.sub(lhs, rhs, result)
    b.icmp("ult", lhs, rhs, borrow)


@expands("lower", g.G_UADDE)
def _add_with_carry(b: Rewriter, instr: Instr) -> None:
    (result, carry_out), (lhs, rhs, carry_in) = instr.results, instr.sources
    partial = b.add(lhs, rhs)
    wrapped = b.icmp("ult", partial, lhs, carry_out.type)
    total = b.add(partial, b.resize(g.G_ZEXT, result.type, carry_in), b.new(result.type))
    b.or_(wrapped, b.and_(b.icmp("eq", total, 0, carry_out.type), carry_in), carry_out)
    b.copy(result, total)


@expands("lower", g.G_USUBE)
def _subtract_with_borrow(b: Rewriter, instr: Instr) -> None:
    (result, borrow_out), (lhs, rhs, borrow_in) = instr.results, instr.sources
    partial = b.sub(lhs, rhs)
    wrapped = b.icmp("ugt", partial, lhs, borrow_out.type)
    b.sub(partial, b.resize(g.G_ZEXT, result.type, borrow_in), result)
    b.or_(wrapped, b.and_(b.icmp("eq", partial, 0, borrow_out.type), borrow_in), borrow_out)


@expands("lower", g.G_SADDO, g.G_SSUBO)
def _signed_sum_with_overflow(b: Rewriter, instr: Instr) -> None:
    """It overflows if the result moves from `lhs` in another direction than `rhs` asks."""
    (result, overflow), (lhs, rhs) = instr.results, instr.sources
    total = b.binary(_plain(instr.opcode), lhs, rhs, b.new(result.type))
    zero = b.constant(result.type, 0)
    fell = b.icmp("slt", total, lhs, overflow.type)
    b.xor(b.icmp("slt" if instr.opcode is g.G_SADDO else "sgt", rhs, zero, overflow.type), fell, overflow)
    b.copy(result, total)


@expands("lower", g.G_SADDE, g.G_SSUBE)
def _signed_sum_with_carry(b: Rewriter, instr: Instr) -> None:
    """It overflows if both terms have one sign, counting a subtrahend's as flipped, and the result the other."""
    (result, overflow), (lhs, rhs, carry) = instr.results, instr.sources
    if instr.opcode is g.G_SADDE:
        total = b.add(b.add(lhs, rhs), b.resize(g.G_ZEXT, result.type, carry))
        b.copy(result, total)
        signs = b.and_(b.xor(total, lhs), b.xor(total, rhs))
    else:
        total = b.sub(lhs, b.add(rhs, b.resize(g.G_ZEXT, result.type, carry)))
        b.copy(result, total)
        signs = b.and_(b.xor(lhs, rhs), b.xor(lhs, total))
    b.icmp("slt", signs, 0, overflow)


@expands("lower", g.G_UMULH, g.G_SMULH)
def _high_product(b: Rewriter, instr: Instr) -> None:
    result = instr.reg(0)
    b.trunc(result, b.binary(right_shift_for(instr.opcode), b.mul(*_doubled(b, instr)), result.type.lane_bits))


@expands("lower", g.G_UMULO, g.G_SMULO)
def _product_with_overflow(b: Rewriter, instr: Instr) -> None:
    (result, overflow), signed = instr.results, is_signed(instr.opcode)
    high = b.op(g.G_SMULH if signed else g.G_UMULH, result.type, *instr.sources)
    zero = b.constant(result.type, 0)
    b.op(g.G_MUL, result, *instr.sources)
    b.icmp("ne", high, b.ashr(result, result.type.lane_bits - 1) if signed else zero, overflow)


# Saturation


@expands("lower", *_SATURATING)
def _saturating_sum(b: Rewriter, instr: Instr) -> None:
    result, (lhs, rhs), opcode = instr.reg(0), instr.sources, instr.opcode
    type, plain = result.type, _plain(opcode)
    if b.action_for(g.G_UMIN, type) in ("legal", "custom"):
        b.binary(plain, lhs, _clamped_term(b, opcode, lhs, rhs), result)
        return
    total, overflow = b.multi(_SATURATING[opcode], [type, type.with_element(S1)], [lhs, rhs])
    if is_signed(opcode):
        limit = b.add(b.ashr(total, type.lane_bits - 1), least_signed(type))
    else:
        limit = b.constant(type, -1 if plain is g.G_ADD else 0)
    b.select(overflow, limit, total, result)


def _clamped_term(b: Rewriter, opcode: Opcode, lhs: Reg, rhs: Reg) -> Reg:
    """The value nearest to `rhs` that can be added to `lhs`, or taken from it, with no overflow."""
    if not is_signed(opcode):
        return b.binary(g.G_UMIN, b.xor(lhs, -1) if opcode is g.G_UADDSAT else lhs, rhs)
    most, least = b.constant(lhs.type, ~least_signed(lhs.type)), b.constant(lhs.type, least_signed(lhs.type))
    if opcode is g.G_SADDSAT:
        high = b.sub(most, b.binary(g.G_SMAX, lhs, 0))
        low = b.sub(least, b.binary(g.G_SMIN, lhs, 0))
    else:
        low = b.sub(b.binary(g.G_SMAX, lhs, -1), most)
        high = b.sub(b.binary(g.G_SMIN, lhs, -1), least)
    return b.binary(g.G_SMIN, b.binary(g.G_SMAX, low, rhs), high)


@expands("lower", g.G_USHLSAT, g.G_SSHLSAT)
def _saturating_shift(b: Rewriter, instr: Instr) -> None:
    result, (source, amount) = instr.reg(0), instr.sources
    type = result.type
    shifted = b.shl(source, amount)
    restored = b.binary(right_shift_for(instr.opcode), shifted, amount)
    if is_signed(instr.opcode):
        least, most = b.constant(type, least_signed(type)), b.constant(type, ~least_signed(type))
        limit = b.select(b.icmp("slt", source, 0), least, most)
    else:
        limit = b.constant(type, -1)
    b.select(b.icmp("ne", source, restored), limit, shifted, result)


@expands("lower", g.G_TRUNC_SSAT_S, g.G_TRUNC_SSAT_U, g.G_TRUNC_USAT_U)
def _saturating_truncation(b: Rewriter, instr: Instr) -> None:
    result, source = instr.reg(0), instr.reg(1)
    least = least_signed(result.type) if instr.opcode is g.G_TRUNC_SSAT_S else 0
    most = least + (1 << result.type.lane_bits) - 1
    if instr.opcode is g.G_TRUNC_USAT_U:
        b.trunc(result, b.binary(g.G_UMIN, source, most))
    else:
        b.trunc(result, b.binary(g.G_SMAX, b.binary(g.G_SMIN, source, most), least))


# Order and distance


@expands("lower", *_ORDERS)
def _extremum(b: Rewriter, instr: Instr) -> None:
    lhs, rhs = instr.sources
    b.select(b.icmp(_ORDERS[instr.opcode], lhs, rhs), lhs, rhs, instr.reg(0))


@expands("lower", g.G_SCMP, g.G_UCMP)
def _three_way(b: Rewriter, instr: Instr) -> None:
    result, (lhs, rhs) = instr.reg(0), instr.sources
    above, below = [b.icmp(("s" if is_signed(instr.opcode) else "u") + order, lhs, rhs) for order in ("gt", "lt")]
    b.sub(b.zext(result.type, above), b.zext(result.type, below), result)


@expands("lower", g.G_ABS)
def _magnitude(b: Rewriter, instr: Instr) -> None:
    source = instr.reg(1)
    sign = b.ashr(source, source.type.lane_bits - 1)
    b.xor(b.add(source, sign), sign, instr.reg(0))


@expands("lower", g.G_ABDS, g.G_ABDU)
def _distance(b: Rewriter, instr: Instr) -> None:
    lhs, rhs = instr.sources
    forward, backward = b.sub(lhs, rhs), b.sub(rhs, lhs)
    b.select(b.icmp("sgt" if instr.opcode is g.G_ABDS else "ugt", lhs, rhs), forward, backward, instr.reg(0))


@expands("lower", g.G_UAVGFLOOR, g.G_SAVGFLOOR, g.G_UAVGCEIL, g.G_SAVGCEIL)
def _average(b: Rewriter, instr: Instr) -> None:
    """The bits that both have count in full, the others by half."""
    lhs, rhs = instr.sources
    half_of_others = b.binary(right_shift_for(instr.opcode), b.xor(lhs, rhs), 1)
    if instr.opcode.name.endswith("FLOOR"):
        b.add(b.and_(lhs, rhs), half_of_others, instr.reg(0))
    else:
        b.sub(b.or_(lhs, rhs), half_of_others, instr.reg(0))


# Fixed point. `scale` counts the bits of the fraction, and results are rounded down.


@expands("lower", g.G_SMULFIX, g.G_UMULFIX, g.G_SMULFIXSAT, g.G_UMULFIXSAT)
def _fixed_product(b: Rewriter, instr: Instr) -> None:
    product = b.mul(*_doubled(b, instr))
    _define_fixed(b, instr, b.binary(right_shift_for(instr.opcode), product, instr.imm(3)))


@expands("lower", g.G_SDIVFIX, g.G_UDIVFIX, g.G_SDIVFIXSAT, g.G_UDIVFIXSAT)
def _fixed_quotient(b: Rewriter, instr: Instr) -> None:
    lhs, rhs = _doubled(b, instr)
    lhs = b.shl(lhs, instr.imm(3))
    quotient = b.binary(g.G_SDIV if is_signed(instr.opcode) else g.G_UDIV, lhs, rhs)
    if is_signed(instr.opcode):
        was_raised = b.and_(b.icmp("slt", b.xor(lhs, rhs), 0), b.icmp("ne", b.mul(quotient, rhs), lhs))
        quotient = b.sub(quotient, b.zext(quotient.type, was_raised))
    _define_fixed(b, instr, quotient)


def _define_fixed(b: Rewriter, instr: Instr, exact: Reg) -> None:
    saturating = g.G_TRUNC_SSAT_S if is_signed(instr.opcode) else g.G_TRUNC_USAT_U
    b.op(saturating if instr.opcode.name.endswith("SAT") else g.G_TRUNC, instr.reg(0), exact)


def _doubled(b: Rewriter, instr: Instr) -> tuple[Reg, Reg]:
    """Both inputs at twice their size."""
    wide, extension = instr.type(0).with_lane_bits(2 * instr.type(0).lane_bits), extension_for(instr.opcode)
    return b.op(extension, wide, instr.reg(1)), b.op(extension, wide, instr.reg(2))
