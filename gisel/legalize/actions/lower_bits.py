"""Expands the operations that move bits about into shifts and masks."""

from __future__ import annotations

from functools import reduce

from ...generic import opcodes as g
from ...generic.queries import constant_of, source_of
from ...mir.instruction import Instr
from ...mir.registers import Reg
from ..conditions import is_pow2
from ..rewriter import Rewriter
from .table import expands


def in_each_byte(byte: int, bits: int) -> int:
    return int.from_bytes(bytes([byte]) * (bits // 8 + 1), "little")


@expands("lower", g.G_SEXT_INREG)
def _sign_extension(b: Rewriter, instr: Instr) -> None:
    gap = b.constant(instr.type(0), instr.type(0).lane_bits - instr.imm(2))
    b.ashr(b.shl(instr.reg(1), gap, b.new(instr.type(0))), gap, instr.reg(0))


@expands("lower", g.G_SBFX, g.G_UBFX)
def _bit_field(b: Rewriter, instr: Instr) -> None:
    result, (source, *counts) = instr.reg(0), instr.sources
    bits = result.type.lane_bits
    position, width = [b.holding(count, bits) for count in counts]
    gap = b.sub(b.constant(width.type, bits), width)
    # An empty field would need a shift by the whole size.
    field = b.binary(g.G_ASHR if instr.opcode is g.G_SBFX else g.G_LSHR, b.shl(source, b.sub(gap, position)), gap)
    b.select(b.icmp("eq", width, 0), b.constant(result.type, 0), field, result)


@expands("lower", g.G_BSWAP)
def _byte_swap(b: Rewriter, instr: Instr) -> None:
    b.replace(instr.reg(0), _bytes_swapped(b, instr.reg(1)))


def _bytes_swapped(b: Rewriter, source: Reg) -> Reg:
    """Bytes trade places in pairs, from the outermost in. As in LLVM, a single byte trades with itself."""
    span = source.type.lane_bits - 8
    outermost = b.shl(source, span)
    swapped = b.or_(b.lshr(source, span), outermost)
    for distance in range(span - 16, 0, -16):
        mask = b.constant(source.type, 0xFF << (span - distance) // 2)
        amount = b.constant(source.type, distance)
        swapped = b.or_(swapped, b.shl(b.and_(source, mask), amount))
        swapped = b.or_(swapped, b.and_(b.lshr(source, amount), mask))
    return swapped


@expands("lower", g.G_BITREVERSE)
def _bit_reversal(b: Rewriter, instr: Instr) -> None:
    result, value = instr.reg(0), instr.reg(1)
    type, bits = value.type, value.type.lane_bits
    if bits < 8:
        b.copy(result, reduce(b.or_, (_moved_bit(b, value, bit, bits - 1 - bit) for bit in range(bits))))
    elif bits % 16 and bits != 8:
        wide = type.with_lane_bits(bits + -bits % 16)
        b.trunc(result, b.lshr(b.op(g.G_BITREVERSE, wide, b.anyext(wide, value)), wide.lane_bits - bits))
    else:
        value = _bytes_swapped(b, value) if bits == 8 else b.op(g.G_BSWAP, type, value)
        for distance, upper_halves in ((4, 0xF0), (2, 0xCC), (1, 0xAA)):
            amount, mask = b.constant(type, distance), b.constant(type, in_each_byte(upper_halves, bits))
            lowered, raised = b.lshr(b.and_(value, mask), amount), b.and_(b.shl(value, amount), mask)
            value = b.or_(lowered, raised, result if distance == 1 else None)


def _moved_bit(b: Rewriter, value: Reg, origin: int, place: int) -> Reg:
    return b.and_(b.binary(g.G_SHL if origin < place else g.G_LSHR, value, abs(place - origin)), 1 << place)


def _surely_moves(amount: Reg, bits: int) -> bool:
    known = constant_of(source_of(amount))
    return known is not None and known % (1 << amount.type.bits) % bits != 0


@expands("lower", g.G_FSHL, g.G_FSHR)
def _funnel_shift(b: Rewriter, instr: Instr) -> None:
    result, (high, low, amount) = instr.reg(0), instr.sources
    bits, goes_up = result.type.lane_bits, instr.opcode is g.G_FSHL
    if bits == 1:
        b.copy(result, high if goes_up else low)
        return
    moves = _surely_moves(amount, bits)
    amount = b.holding(amount, bits - 1 if is_pow2(bits) and not moves else bits)
    if moves:
        size = b.constant(amount.type, bits)
        along = b.binary(g.G_UREM, amount, size)
        against = b.sub(size, along)
        b.disjoint_or(b.shl(high, along if goes_up else against), b.lshr(low, against if goes_up else along), result)
        return
    # The other input goes in two steps, as one shift by the whole size is undefined.
    mask = b.constant(amount.type, bits - 1)
    along = b.and_(amount, mask) if is_pow2(bits) else b.binary(g.G_UREM, amount, bits)
    against = b.and_(b.xor(amount, -1), mask) if is_pow2(bits) else b.sub(mask, along)
    one = b.constant(amount.type, 1)
    if goes_up:
        b.disjoint_or(b.shl(high, along), b.lshr(b.lshr(low, one), against), result)
    else:
        b.disjoint_or(b.shl(b.shl(high, one), against), b.lshr(low, along), result)


@expands("lower", g.G_ROTL, g.G_ROTR)
def _rotation(b: Rewriter, instr: Instr) -> None:
    result, (source, amount) = instr.reg(0), instr.sources
    bits, goes_up = result.type.lane_bits, instr.opcode is g.G_ROTL
    funnel, opposite = (g.G_FSHL, g.G_ROTR) if goes_up else (g.G_FSHR, g.G_ROTL)
    if b.is_legal(funnel, result.type, amount.type):
        b.op(funnel, result, source, source, amount)
        return
    along, against = (g.G_SHL, g.G_LSHR) if goes_up else (g.G_LSHR, g.G_SHL)
    amount = b.holding(amount, bits - 1 if is_pow2(bits) else bits)
    zero, mask = b.constant(amount.type, 0), b.constant(amount.type, bits - 1)
    if not is_pow2(bits):
        amount = b.binary(g.G_UREM, amount, bits)
        moved, rest = b.binary(along, source, amount), b.sub(mask, amount)
        b.disjoint_or(moved, b.binary(against, b.binary(against, source, b.constant(amount.type, 1)), rest), result)
    elif b.is_legal(opposite, result.type, amount.type):
        b.op(opposite, result, source, b.sub(zero, amount))
    else:
        # LLVM 22 always calls these disjoint, but an amount of 0 makes them equal.
        join = b.disjoint_or if _surely_moves(amount, bits) else b.or_
        back = b.sub(zero, amount)
        join(b.binary(along, source, b.and_(amount, mask)), b.binary(against, source, b.and_(back, mask)), result)


@expands("lower", g.G_PTRMASK)
def _pointer_mask(b: Rewriter, instr: Instr) -> None:
    base, mask = instr.sources
    b.cast(instr.reg(0), b.and_(b.cast(mask.type, base), mask))
