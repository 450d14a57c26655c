"""The least distances between the instructions of a region, which is straight code that ends with nothing in flight.

A distance may be negative: a load can be issued before the last read of the register that it will overwrite.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ...describe.timing import Timings
from ...mir.bundles import has_delay_slots
from ...mir.instruction import Instr
from ...mir.memory import StackObject
from ...mir.opcode import LOADS, SIDE_EFFECTS, STORES
from ...mir.registers import DEAD, NO_REG, UNDEF, PhysReg, RegRef, register_in
from .choices import Choice


class Node:
    """`earlier` has the distance from each node that it depends on. It is `done` so many cycles after its issue."""

    __slots__ = ("choices", "chosen", "cycle", "depth", "done", "earlier", "position", "waiting")

    def __init__(self, position: int, choices: list[Choice]) -> None:
        self.position = position
        self.choices = choices
        self.chosen = choices[0]
        self.earlier: dict[Node, int] = {}
        self.waiting = 0
        self.depth = 0
        self.done = 1
        self.cycle = 0

    def follow(self, other: Node, distance: int) -> None:
        if other is not self:
            other.waiting += other not in self.earlier
            self.earlier[other] = max(distance, self.earlier.get(other, distance))


class _Use(NamedTuple):
    node: Node
    cycle: int
    bypass: str

    def is_bypassed_to(self, other: _Use) -> bool:
        return bool(self.bypass) and self.bypass == other.bypass


class _Register:
    """`unread` are the writes since `write` whose values nothing reads. They need no order among themselves."""

    __slots__ = ("reads", "unread", "write")

    def __init__(self) -> None:
        self.write: _Use | None = None
        self.reads: list[_Use] = []
        self.unread: list[_Use] = []

    def add_read(self, read: _Use) -> None:
        if write := self.write:
            read.node.follow(write.node, write.cycle - read.cycle + 1 - write.is_bypassed_to(read))
        self.reads.append(read)

    def add_write(self, write: _Use, is_read: bool) -> None:
        for read in self.reads:
            write.node.follow(read.node, read.cycle - write.cycle + write.is_bypassed_to(read))
        for earlier in filter(None, [self.write, *(self.unread if is_read else ())]):
            write.node.follow(earlier.node, earlier.cycle - write.cycle + 1)
        if is_read:
            self.write, self.reads, self.unread = write, [], []
        else:
            self.unread.append(write)


@cache
def _units(reg: PhysReg) -> list[PhysReg]:
    return [] if reg is NO_REG else reg.units()


def accesses(node: Node, writes: bool) -> list[tuple[PhysReg, int]]:
    """The units that it reads or writes, each with its operand's index."""
    instr, found = node.chosen.instr, []
    for index, operand in enumerate(instr.operands[: node.chosen.timed]):
        reg = register_in(operand)
        is_idle = not writes and isinstance(operand, RegRef) and operand.flags & UNDEF
        if isinstance(reg, PhysReg) and instr.writes(index) == writes and not is_idle:
            found += [(unit, index) for unit in _units(reg)]
    return found


def order_registers(nodes: list[Node]) -> None:
    reads, writes = ([accesses(node, kind) for node in nodes] for kind in (False, True))
    unread = _unread_writes(nodes, reads, writes)
    registers: defaultdict[PhysReg, _Register] = defaultdict(_Register)
    for position, node in enumerate(nodes):
        cycles, bypasses = node.chosen.timing.cycles, node.chosen.timing.bypasses
        for unit, index in reads[position]:
            registers[unit].add_read(_Use(node, cycles[index], bypasses[index]))
            node.done = max(node.done, cycles[index] - 1)
        for unit, index in writes[position]:
            registers[unit].add_write(_Use(node, cycles[index], bypasses[index]), (position, unit) not in unread)
            node.done = max(node.done, cycles[index])


def _unread_writes(
    nodes: list[Node], reads: list[list[tuple[PhysReg, int]]], writes: list[list[tuple[PhysReg, int]]]
) -> set[tuple[int, PhysReg]]:
    """Of flags, which many instructions set in passing. Other registers are seldom written in vain.

    Flags may be sticky, so an instruction that names one, as to clear it, keeps its place among those that set it.
    """
    found = set()
    is_read: dict[PhysReg, bool] = {}
    for position in reversed(range(len(nodes))):
        instr = nodes[position].chosen.instr
        for unit, index in writes[position]:
            operand = instr.operands[index]
            is_dead = isinstance(operand, RegRef) and operand.flags & DEAD
            if unit.is_reserved and index >= instr.explicit_count and not is_read.get(unit, not is_dead):
                found.add((position, unit))
            else:
                is_read[unit] = False
        is_read.update((unit, True) for unit, _ in reads[position])
    return found


class _Touch(NamedTuple):
    node: Node
    first: int
    last: int

    def follow(self, other: _Touch) -> None:
        both_act = self.node.chosen.instr.opcode.traits & other.node.chosen.instr.opcode.traits & SIDE_EFFECTS
        is_alike = both_act and not self.node.chosen.instr.opcode.has(LOADS | STORES) and self[1:] == other[1:]
        self.node.follow(other.node, 1 if is_alike else other.last - self.first + 1)


def order_memory(nodes: list[Node], timings: Timings) -> None:
    """Side effects keep their order too. Only a spill slot is told from other memory.

    The offsets in memory operands prove nothing, as Peano's selector swaps those of an access that it splits.
    """
    usual = timings.usual_memory_cycle
    stores: dict[StackObject | None, _Touch] = {}
    loads: defaultdict[StackObject | None, list[_Touch]] = defaultdict(list)
    for node in nodes:
        instr, cycles = node.chosen.instr, node.chosen.timing.memory or (usual,)
        if not instr.opcode.has(LOADS | STORES | SIDE_EFFECTS) or has_delay_slots(instr):
            continue
        touch, area = _Touch(node, min(cycles), max(cycles)), _spill_slot(instr)
        # The next region may start with an access.
        node.done = max(node.done, touch.last - usual + 1)
        if area in stores:
            touch.follow(stores[area])
        if instr.opcode.has(STORES | SIDE_EFFECTS) or any(access.is_ordered for access in instr.memory):
            for load in loads.pop(area, ()):
                touch.follow(load)
            stores[area] = touch
        else:
            loads[area].append(touch)


def _spill_slot(instr: Instr) -> StackObject | None:
    base = instr.memory[0].base if len(instr.memory) == 1 else None
    return base if isinstance(base, StackObject) and base.is_spill_slot else None
