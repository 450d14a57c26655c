"""Which units are taken when: by intervals, by physical operands, and by calls."""

from __future__ import annotations

from bisect import bisect_left
from typing import Final

from ...mir.function import Function
from ...mir.instruction import Instr
from ...mir.opcode import META
from ...mir.registers import EARLY_CLOBBER, UNDEF, PhysReg, RegMask, RegRef, register_in
from ..physical import clobbered_by, units_of
from .intervals import Interval, Strand
from .live_ins import live_in_units
from .liveness import Span
from .pools import Pools
from .timeline import Timeline
from .tracks import Track

FIXED: Final = -2
"""The owner of a span in which the code itself names the unit."""
_ENDLESS: Final = 1 << 61


class Occupancy:
    """`entry_units` are those that the function reads before it writes them."""

    def __init__(self, function: Function, pools: Pools, timeline: Timeline) -> None:
        self._pools = pools
        self._tracks = {unit: Track() for unit in pools.units}
        self._calls: dict[RegMask, list[int]] = {}
        live_in = live_in_units(function)
        self.entry_units = live_in[0]
        for block in reversed(function.blocks):
            live_out = 0
            for successor in block.successors:
                live_out |= live_in[successor.number]
            needed_until = dict.fromkeys(self._allocatable(live_out), timeline.ends[block.number])
            instr = block.last
            while instr is not None:
                if not instr.opcode.traits & META:
                    self._note_operands(instr, needed_until)
                instr = instr.previous
            for unit, end in needed_until.items():
                self._tracks[unit].add(timeline.starts[block.number], end, FIXED)
        for positions in self._calls.values():
            positions.reverse()

    def _allocatable(self, units: int) -> list[int]:
        found = []
        while units:
            lowest = units & -units
            units ^= lowest
            found.append(lowest.bit_length() - 1)
        return [unit for unit in found if unit in self._tracks]

    def _note_operands(self, instr: Instr, needed_until: dict[int, int]) -> None:
        read = 0
        for position, operand in enumerate(instr.operands):
            reg = register_in(operand)
            flags = operand.flags if isinstance(operand, RegRef) else 0
            if isinstance(operand, RegMask):
                self._calls.setdefault(operand, []).append(instr.order)
            elif not isinstance(reg, PhysReg) or reg.is_reserved:
                continue
            elif instr.writes(position):
                start = instr.order if flags & EARLY_CLOBBER else instr.order + 1
                for unit in self._allocatable(units_of(reg)):
                    self._tracks[unit].add(start, needed_until.pop(unit, instr.order + 2), FIXED)
            elif not flags & UNDEF:
                read |= units_of(reg)
        for unit in self._allocatable(read) if read else ():
            needed_until.setdefault(unit, instr.order + 1)

    def has_call_between(self, start: int, end: int) -> bool:
        return any(_holds(positions, start, end) for positions in self._calls.values())

    def lost_in_calls(self, interval: Interval) -> list[tuple[Strand, int]]:
        """For each strand that lives across calls, the units that they clobber."""
        found = []
        for mask, positions in self._calls.items():
            for strand in interval.strands:
                if any(_holds(positions, start, end - 1) for start, end in strand.spans):
                    found.append((strand, clobbered_by(mask)))
        return found

    def survives(self, interval: Interval, reg: PhysReg, losses: list[tuple[Strand, int]]) -> bool:
        return not any(lost >> unit & 1 for strand, lost in losses for unit in self._units(interval, strand, reg))

    def _units(self, interval: Interval, strand: Strand, reg: PhysReg) -> list[int]:
        units = self._pools.of_register[reg].units[reg]
        # A home takes all of its register, which in a refuge may have other lanes.
        return units if len(strand.lanes) == interval.pool.lane_count else [units[lane] for lane in strand.lanes]

    def _lanes(self, interval: Interval, reg: PhysReg) -> list[tuple[Track, list[Span]]]:
        return [
            (self._tracks[unit], strand.spans)
            for strand in interval.strands
            for unit in self._units(interval, strand, reg)
        ]

    def room(self, interval: Interval, reg: PhysReg) -> int:
        """How near the register's other uses come. Negative if it is not free."""
        least = _ENDLESS
        for track, spans in self._lanes(interval, reg):
            for start, end in spans:
                room = track.room(start, end)
                if room < 0:
                    return room
                least = min(least, room)
        return least

    def rivals(self, interval: Interval, reg: PhysReg, limit: int) -> list[int] | None:
        """The numbers of the virtual registers in its way. None if there are more, or if the code names `reg` there."""
        found: list[int] = []
        for track, spans in self._lanes(interval, reg):
            for start, end in spans:
                for at in track.overlapping(start, end):
                    owner = track.owners[at]
                    if owner not in found:
                        if owner == FIXED or len(found) == limit:
                            return None
                        found.append(owner)
        return found

    def assign(self, interval: Interval, reg: PhysReg) -> None:
        interval.assigned = reg
        for track, spans in self._lanes(interval, reg):
            for start, end in spans:
                track.add(start, end, interval.reg.number)

    def release(self, interval: Interval) -> None:
        assert interval.assigned is not None
        for track, spans in self._lanes(interval, interval.assigned):
            for start, _ in spans:
                track.remove(start)
        interval.assigned = None


def _holds(positions: list[int], start: int, end: int) -> bool:
    at = bisect_left(positions, start)
    return at < len(positions) and positions[at] < end
