"""Shifts a wide scalar in parts."""

from __future__ import annotations

from typing import Final

from ...generic import opcodes as g
from ...generic.queries import constant_behind
from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.registers import Reg
from ...mir.types import Type, scalar
from ..conditions import is_pow2
from ..rewriter import Declined, Rewriter
from .narrow import join_padded, require_scalar, split_padded
from .table import retypes

_EXTENSIONS: Final = {g.G_SHL: g.G_ANYEXT, g.G_LSHR: g.G_ZEXT, g.G_ASHR: g.G_SEXT}

_HALVED_UP_TO: Final = 4
"""In parts. LLVM halves a shift again and again, and each time one shift becomes four. Longer ones go part by part."""


@retypes("narrow", *_EXTENSIONS)
def _shift(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    opcode, (source, amount) = instr.opcode, instr.sources
    bits = source.type.lane_bits
    if index:
        if (bits - 1).bit_length() > part.lane_bits:
            raise Declined(f"{part} cannot hold every amount")
        b.convert_input(instr, 2, g.G_TRUNC, part)
        return
    require_scalar(instr, index)
    is_halved = bits in (2 * part.bits, _HALVED_UP_TO * part.bits) or not is_pow2(part.bits) and bits % 2 == 0
    known = constant_behind(amount)
    distance = None if known is None else known & ((1 << amount.type.bits) - 1)
    amount = b.holding(amount, bits - 1)
    unit = scalar(bits // 2) if is_halved else part
    if distance is not None:
        parts = split_padded(b, source, unit, _EXTENSIONS[opcode])
        shifted = _by_constant(b, opcode, parts, distance, amount.type)
    elif is_halved:
        shifted = _by_halves(b, opcode, source, amount)
    elif is_pow2(part.bits):
        shifted = _by_stages(b, opcode, split_padded(b, source, part, _EXTENSIONS[opcode]), amount)
    else:
        raise Declined(f"it has no halves, and the size of {part} is no power of two")
    join_padded(b, instr.reg(0), shifted)


def _by_constant(b: Rewriter, opcode: Opcode, parts: list[Reg], distance: int, amount_type: Type) -> list[Reg]:
    bits = parts[0].type.bits
    whole_parts, rest = divmod(distance, bits)
    goes_up = opcode is g.G_SHL

    def shifted(opcode: Opcode, value: Reg, by: int) -> Reg:
        return b.binary(opcode, value, b.constant(amount_type, by)) if by else value

    def part_at(position: int) -> Reg:
        origin = position - whole_parts if goes_up else position + whole_parts
        neighbour = origin - 1 if goes_up else origin + 1
        if not 0 <= origin < len(parts):
            return shifted(opcode, parts[-1], bits - 1) if opcode is g.G_ASHR else b.constant(parts[0].type, 0)
        if not (rest and 0 <= neighbour < len(parts)):
            return shifted(opcode, parts[origin], rest)
        along, against = (g.G_SHL, g.G_LSHR) if goes_up else (g.G_LSHR, g.G_SHL)
        return b.or_(shifted(along, parts[origin], rest), shifted(against, parts[neighbour], bits - rest))

    return [part_at(position) for position in range(len(parts))]


def _by_halves(b: Rewriter, opcode: Opcode, source: Reg, amount: Reg) -> list[Reg]:
    """Bits leave the `giver` half and enter the `taker`. A shift by a whole half is undefined, so 0 is a case apart."""
    half, goes_up = scalar(source.type.bits // 2), opcode is g.G_SHL
    size = b.constant(amount.type, half.bits)
    low, high = split_padded(b, source, half)
    giver, taker = (low, high) if goes_up else (high, low)
    excess, lack = b.sub(amount, size), b.sub(size, amount)
    zero = b.constant(amount.type, 0)
    is_short, is_zero = b.icmp("ult", amount, size), b.icmp("eq", amount, zero)
    giver_if_short = b.binary(opcode, giver, amount)
    taker_if_short = b.or_(b.lshr(low, lack if goes_up else amount), b.shl(high, amount if goes_up else lack))
    giver_if_long = b.ashr(high, b.constant(amount.type, half.bits - 1)) if opcode is g.G_ASHR else b.constant(half, 0)
    taker_if_long = b.binary(opcode, giver, excess)

    def new_giver() -> Reg:
        return b.select(is_short, giver_if_short, giver_if_long)

    def new_taker() -> Reg:
        return b.select(is_zero, taker, b.select(is_short, taker_if_short, taker_if_long))

    return [new_giver(), new_taker()] if goes_up else [new_taker(), new_giver()]


def _by_stages(b: Rewriter, opcode: Opcode, parts: list[Reg], amount: Reg) -> list[Reg]:
    """Each upper bit of the amount moves whole parts, or does not. The lower bits then shift across neighbours."""
    part, count = parts[0].type, len(parts)
    if amount.type.bits > part.bits >= (count * part.bits).bit_length():
        amount = b.trunc(part, amount)
    filler = b.ashr(parts[-1], part.bits - 1) if opcode is g.G_ASHR else b.constant(part, 0)
    # From here on, values move towards the start of the list.
    direction, along, against = (-1, g.G_SHL, g.G_LSHR) if opcode is g.G_SHL else (1, g.G_LSHR, g.G_SHL)
    parts = parts[::direction]
    for stage in range((count - 1).bit_length()):
        moves = b.icmp("ne", b.and_(amount, part.bits << stage), 0)
        moved = parts[1 << stage :] + [filler] * (1 << stage)
        parts = [b.select(moves, new, old) for new, old in zip(moved, parts, strict=True)]
    rest = b.and_(amount, part.bits - 1)
    lack = b.xor(rest, part.bits - 1)
    shifted = [
        b.or_(b.binary(along, own, rest), b.binary(against, b.binary(against, neighbour, 1), lack))
        for own, neighbour in zip(parts, [*parts[1:], filler], strict=True)
    ]
    return shifted[::direction]
