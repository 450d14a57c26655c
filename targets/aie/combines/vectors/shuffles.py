"""Shuffles that the vector unit does in a few steps. The legalizer builds any other lane by lane."""

from __future__ import annotations

from collections import Counter
from itertools import groupby
from typing import TYPE_CHECKING

from gisel.combine.generic.vectors import whole_parts
from gisel.combine.matching import made_by
from gisel.generic.opcodes import G_BUILD_VECTOR
from gisel.mir.types import scalar

from ...generic import G_AIE_BROADCAST_VECTOR, G_AIE_UNPAD_VECTOR, G_AIE_VSEL
from ...legality.vector_unit import FULL_BITS
from .picks import Shuffle, ShuffleCombines
from .pieces import (
    HALF_BITS,
    QUARTER_BITS,
    SCALAR_SIZES,
    broadcast,
    can_pad,
    fills_register,
    goes_to_scalar_register,
    split_off,
    take_part,
)

if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.combine.rules import Rewrite
    from gisel.mir.registers import Reg

RULES = ShuffleCombines()


def _insertion_limit(s: Shuffle, c: Combiner) -> int:
    """An insertion needs its index in a register, so for half of the lanes it is better to push them all."""
    limit = c.context.options.get("aie-shuffle-combine-max-inserts")
    return limit if isinstance(limit, int) and limit else s.count // 2


@RULES.like("v32s32", [18, 19])
def part_of_operand(s: Shuffle, c: Combiner) -> Rewrite:
    start = s.start_of_run(s.type.lanes) if s.is_regular and s.type.lanes < s.count else None
    if start is None or start >= s.count:
        return None
    return lambda: take_part(c, s.result, s.operands[0], start // s.type.lanes)


@RULES.like("v4s32", [0, -1, 2, 3])
def unchanged_operand(s: Shuffle, c: Combiner) -> Rewrite:
    return c.as_copy(s.result, s.operands[0]) if s.type is s.operand_type and not s.strays(0) else None


@RULES.like("v8s64", [3, 1, 4, 1, 5, 2, 6, 5], first="AIE_BROADCAST_VECTOR.v8s64(x.s64)")
def shuffled_broadcast(s: Shuffle, c: Combiner) -> Rewrite:
    """The lanes of a broadcast differ where it repeats a short vector."""
    operand, *others = {s.locate(pick)[0] for pick in s.picks.values()}
    filling = made_by(operand, G_AIE_BROADCAST_VECTOR)
    if others or filling is None or s.type is not s.operand_type:
        return None
    is_uniform = filling.type(1).is_scalar or filling.type(1).bits == s.type.lane_bits
    return c.as_copy(s.result, operand) if is_uniform else None


@RULES.like("v2s32", [1] * 8, first="BUILD_VECTOR.v2s32(x.s32, y.s32)")
def splat_of_scalar(s: Shuffle, c: Combiner) -> Rewrite:
    pick = s.start_of_run(1)
    if pick is None or not fills_register(s.type):
        return None
    operand, lane = s.locate(pick)
    if not s.operand_type.is_vector:
        return lambda: broadcast(c, s.result, operand)
    built = made_by(operand, G_BUILD_VECTOR)
    return None if built is None else lambda: broadcast(c, s.result, built.sources[lane])


@RULES.like("v16s32", [8, 25, 10, 11, -1, 29, 30, 15])
def lanewise_choice(s: Shuffle, c: Combiner) -> Rewrite:
    """For a result that is a full vector or one half of it."""
    if not s.is_regular or s.operand_type.bits != FULL_BITS or s.type.lane_bits > 32:
        return None
    offset, *others = {pick % s.count - at for at, pick in s.picks.items()}
    if others or offset % s.type.lanes or s.type.bits not in (HALF_BITS, FULL_BITS):
        return None

    def select() -> Reg:
        seconds = sum(1 << pick - s.count for pick in s.picks.values() if pick >= s.count)
        chosen = c.op(G_AIE_VSEL, s.operand_type, *s.operands, c.constant(scalar(max(s.count, 32)), seconds))
        return chosen if s.type is chosen.type else split_off(c, s.result, chosen, offset // s.type.lanes)

    return select


@RULES.like("v2s32", [0, 1] * 8)
def repeated_operand(s: Shuffle, c: Combiner) -> Rewrite:
    if s.operand_type.bits not in SCALAR_SIZES or not fills_register(s.type) or s.start_of_run(s.count) != 0:
        return None
    return lambda: broadcast(c, s.result, s.operands[0])


@RULES.like("v8s32", [11] * 16)
def repeated_lane(s: Shuffle, c: Combiner) -> Rewrite:
    pick = s.start_of_run(1) if fills_register(s.type) and s.operand_type.is_vector else None
    return None if pick is None else lambda: broadcast(c, s.result, s.extract(c, pick))


@RULES.like("v16s16", [20, 21, 22, 23] * 4)
def repeated_part(s: Shuffle, c: Combiner) -> Rewrite:
    """A part that fits a scalar register is broadcast, and a larger one concatenated."""
    if not s.is_regular or not fills_register(s.type):
        return None
    lengths = [1 << power for power in range(1, min(s.count, s.type.lanes).bit_length())]
    for length in lengths:
        if (start := s.start_of_run(length)) is not None:
            break
    else:
        return None
    (operand, lane), type = s.locate(start), s.type.with_lanes(length)

    def part() -> Reg:
        return take_part(c, c.new(type), operand, lane // length)

    if goes_to_scalar_register(type, s.operand_type):
        return lambda: broadcast(c, s.result, part())
    if type.bits < QUARTER_BITS or length in (s.count, s.type.lanes):
        return None
    return lambda: c.merge(s.result, [part()] * (s.type.lanes // length))


@RULES.like("v16s32", [0, 1, 30, 3, 4, -1, 2, 7])
def operand_with_insertions(s: Shuffle, c: Combiner) -> Rewrite:
    """The result may also be the operand's low part."""
    is_shorter = can_pad(s.type, s.operand_type)
    if not s.type.is_vector or not (is_shorter or s.type is s.operand_type):
        return None
    strays, first = s.strays(0), s.operands[0]
    if not 0 < len(strays) < _insertion_limit(s, c):
        return None
    return lambda: s.patch(c, c.op(G_AIE_UNPAD_VECTOR, s.type, first) if is_shorter else first, strays)


@RULES.like("v4s32", [4, 5, 1, 7, -1, -1, -1, -1])
def lengthened_operand_with_insertions(s: Shuffle, c: Combiner) -> Rewrite:
    if not s.is_regular or s.type.lanes <= s.count or max(s.picks) >= s.count:
        return None
    start = min((0, s.count), key=lambda each: len(s.strays(each)))
    strays, fillers = s.strays(start), s.type.lanes // s.count - 1
    if not 0 < len(strays) < _insertion_limit(s, c):
        return None
    return lambda: c.merge(s.result, [s.patch(c, s.locate(start)[0], strays), *[c.undef(s.operand_type)] * fillers])


@RULES.like("v8s32", [12, 13, 14, 15, 0, 1, -1, 3])
def rearranged_parts(s: Shuffle, c: Combiner) -> Rewrite:
    """Parts of 128 bits or more, as few as will do. An undefined one repeats the first that is defined."""
    if s.type is not s.operand_type or not fills_register(s.type) or not _has_plain_runs(s):
        return None
    length = s.count // 2
    while length * s.type.lane_bits >= QUARTER_BITS:
        if (parts := whole_parts(s.mask, length)) is not None:
            break
        length //= 2
    else:
        return None
    filler, type = next(part for part in parts if part >= 0), s.type.with_lanes(length)
    places = [s.locate(length * (filler if part < 0 else part)) for part in parts]
    return lambda: c.merge(s.result, [split_off(c, c.new(type), operand, lane // length) for operand, lane in places])


def _has_plain_runs(s: Shuffle) -> bool:
    """Peano's demands: several runs, none resumed after another, each from lane 0 or a power of two."""
    runs = [(shift, next(picks)[1]) for shift, picks in groupby(s.picks.items(), lambda each: each[1] - each[0])]
    starts = [runs[0][0], *[pick for _, pick in runs[1:]]]
    return 1 < len(runs) == len(dict(runs)) and all((start % s.count).bit_count() <= 1 for start in starts)


@RULES.like("v8s32", [3, 3, 12, 3, -1, 0, 3, 3])
def splat_with_insertions(s: Shuffle, c: Combiner) -> Rewrite:
    if s.type is not s.operand_type or not fills_register(s.type):
        return None
    counts = Counter(s.picks.values())
    usual = max(reversed(counts), key=counts.__getitem__)
    strays = [at for at, pick in s.picks.items() if pick != usual]
    if not strays or s.count - len(strays) < _insertion_limit(s, c):
        return None
    return lambda: s.patch(c, broadcast(c, c.new(s.type), s.extract(c, usual)), strays)


@RULES.like("v4s32", [4, 5, 6, 7, -1, -1, -1, -1, 0, 1, 2, 3, 0, 1, 2, 3])
def concatenated_operands(s: Shuffle, c: Combiner) -> Rewrite:
    if s.type.lanes <= s.count or not (s.operand_type.bits == 32 or s.operand_type.bits >= QUARTER_BITS):
        return None
    parts = whole_parts(s.mask, s.count)
    if parts is None:
        return None
    return lambda: c.merge(s.result, [c.undef(s.operand_type) if part < 0 else s.operands[part] for part in parts])
