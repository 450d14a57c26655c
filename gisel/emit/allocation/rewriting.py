"""Puts the allocator's choices into the code: physical registers, and loads and stores for homes on the stack."""

from __future__ import annotations

from heapq import heappop, heappush
from typing import TYPE_CHECKING

from ...generic.opcodes import COPY
from ...mir.builder import Inserter
from ...mir.function import Function
from ...mir.instruction import Instr
from ...mir.memory import StackObject
from ...mir.opcode import META
from ...mir.registers import PhysReg, Reg, index_in, register_in
from ..frames.spills import spills_of
from .editing import forget, rename
from .intervals import Interval, Shelter
from .pools import Pool, part_of

if TYPE_CHECKING:
    from ...describe.target import Target


def rewrite(function: Function, intervals: dict[int, Interval], target: Target) -> None:
    slots = _slots(function, intervals, target)
    inserter = Inserter(function)
    for instr in function.instructions():
        for position, operand in enumerate(instr.operands):
            reg = register_in(operand)
            if reg is None or not reg.is_virtual:
                continue
            interval = intervals.get(reg.number)
            assigned = None if interval is None else interval.assigned
            if instr.opcode.traits & META and (
                interval is None or not assigned or not interval.live_lanes(instr.order)
            ):
                forget(instr, position)
            elif assigned is not None:
                rename(instr, position, part_of(assigned, index_in(operand)), None)
        if instr.opcode is not COPY:
            continue
        to, source = instr.reg(0), instr.reg(1)
        if to.is_virtual != source.is_virtual:
            inserter.before(instr)
            if isinstance(to, PhysReg):
                spills_of(target).load(inserter, to, slots[source])
            else:
                spills_of(target).store(inserter, source, slots[to])
        if to.is_virtual or source.is_virtual or _is_idle(instr):
            instr.erase()
    function.regs = []
    function.live_ins = [(reg, None) for reg, _ in function.live_ins]
    function.properties.add("noVRegs")


def _is_idle(copy: Instr) -> bool:
    return copy.reg(0) is copy.reg(1) and len(copy.operands) == 2


def _slots(function: Function, intervals: dict[int, Interval], target: Target) -> dict[Reg, StackObject]:
    """Values of one pool share a slot if one is last needed before the other is first stored."""
    sheltered = {each.reg: each.shelter for each in intervals.values() if each.is_spilled and each.shelter is not None}
    slots: dict[Shelter, StackObject] = {}
    taken: dict[Pool, list[tuple[int, int, StackObject]]] = {}
    for shelter in sorted(dict.fromkeys(sheltered.values()), key=lambda each: each.start):
        heap = taken.setdefault(shelter.pool, [])
        if heap and heap[0][0] < shelter.start:
            slot = heappop(heap)[2]
        else:
            slot = spills_of(target).new_slot(function, shelter.pool.regclass)
        slots[shelter] = slot
        heappush(heap, (shelter.end, slot.index, slot))
    return {reg: slots[shelter] for reg, shelter in sheltered.items()}
