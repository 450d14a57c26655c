"""A virtual register as the allocator sees it: when it lives, what it is worth, and where it may go."""

from __future__ import annotations

from bisect import bisect_right
from typing import Final

from ...generic.opcodes import COPY
from ...mir.block import Block
from ...mir.instruction import Instr
from ...mir.opcode import RETURNS, TERMINATOR
from ...mir.registers import PhysReg, Reg, index_in
from ..physical import units_of
from .editing import positions_of
from .liveness import Mention, Span, lane_groups, lanes_in, live_spans
from .pools import Pool, Pools
from .timeline import STEP, Timeline

_LEAST_LENGTH: Final = 16
"""Added to each length, so that among short intervals the number of uses counts for more."""


class Shelter:
    """A value's place on the stack, which all of its homes share. It is needed within [start, end)."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.start = -1
        self.end = -1


class Strand:
    """Lanes that live alike."""

    __slots__ = ("lanes", "mask", "spans")

    def __init__(self, mask: int, spans: list[Span]) -> None:
        self.mask = mask
        self.lanes = lanes_in(mask)
        self.spans: list[Span] = []
        for start, end in spans:
            if self.spans and self.spans[-1][1] == start:
                self.spans[-1] = (self.spans[-1][0], end)
            else:
                self.spans.append((start, end))


class Interval:
    """`allowed` is a set of registers, as `RegClass.member_bits` gives them.

    One with a `shelter` is a home: only copies name it, so it can live on the stack. One that `is_pinned` cannot be
    split further. `scope` is the header of the loop that it was split off for.
    """

    def __init__(self, reg: Reg, pool: Pool, naming: list[Instr], allowed: int, timeline: Timeline) -> None:
        self.reg = reg
        self.pool = pool
        self.naming = naming
        self.allowed = allowed
        self.mentions = [Mention(instr, reg, pool) for instr in naming]
        self.strands: list[Strand] = []
        self.start = naming[0].order
        self.end = naming[-1].order
        length = 0
        for group in lane_groups(self.mentions, pool):
            spans = live_spans(self.mentions, group, timeline)
            if spans:
                self.strands.append(Strand(group, spans))
                self.start, self.end = min(self.start, spans[0][0]), max(self.end, spans[-1][1])
                length = max(length, sum([end - start for start, end in spans]))
        self.cost = 0.0
        self.is_pinned = False
        for mention in self.mentions:
            self.cost += timeline.frequency(mention.instr) * (bool(mention.reads) + bool(mention.writes))
            # No copy could follow this write.
            self.is_pinned |= mention.writes != 0 and mention.instr.opcode.traits & TERMINATOR != 0
        self.weight = self.cost / (length / STEP + _LEAST_LENGTH)
        first = naming[0].parent.number
        self.is_local = timeline.starts[first] < self.start and self.end < timeline.ends[first]
        self.shelter: Shelter | None = None
        self.scope: Block | None = None
        self.assigned: PhysReg | None = None
        self.is_spilled = False
        self.evictions = 0

    def live_lanes(self, position: int) -> int:
        lanes = 0
        for strand in self.strands:
            at = bisect_right(strand.spans, (position + 1, 0))
            if at and position < strand.spans[at - 1][1]:
                lanes |= strand.mask
        return lanes


def allowed_by_operands(reg: Reg, pool: Pool, naming: list[Instr], pools: Pools) -> int:
    """The widest choice that its instructions leave, whatever class it was given."""
    allowed = pool.regclass.member_bits
    for instr in naming:
        if instr.opcode is COPY:
            continue
        for position in positions_of(reg, instr):
            slot = instr.slot(position) if position < instr.explicit_count else None
            if slot is not None and slot.regclass is not None:
                allowed &= pool.fitting(index_in(instr.operands[position]), slot.regclass)
        if instr.opcode.traits & RETURNS:
            # The epilogue has restored these by then.
            allowed &= ~sum([1 << each.number for each in pool.members if units_of(each) & pools.callee_saved_units])
    return allowed
