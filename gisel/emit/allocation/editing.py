"""Small edits that all of allocation's passes make."""

from __future__ import annotations

from ...generic.opcodes import COPY, IMPLICIT_DEF
from ...mir.builder import Inserter
from ...mir.function import Function
from ...mir.instruction import Instr
from ...mir.operands import Operand
from ...mir.registers import DEAD, DEF, KILLED, NO_REG, UNDEF, Reg, RegClass, RegRef, SubRegIndex, index_in, register_in
from ...mir.types import NO_TYPE


def leave_ssa(function: Function) -> None:
    """A register with a type may have only one definition."""
    function.properties.discard("isSSA")
    for reg in function.regs:
        if reg.regclass is not None:
            reg.type = NO_TYPE


def new_register(function: Function, regclass: RegClass | None) -> Reg:
    reg = function.new_reg(NO_TYPE)
    reg.regclass = regclass
    return reg


def reading(reg: Reg, index: SubRegIndex | None) -> Operand:
    return reg if index is None else RegRef(reg, 0, index)


def writing(reg: Reg, index: SubRegIndex | None) -> Operand:
    return reg if index is None else RegRef(reg, DEF, index)


def insert_copy(inserter: Inserter, to: Operand, source: Operand) -> Instr:
    return inserter.insert(COPY, [to], [source])


def rename(instr: Instr, position: int, reg: Reg, index: SubRegIndex | None) -> None:
    """Drops the flags that tell of the old register's life."""
    old = instr.operands[position]
    is_written = instr.writes(position)
    flags, tied_to = (old.flags, old.tied_to) if isinstance(old, RegRef) else (0, -1)
    flags &= ~(DEAD | KILLED | (UNDEF if is_written else 0))
    if index is None and tied_to < 0 and flags == (flags & DEF if position < instr.result_count else 0):
        instr.set_operand(position, reg)
    else:
        instr.set_operand(position, RegRef(reg, flags | (DEF if is_written else 0), index, tied_to))


def forget(debug: Instr, position: int) -> None:
    """Says that the debugger cannot have this value."""
    rename(debug, position, NO_REG, None)


def erase_definition(definition: Instr) -> None:
    """Of a register that only debug information still names."""
    reg = definition.reg(0)
    definition.erase()
    reg.replace_uses_with(NO_REG)


def undefined_registers(function: Function) -> set[Reg]:
    """Those that nothing but IMPLICIT_DEF writes."""
    found: set[Reg] = set()
    computed: set[Reg] = set()
    for instr in function.instructions():
        for position in range(instr.result_count):
            (found if instr.opcode is IMPLICIT_DEF else computed).add(instr.reg(position))
    return {reg for reg in found - computed if reg.is_virtual}


def is_undefined(operand: Operand, undefined: set[Reg]) -> bool:
    if isinstance(operand, RegRef):
        return operand.flags & UNDEF != 0 or operand.reg in undefined
    return operand in undefined


def source_in(instr: Instr, position: int) -> Operand:
    """The operand without its flags, for a new instruction to read."""
    return reading(instr.reg(position), index_in(instr.operands[position]))


def positions_of(reg: Reg, instr: Instr) -> list[int]:
    return [position for position, operand in enumerate(instr.operands) if register_in(operand) is reg]
