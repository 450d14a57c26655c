"""Vectors that are built from lanes, most of which are the same."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from gisel.combine.matching import SHIFTS, few_readers, is_undefined, number_in
from gisel.combine.rules import Combines
from gisel.generic import opcodes as g
from gisel.mir.types import S32, scalar

from ...legality.vector_unit import FULL_BITS, sized
from .pieces import HALF_BITS, broadcast, fills_register

if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.combine.rules import Rewrite
    from gisel.mir.instruction import Instr
    from gisel.mir.registers import Reg

RULES = Combines()
_EXPANDED_BY_AMOUNT = (*SHIFTS, g.G_ROTL, g.G_ROTR, g.G_FSHL, g.G_FSHR, g.G_UDIV, g.G_SDIV, g.G_UREM, g.G_SREM)


def _is_only_an_amount(vector: Reg) -> bool:
    """The legalizer expands these operations far better by a constant, and a broadcast would hide that it is one."""
    users = few_readers(vector)
    is_doubling = vector.type.bits == FULL_BITS and vector.type.lane_bits <= 32
    return (
        bool(users)
        and all(user.opcode in _EXPANDED_BY_AMOUNT and user.reg(-1) is vector for user in users)
        and not (is_doubling and any(user.opcode is g.G_SHL for user in users))
        and number_in(vector) is not None
    )


def _common_lane(lanes: list[Reg]) -> Reg | None:
    """The one value that is in all the lanes that are defined."""
    defined = [lane for lane in dict.fromkeys(lanes) if not is_undefined(lane)] or lanes[:1]
    return defined[0] if len(defined) == 1 else None


@RULES.on(g.G_BUILD_VECTOR, example="BUILD_VECTOR.v4s64(x.s64, undef.s64, x, x)")
def splat(instr: Instr, c: Combiner) -> Rewrite:
    lane = _common_lane(instr.sources) if fills_register(instr.type(0)) else None
    return None if lane is None or _is_only_an_amount(instr.reg(0)) else lambda: broadcast(c, instr.reg(0), lane)


@RULES.on(g.G_BUILD_VECTOR, example="BUILD_VECTOR.v8s16(x.s16, y.s16, x, y, x, y, x, y)")
def repeated_group(instr: Instr, c: Combiner) -> Rewrite:
    """Lanes that repeat within 32 bits are one wider lane. Peano ends a group where its first lane comes back."""
    type, lanes = instr.type(0), instr.sources
    if not fills_register(type):
        return None
    length = 2 if len(lanes) > 2 and lanes[2] is lanes[0] else 4
    group, packed_type = lanes[:length], scalar(length * type.lane_bits)
    if packed_type.bits > S32.bits or lanes[1] is lanes[0] or lanes != group * (len(lanes) // length):
        return None

    def pack() -> Reg:
        step, packed = c.constant(packed_type, type.lane_bits), c.anyext(packed_type, group[-1])
        for lane in reversed(group[:-1]):
            packed = c.or_(c.shl(packed, step), c.zext(packed_type, lane))
        return c.bitcast(instr.reg(0), broadcast(c, c.new(sized(packed_type, type.bits)), packed))

    return pack


@RULES.on(g.G_BUILD_VECTOR, example="BUILD_VECTOR.v4s32(x.s32, x, y.s32, x)")
def splat_but_for_one_lane(instr: Instr, c: Combiner) -> Rewrite:
    result, lanes = instr.reg(0), instr.sources
    counts = Counter(lanes).most_common() if fills_register(result.type) else []
    if len(counts) != 2:
        return None
    (usual, usual_count), (odd, odd_count) = counts
    if odd_count > 1 or usual_count == 1 or is_undefined(usual):
        return None
    return lambda: c.insert_lane(
        broadcast(c, c.new(result.type), usual), odd, c.constant(S32, lanes.index(odd)), result
    )


@RULES.on(g.G_BUILD_VECTOR, example="BUILD_VECTOR.v8s32(x.s32, y.s32, y, x, z.s32, z, z, z)")
def splat_in_one_half(instr: Instr, c: Combiner) -> Rewrite:
    type, lanes = instr.type(0), instr.sources
    if not fills_register(type) or type.bits < HALF_BITS:
        return None
    middle = len(lanes) // 2
    halves = lanes[:middle], lanes[middle:]
    if not any(map(_common_lane, halves)) or _is_only_an_amount(instr.reg(0)):
        return None
    return lambda: c.merge(instr.reg(0), [c.merge(type.with_lanes(middle), half) for half in halves])
