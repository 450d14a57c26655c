"""Which physical registers are live into each block."""

from __future__ import annotations

from ...mir.function import Function
from ...mir.registers import PhysReg
from ..physical import live_in, read_units, units_of, written_units
from .pools import Pools


def live_in_units(function: Function) -> list[int]:
    """By the number of the block, from what the instructions read and write."""
    live: list[int] = []
    written: list[int] = []
    for block in function.blocks:
        reads = writes = 0
        instr = block.first
        while instr is not None:
            reads |= read_units(instr) & ~writes
            writes |= written_units(instr)
            instr = instr.next
        live.append(reads)
        written.append(writes)
    waiting = dict.fromkeys(function.blocks)
    while waiting:
        block, _ = waiting.popitem()
        for predecessor in block.predecessors:
            added = live[block.number] & ~written[predecessor.number] & ~live[predecessor.number]
            if added:
                live[predecessor.number] |= added
                waiting[predecessor] = None
    return live


def set_live_ins(function: Function, pools: Pools, entry_units: int) -> None:
    """The entry block keeps its list, which tells what the function is passed, and gains the rest of `entry_units`."""
    known: dict[int, list[PhysReg]] = {}
    for block, units in zip(function.blocks, live_in_units(function), strict=True):
        if block.number == 0:
            block.live_ins = block.live_ins + _covering(entry_units & ~live_in(block), pools)
        else:
            if units not in known:
                known[units] = _covering(units, pools)
            block.live_ins, block.lane_masks = list(known[units]), {}


def _covering(units: int, pools: Pools) -> list[PhysReg]:
    found = []
    for reg in pools.widest_first if units else ():
        if not units_of(reg) & ~units:
            found.append(reg)
            units &= ~units_of(reg)
    return sorted(found, key=lambda reg: reg.number)
