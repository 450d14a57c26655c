"""What a function takes and gives, and what its module's IR says of its globals."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import attrs

from ..calls.assignment import Assignment, Passed, registers_of
from ..calls.convention import CannotPass, Convention
from ..describe.target import Target
from ..errors import Error
from ..generic.opcodes import G_ZEXT
from ..mir.data import Global
from ..mir.function import Function, Module
from ..mir.instruction import Instr
from ..mir.opcode import BARRIER, CALLS, RETURNS
from ..mir.operands import Symbol
from ..mir.registers import NO_REG, PhysReg, Reg, RegMask, register_in
from ..mir.types import scalar
from .meanings import semantics_of

if TYPE_CHECKING:
    from ..translate.types import IRType


@attrs.frozen
class Port:
    """A parameter. `kind` is that of its IR type, the name of its float, or "register" where no IR says more.

    `members` has the places of each, with its offset among the `bits` that the parameter has in memory.
    """

    name: str
    kind: str
    bits: int
    members: list[tuple[int, Passed]]


@attrs.frozen
class Interface:
    """`results` is None where only the returns say what they are. One that is too large lies at `result_address`."""

    parameters: list[Port]
    results: list[Passed] | None = None
    result_address: Passed | None = None
    result_type: IRType | None = None


def globals_of(module: Module, target: Target) -> dict[str, Global]:
    """Most MIR files have no variables, and are spared the reading of their IR."""
    if module.globals or not re.search(r"(?m)^\s*@", module.ir):
        return module.globals
    from ..translate.data import read_embedded

    return read_embedded(module, target)[1]


def interface_of(function: Function, target: Target) -> Interface:
    """The IR's word counts only if the code agrees with it: MIR tests often embed a mere stub."""
    live_ins, returned = _read_first(function), returned_registers(function, target)
    is_allocated = "noVRegs" in function.properties
    if is_allocated:  # A prologue reads the registers that it saves.
        preserved = preserved_by_convention(target, but_for=())
        live_ins = [reg for reg in live_ins if any(unit not in preserved for unit, _ in target.registers.units(reg))]
    declared = _declared(function, target) if function.module.ir else None
    if declared is not None:
        members = [passed for port in declared.parameters for _, passed in port.members]
        taken = registers_of(members + ([declared.result_address] if declared.result_address else []))
        # Allocation drops the arguments that nothing reads, and may list two registers as their pair.
        agrees = bool(taken or not live_ins) if is_allocated else set(taken) == set(live_ins)
        if agrees and returned in (None, registers_of(declared.results or [])):
            return declared
    return Interface([_register_port(reg) for reg in live_ins])


def returned_registers(function: Function, target: Target) -> list[PhysReg] | None:
    """Those of its first return. None if it leaves only by tail calls, or never."""
    semantics = semantics_of(target)
    for instr in function.instructions():
        if instr.opcode.has(RETURNS) and not instr.opcode.has(CALLS):
            named = [reg for reg in map(register_in, instr.operands) if isinstance(reg, PhysReg)]
            return [reg for reg in named if reg.name not in (semantics.link_register, semantics.stack_pointer)]
    return None


def preserved_by_convention(target: Target, but_for: Iterable[PhysReg]) -> frozenset[PhysReg]:
    """A register that carries an argument or a result is not preserved."""
    mask = target.registers.masks[target.table("calls", Convention).preserved]
    return mask.preserved - {unit for reg in but_for for unit, _ in target.registers.units(reg)}


def is_tail_call(instr: Instr) -> bool:
    """In scheduled code it is a plain jump, to a symbol or with a call's register mask."""
    if instr.opcode.has(CALLS):
        return instr.opcode.has(RETURNS)
    return instr.opcode.has(BARRIER) and any(isinstance(each, (Symbol, RegMask)) for each in instr.operands)


def _declared(function: Function, target: Target) -> Interface | None:
    from ..translate.data import read_embedded
    from ..translate.prototypes import Prototype, stand_in

    try:
        definition = read_embedded(function.module, target)[0].definition(function.name)
    except Error:
        return None
    if definition is None or definition.kind != "define":
        return None
    values = [stand_in(value.type, attributes) for value, attributes in definition.parameters]
    try:
        prototype = Prototype.of(target, definition)
        assigned = Assignment(target, prototype.result, [prototype.hidden, *values] if prototype.hidden else values)
    except CannotPass:
        return None
    if any(passed.by_reference for passed in assigned.arguments):
        return None
    members = iter(assigned.arguments)
    result_address = next(members) if prototype.hidden else None
    ports = []
    for value, _ in definition.parameters:
        type = value.type
        placed = [(8 * offset, next(members)) for offset, _ in type.leaves]
        kind, bits = (
            type.name if type.kind == "float" else type.kind,
            8 * type.size if type.is_aggregate else type.low.bits,
        )
        ports.append(Port(f"%{value.name}", kind, bits, placed))
    return Interface(ports, assigned.results, result_address, definition.type)


def _register_port(reg: PhysReg) -> Port:
    type = scalar(reg.bits)
    return Port(repr(reg), "register", reg.bits, [(0, Passed(Reg(-1, type), G_ZEXT, type, [reg]))])


def _read_first(function: Function) -> list[PhysReg]:
    """The entry block's live-ins. Where it lists none, the registers that it reads before it writes them."""
    entry = function.blocks[0]
    found = dict.fromkeys(entry.live_ins)
    written: set[PhysReg] = set()
    for instr in () if found else entry.instructions():
        for index in reversed(range(len(instr.operands))):
            if isinstance(reg := register_in(instr.operands[index]), PhysReg):
                if instr.writes(index):
                    written.add(reg)
                elif reg not in written:
                    found[reg] = None
    return [reg for reg in found if not reg.is_reserved and reg is not NO_REG]
