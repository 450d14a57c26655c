"""Widens, narrows and lowers the counts of leading zeros, trailing zeros and set bits."""

from __future__ import annotations

from functools import reduce
from typing import Final

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.types import Type
from ..rewriter import Declined, Rewriter
from .lower_bits import in_each_byte
from .narrow import require_scalar
from .parts import split
from .table import expands, retypes

_LEADING: Final = (g.G_CTLZ, g.G_CTLZ_ZERO_UNDEF)
_TRAILING: Final = (g.G_CTTZ, g.G_CTTZ_ZERO_UNDEF)

_MOST_BITS_COUNTED_IN_A_BYTE: Final = 255


def _pair_of(opcode: Opcode) -> tuple[Opcode, Opcode]:
    """The opcode that counts in the same direction and is defined for zero, and the one that is not."""
    return _LEADING if opcode in _LEADING else _TRAILING


@retypes("widen", *_LEADING, *_TRAILING, g.G_CTPOP, g.G_CTLS)
def _widen(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    if index == 0:
        b.convert_result(instr, wide)
        return
    opcode, source = instr.opcode, instr.reg(1)
    bits, gap = source.type.lane_bits, wide.lane_bits - source.type.lane_bits
    if opcode is g.G_CTPOP:
        count = b.op(opcode, wide, b.zext(wide, source))
    elif opcode is g.G_CTLZ or opcode is g.G_CTLS:
        count = b.sub(b.op(opcode, wide, b.op(g.G_ZEXT if opcode is g.G_CTLZ else g.G_SEXT, wide, source)), gap)
    elif opcode is g.G_CTLZ_ZERO_UNDEF:
        count = b.op(opcode, wide, b.shl(b.zext(wide, source), gap))
    else:
        extended = b.anyext(wide, source)
        count = b.op(g.G_CTTZ_ZERO_UNDEF, wide, b.or_(extended, 1 << bits) if opcode is g.G_CTTZ else extended)
    b.resize(g.G_ZEXT, instr.reg(0), count)


@retypes("narrow", *_LEADING, *_TRAILING, g.G_CTPOP)
def _narrow(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    if index == 0:
        if instr.type(1).lane_bits.bit_length() > part.lane_bits:
            raise Declined(f"{part} cannot hold every count")
        b.convert_result(instr, part, g.G_ZEXT)
        return
    require_scalar(instr, index, 1)
    opcode, result, parts = instr.opcode, instr.reg(0), split(b, instr.reg(1), part)
    if opcode is g.G_CTPOP:
        *lower, top = [b.op(opcode, result.type, each) for each in parts]
        b.add(top, reduce(b.add, lower), result)
        return
    # Each part that is counted before the last one either ends the count or adds to it.
    last, *earlier = parts if opcode in _LEADING else parts[::-1]
    count = None
    for each in earlier:
        is_zero = b.icmp("eq", each, 0)
        passed = b.add(count or b.op(opcode, result.type, last), each.type.bits)
        ended = b.op(_pair_of(opcode)[1], result.type, each)
        count = b.select(is_zero, passed, ended, result if each is earlier[-1] else None)


@expands("lower", g.G_CTLZ_ZERO_UNDEF, g.G_CTTZ_ZERO_UNDEF)
def _define_zero(b: Rewriter, instr: Instr) -> None:
    instr.set_opcode(_pair_of(instr.opcode)[0])


@expands("lower", g.G_CTLZ, g.G_CTTZ)
def _zeros(b: Rewriter, instr: Instr) -> None:
    result, source = instr.reg(0), instr.reg(1)
    type, bits, if_not_zero = source.type, source.type.lane_bits, _pair_of(instr.opcode)[1]

    def has(opcode: Opcode, count: Type) -> bool:
        return b.action_for(opcode, count, type) in ("legal", "libcall", "custom")

    if has(if_not_zero, result.type):
        count = b.op(if_not_zero, result.type, source)
        b.select(b.icmp("eq", source, 0), b.constant(result.type, bits), count, result)
    elif instr.opcode is g.G_CTLZ:
        for stage in range((bits - 1).bit_length()):
            source = b.or_(source, b.lshr(source, 1 << stage))
        ones = b.op(g.G_CTPOP, result.type, source)
        b.sub(b.constant(result.type, bits), ones, result)
    else:
        trailing = b.and_(b.xor(source, -1), b.add(source, -1))
        if has(g.G_CTLZ, type) and not has(g.G_CTPOP, type):
            b.sub(b.constant(result.type, bits), b.op(g.G_CTLZ, result.type, trailing), result)
        else:
            b.op(g.G_CTPOP, result, trailing)


@expands("lower", g.G_CTLS)
def _sign_copies(b: Rewriter, instr: Instr) -> None:
    source = instr.reg(1)
    cleared = b.xor(source, b.ashr(source, source.type.lane_bits - 1))
    b.sub(b.op(g.G_CTLZ, instr.type(0), cleared), 1, instr.reg(0))


@expands("lower", g.G_CTPOP)
def _ones(b: Rewriter, instr: Instr) -> None:
    """Sums bits in pairs, nibbles and bytes. A multiplication then gathers the bytes in the top one."""
    result, source = instr.reg(0), instr.reg(1)
    bits = source.type.lane_bits + -source.type.lane_bits % 8
    if bits > _MOST_BITS_COUNTED_IN_A_BYTE:
        raise Declined("a byte cannot hold the count")
    if bits != source.type.lane_bits:
        source = b.zext(source.type.with_lane_bits(bits), source)
    pairs = b.sub(source, b.and_(b.lshr(source, 1), in_each_byte(0x55, bits)))
    low_pairs = in_each_byte(0x33, bits)
    nibbles = b.add(b.and_(b.lshr(pairs, 2), low_pairs), b.and_(pairs, low_pairs))
    sums = b.and_(b.add(b.lshr(nibbles, 4), nibbles), in_each_byte(0x0F, bits))
    gather, below_top = b.constant(sums.type, in_each_byte(1, bits)), b.constant(sums.type, bits - 8)
    if result.type is sums.type:
        b.lshr(b.mul(sums, gather), below_top, result)
    else:
        b.resize(g.G_ZEXT, result, b.lshr(b.mul(sums, gather), below_top))
