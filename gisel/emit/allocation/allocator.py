"""The `greedy` pass, which gives each virtual register a physical one.

Intervals with the fewest choices go first. One that finds no free register evicts lighter ones, or else is split. A
home that finds none goes to the stack.
"""

from __future__ import annotations

from heapq import heappop, heappush
from typing import TYPE_CHECKING, Final

from ...describe.tuples import tuples_of
from ...generic.opcodes import COPY
from ...mir.function import Function
from ...mir.registers import PhysReg, Reg, SubRegIndex, index_in
from ..frames.layout import reserved_registers
from ..physical import units_of, units_of_all
from .constants import recipe_of, sink_constants
from .editing import leave_ssa
from .intervals import Interval, Strand
from .live_ins import set_live_ins
from .liveness import instructions_by_register, pool_for
from .occupancy import Occupancy
from .pools import part_of, pools_of
from .rewriting import rewrite
from .splitting import Splitter
from .timeline import STEP, Timeline

if TYPE_CHECKING:
    from ...describe.context import Context

_ELBOW_ROOM: Final = 12 * STEP
"""A register that is idle this long on both sides of an interval is unlikely to hold the scheduler up."""
_MOST_RIVALS: Final = 8
_MOST_EVICTIONS: Final = 4
_SAVE_AND_RESTORE: Final = 4.0
"""What a callee-saved register costs, in reads and writes of an interval outside loops."""


def run(function: Function, context: Context) -> None:
    leave_ssa(function)
    _Allocator(function, context).run()


class _Choices:
    """Registers in the order of their pool. The search among the `scratch` ones goes round, from `turn`."""

    def __init__(self, scratch: list[PhysReg], callee_saved: list[PhysReg]) -> None:
        self.scratch = scratch
        self.callee_saved = callee_saved
        self.all = scratch + callee_saved
        self.turn = 0


class _Allocator:
    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.target = context.target
        self.pools = pools_of(context.target)
        self.timeline = Timeline(function)
        self.naming = instructions_by_register(function)
        if sink_constants(self.naming, self.timeline):
            self.naming = instructions_by_register(function)
        self.timeline.number()
        self.occupancy = Occupancy(function, self.pools, self.timeline)
        self.intervals: dict[int, Interval] = {}
        self.splitter = Splitter(self.intervals, self.pools, tuples_of(self.target), self.timeline, self.occupancy)
        self.reserved = units_of_all(reserved_registers(function, context.target))
        self.queue: list[tuple[int, int, int, int, int, int]] = []
        self.choices: dict[int, _Choices] = {}
        self.used_units = 0

    def run(self) -> None:
        for reg, naming in self.naming.items():
            self._enqueue(self.splitter.add(reg, pool_for(reg, naming[0], self.pools), naming))
        while self.queue:
            self._allocate(self.intervals[heappop(self.queue)[-1]])
        rewrite(self.function, self.intervals, self.target)
        set_live_ins(self.function, self.pools, self.occupancy.entry_units)

    def _enqueue(self, interval: Interval) -> None:
        """Among equals: those copied to or from a fixed register, long ones by length, then short ones in order."""
        stage = 0 if interval.is_pinned else 1 if interval.shelter is None else 2
        has_fixed_hint = any(
            instr.opcode is COPY and not (instr.reg(0).is_virtual and instr.reg(1).is_virtual)
            for instr in interval.naming
        )
        kind = (0 if has_fixed_hint else 2) + interval.is_local
        turn = interval.start if interval.is_local else interval.start - interval.end
        choices = interval.allowed.bit_count()
        heappush(self.queue, (stage, choices, -interval.pool.lane_count, kind, turn, interval.reg.number))

    def _allocate(self, interval: Interval) -> None:
        losses = self.occupancy.lost_in_calls(interval)
        choices = self._choices(interval, interval.allowed, losses)
        reg = self._hinted(interval, choices) or self._roomiest(interval, choices)
        refuge = interval.pool.refuge if interval.shelter is not None else None
        if reg is None and refuge is not None:
            elsewhere = self._choices(interval, refuge.regclass.member_bits, losses)
            reg = self._roomiest(interval, elsewhere)
            reg = reg or self._callee_saved(interval, choices) or self._callee_saved(interval, elsewhere)
        reg = reg or self._callee_saved(interval, choices) or self._evict_for(interval, choices)
        if reg is not None:
            self.occupancy.assign(interval, reg)
            self.used_units |= units_of(reg)
        elif interval.is_pinned:
            instr = next((each for each in interval.naming if each.opcode is not COPY), interval.naming[0])
            message = (
                f"the operands of {instr.opcode.name} need more registers of {interval.pool.regclass} than are free"
            )
            raise self.function.error(message, instr)
        elif interval.shelter is not None:
            for added in self.splitter.spill(interval):
                self._enqueue(added)
        else:
            for added in self.splitter.split(interval, recipe_of(interval.reg, interval.naming)):
                self._enqueue(added)

    def _choices(self, interval: Interval, allowed: int, losses: list[tuple[Strand, int]]) -> _Choices:
        choices = self.choices.get(allowed)
        if choices is None:
            members = [reg for pool in self.pools.all for reg in pool.members if allowed >> reg.number & 1]
            members = [reg for reg in members if not units_of(reg) & self.reserved]
            saved = [reg for reg in members if units_of(reg) & self.pools.callee_saved_units]
            choices = self.choices[allowed] = _Choices([reg for reg in members if reg not in saved], saved)
        if not losses:
            return choices
        return _Choices(
            [reg for reg in choices.scratch if self.occupancy.survives(interval, reg, losses)],
            [reg for reg in choices.callee_saved if self.occupancy.survives(interval, reg, losses)],
        )

    def _hinted(self, interval: Interval, choices: _Choices) -> PhysReg | None:
        """The free register that makes the most copies vanish."""
        gains: dict[PhysReg, float] = {}
        for instr in interval.naming:
            if instr.opcode is COPY or self.pools.is_in_place(instr.opcode):
                own = 0 if instr.reg(0) is interval.reg else 1
                wanted = self._physical(instr.reg(1 - own), index_in(instr.operands[1 - own]))
                index = index_in(instr.operands[own])
                for reg in choices.all if wanted is not None else ():
                    if part_of(reg, index) is wanted:
                        gains[reg] = gains.get(reg, 0.0) + self.timeline.frequency(instr)
        for reg in sorted(gains, key=gains.__getitem__, reverse=True):
            if self.occupancy.room(interval, reg) >= 0:
                return reg
        return None

    def _physical(self, reg: Reg, index: SubRegIndex | None) -> PhysReg | None:
        whole = reg if isinstance(reg, PhysReg) else self.intervals[reg.number].assigned
        return None if whole is None else part_of(whole, index)

    def _roomiest(self, interval: Interval, choices: _Choices) -> PhysReg | None:
        """To reuse a register at once would make the scheduler wait for its last reader or writer."""
        count = len(choices.scratch)
        best, most = -1, -1
        for step in range(count):
            at = (choices.turn + step) % count
            room = self.occupancy.room(interval, choices.scratch[at])
            if room > most:
                best, most = at, room
                if room >= _ELBOW_ROOM:
                    break
        if best < 0:
            return None
        choices.turn = best + 1
        return choices.scratch[best]

    def _callee_saved(self, interval: Interval, choices: _Choices) -> PhysReg | None:
        """One that is saved anyway, or another unless the value is a constant that is cheaper to make again."""
        free = [reg for reg in choices.callee_saved if self.occupancy.room(interval, reg) >= 0]
        for reg in free:
            if not units_of(reg) & ~self.used_units:
                return reg
        is_cheap = interval.cost <= _SAVE_AND_RESTORE and not interval.is_pinned
        return None if not free or (is_cheap and recipe_of(interval.reg, interval.naming)) else free[0]

    def _evict_for(self, interval: Interval, choices: _Choices) -> PhysReg | None:
        if interval.evictions >= _MOST_EVICTIONS and not interval.is_pinned:
            return None
        best: PhysReg | None = None
        victims: list[Interval] = []
        least = (True, float("inf"))
        for reg in choices.all:
            numbers = self.occupancy.rivals(interval, reg, len(self.intervals) if interval.is_pinned else _MOST_RIVALS)
            rivals = [self.intervals[number] for number in numbers or ()]
            if rivals and all(_outranks(interval, rival) for rival in rivals):
                price = (any(rival.is_pinned for rival in rivals), sum([rival.weight for rival in rivals]))
                if price < least:
                    best, victims, least = reg, rivals, price
        interval.evictions += 1
        for victim in victims:
            self.occupancy.release(victim)
            self._enqueue(victim)
        return best


def _outranks(interval: Interval, rival: Interval) -> bool:
    """The order has no cycles, so evictions end. Among pinned intervals, the one with more choices moves."""
    if rival.is_pinned:
        return interval.is_pinned and interval.allowed.bit_count() < rival.allowed.bit_count()
    return interval.is_pinned or interval.weight > rival.weight
