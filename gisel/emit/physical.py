"""Which physical registers an instruction reads and writes, and which are live.

A set of registers is an integer with a bit for each unit, which is a register without parts.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from ..mir.block import Block
from ..mir.instruction import Instr
from ..mir.opcode import META
from ..mir.registers import NO_REG, UNDEF, PhysReg, RegMask, RegRef, register_in


@cache
def units_of(reg: PhysReg) -> int:
    return 0 if reg is NO_REG else sum({1 << unit.number for unit in reg.units()})


def units_of_all(registers: Iterable[PhysReg]) -> int:
    units = 0
    for reg in registers:
        units |= units_of(reg)
    return units


@cache
def clobbered_by(mask: RegMask) -> int:
    """It has endless bits, and those of reserved registers too."""
    return ~sum([1 << reg.number for reg in mask.preserved if not reg.parts])


def read_units(instr: Instr) -> int:
    units = 0
    for index, operand in enumerate(() if instr.opcode.traits & META else instr.operands):
        reg = register_in(operand)
        if isinstance(reg, PhysReg) and not instr.writes(index):
            units |= 0 if isinstance(operand, RegRef) and operand.flags & UNDEF else units_of(reg)
    return units


def written_units(instr: Instr) -> int:
    units = 0
    for index, operand in enumerate(instr.operands):
        reg = register_in(operand)
        if isinstance(operand, RegMask):
            units |= clobbered_by(operand)
        elif isinstance(reg, PhysReg) and instr.writes(index):
            units |= units_of(reg)
    return units


def live_in(block: Block) -> int:
    """Reserved registers are not listed, and count as live everywhere."""
    return units_of_all(block.live_ins)


def live_out(block: Block) -> int:
    units = 0
    for successor in block.successors:
        units |= live_in(successor)
    return units


def live_before(instr: Instr, live_after: int) -> int:
    return live_after & ~written_units(instr) | read_units(instr)
