"""A function made ready to run: each instruction with its meaning, and with how to read and write its operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

import attrs

from ..calls.assignment import registers_of
from ..describe.target import Target
from ..generic.opcodes import G_PHI, PHI
from ..mir.block import Block
from ..mir.bundles import SCHEDULED, loop_end_of
from ..mir.data import CONSTRUCTORS, prioritized
from ..mir.function import Function, Module
from ..mir.instruction import Instr
from ..mir.memory import StackObject
from ..mir.opcode import CALLS, GENERIC, INTRINSIC, META, VARIADIC
from ..mir.operands import FloatConst, Imm, IntConst, Operand, Symbol, TableRef, Verbatim
from ..mir.registers import NO_REG, UNDEF, PhysReg, Reg, RegMask, RegRef, SubRegIndex, register_in
from ..mir.types import NO_TYPE
from .access import WORD, Access
from .frames import has_frame
from .interface import globals_of, interface_of, is_tail_call, preserved_by_convention, returned_registers
from .layout import Layout
from .meanings import DOCUMENTED, Meaning, Unsupported, semantics_of
from .pools import pooled_constant
from .values import constant

if TYPE_CHECKING:
    from .timetable import Timetable


@attrs.define(eq=False)
class Operation:
    """An input is an `Access`, a stack object, or what the meaning is given as it is.

    `spoils` are the implicit results that are undefined unless the meaning writes them. `ends` are last used here.
    `preserved` is what a call's register mask says.
    """

    instr: Instr
    meaning: Meaning
    inputs: list[object]
    results: list[Access]
    implicit_inputs: list[Access]
    implicit_results: list[Access]
    spoils: list[Access] = attrs.Factory(list)
    ends: list[Reg] = attrs.Factory(list)
    preserved: frozenset[PhysReg] | None = None
    moves_stack: bool = False


@attrs.define(eq=False)
class Run:
    """A block's operations. `phis` has, for each predecessor, each result with its input. `rank` is its turn to run."""

    block: Block
    rank: int
    phis: dict[Block, list[tuple[Access, Access]]] = attrs.Factory(dict)
    operations: list[Operation] = attrs.Factory(list)
    caveats: dict[str, None] = attrs.Factory(dict)


class Linker:
    """Prepares functions on first use. `find` gives the module's function of a name, if it has one.

    Of the globals of one name in `modules`, the last counts.
    """

    def __init__(
        self,
        modules: Sequence[Module],
        target: Target,
        find: Callable[[str], Function | None],
        is_whole_program: bool = False,
    ) -> None:
        self.semantics = semantics_of(target)
        self.globals = {name: each for module in modules for name, each in globals_of(module, target).items()}
        self.is_whole_program = is_whole_program
        self.layout = Layout(self.globals, is_whole_program)
        self.units = cache(target.registers.units)
        self._find = find
        self._programs: dict[str, Program | None] = {}

    def callee(self, name: str) -> Program | None:
        if name not in self._programs:
            function = self._find(name)
            self._programs[name] = Program(function, self) if function else None
        return self._programs[name]

    def constructors(self) -> list[Program]:
        """Those that initialize the module's variables, in order."""
        rows = prioritized(self.globals[CONSTRUCTORS]) if CONSTRUCTORS in self.globals else []
        return [program for _, name, _ in rows if (program := self.callee(name))]

    def results_of(self, function: Function) -> list[PhysReg]:
        """The registers that it returns. A tail call does not name them, so the IR or else the callee must."""
        target, seen = self.semantics.target, {function.name}
        while (found := returned_registers(function, target)) is None:
            if (declared := interface_of(function, target).results) is not None:
                return registers_of(declared)
            jumps = [instr.operands[0] for instr in function.instructions() if is_tail_call(instr)]
            names = [each.name for each in jumps if isinstance(each, Symbol) and each.name not in seen]
            callee = next(filter(None, map(self.callee, names)), None)
            if callee is None:
                return []
            function = callee.function
            seen.add(function.name)
        return found

    def offset_of(self, index: SubRegIndex, reg: Reg) -> int:
        """One index can serve registers in which its part lies at different offsets."""
        members = [reg] if isinstance(reg, PhysReg) else reg.regclass.members if reg.regclass else []
        whole = next((member for member in members if index in member.parts), None)
        return index.offset if whole is None else dict(self.units(whole))[self.units(whole.parts[index])[0][0]]


class Program:
    """`units` are the physical registers that its operands read or write.

    `restores` are those that it must leave as it found them.
    """

    def __init__(self, function: Function, linker: Linker) -> None:
        self.function = function
        self.linker = linker
        self.code = linker.layout.of_code(function)
        self.units: dict[PhysReg, None] = {}
        self.widest = WORD
        self.calls = 0
        self.is_scheduled = SCHEDULED in function.properties
        self.has_frame = has_frame(function)
        self.restores: list[PhysReg] = []
        self._stack_pointer = linker.semantics.target.registers.physical[linker.semantics.stack_pointer]
        self._loop_ends = {_label(end.operands[0]): block for block in function.blocks if (end := loop_end_of(block))}
        self._temporaries = _temporaries(function)
        ranks = {block: rank for rank, block in enumerate(reversed(function.post_order()))}
        self.runs = [self._run(block, ranks.get(block, len(ranks) + block.number)) for block in function.blocks]

    @cached_property
    def results(self) -> list[PhysReg]:
        return self.linker.results_of(self.function)

    @cached_property
    def timetable(self) -> Timetable:
        from .timetable import Timetable

        return Timetable(self)

    def compiled_from(self, source: Function) -> None:
        """Takes from the source what its own code may not say. A register that the source names is its to change."""
        self.results = self.linker.results_of(source)
        if self.has_frame and not has_frame(source):
            named = [reg for instr in source.instructions() for reg in map(register_in, instr.operands)]
            own = [reg for reg in named if isinstance(reg, PhysReg)] + self.results + source.blocks[0].live_ins
            preserved = preserved_by_convention(self.linker.semantics.target, but_for=own)
            self.restores = [
                self._stack_pointer,
                *(unit for unit in self.units if unit in preserved and not unit.is_reserved),
            ]

    def end_of(self, block: Block) -> int:
        """The address of its last bundle."""
        return self.code + len(self.function.blocks) + block.number

    def _run(self, block: Block, rank: int) -> Run:
        run = Run(block, rank)
        last_uses: dict[Reg, Operation] = {}
        for instr in block.instructions():
            if instr.opcode is G_PHI or instr.opcode is PHI:
                for index in range(1, len(instr.operands), 2):
                    source = instr.operands[index + 1]
                    assert isinstance(source, Block)
                    run.phis.setdefault(source, []).append((self._access(instr, 0), self._access(instr, index)))
            elif not instr.opcode.has(META):
                operation = self._operation(instr)
                run.operations.append(operation)
                if operation.meaning.basis != DOCUMENTED:
                    run.caveats[f"{instr.operation.name} is {operation.meaning.basis}"] = None
                for reg in map(register_in, instr.operands):
                    if reg in self._temporaries:
                        last_uses[reg] = operation
        for reg, operation in last_uses.items():
            operation.ends.append(reg)
        return run

    def _operation(self, instr: Instr) -> Operation:
        opcode = instr.operation
        meaning = self.linker.semantics.find(opcode)
        if meaning is None:
            raise Unsupported(f"{opcode.name} has no meaning")
        self.calls += opcode.has(CALLS)
        end = instr.explicit_count
        mask = next((each for each in instr.operands if isinstance(each, RegMask)), None)
        if (mask or opcode.has(INTRINSIC | CALLS)) and not opcode.has(VARIADIC):
            end = min(end, instr.first_input + len(opcode.inputs))
        inputs = [self._input(instr, index) for index in range(instr.first_input, end)]
        results = [self._access(instr, index) for index in range(instr.result_count)]
        operation = Operation(instr, meaning, inputs, results, [], [], preserved=mask.preserved if mask else None)
        operation.moves_stack = self._stack_pointer in (*opcode.implicit_defs, *(each.reg for each in results))
        for index in range(end, len(instr.operands)):
            if register_in(instr.operands[index]) is not None:
                implicit = operation.implicit_results if instr.writes(index) else operation.implicit_inputs
                implicit.append(self._access(instr, index))
        if not opcode.has(CALLS):
            operation.spoils = [access for access in operation.implicit_results if access.reg in opcode.implicit_defs]
        return operation

    def _input(self, instr: Instr, index: int) -> object:
        operand = instr.operands[index]
        if isinstance(operand, (Reg, RegRef)):
            return self._access(instr, index)
        if isinstance(operand, Imm):
            if not instr.opcode.has(GENERIC):
                return constant(operand.value, WORD)
            return constant(operand.value, operand.bits) if isinstance(operand, IntConst) else operand.value
        if isinstance(operand, (FloatConst, StackObject)):
            return operand
        address = self._address(operand)
        return operand if address is None else constant(address, WORD)

    def _address(self, operand: Operand) -> int | None:
        if isinstance(operand, Block):
            return self.code + operand.number
        if isinstance(operand, (Symbol, Verbatim)) and (ended := self._loop_ends.get(_label(operand))):
            return self.end_of(ended)
        if isinstance(operand, Symbol):
            return self.linker.layout.of_symbol(operand.name) + operand.offset
        if isinstance(operand, TableRef) and operand.table == "jump-table":
            return self.linker.layout.of_jump_table(self.function, operand.index) + operand.offset
        if isinstance(operand, TableRef):
            return self.linker.layout.of_constant(pooled_constant(self.function, operand.index)) + operand.offset
        return None

    def _access(self, instr: Instr, index: int) -> Access:
        operand, access = instr.operands[index], Access(instr.reg(index))
        reg = access.reg
        access.is_temporary = reg in self._temporaries
        access.is_undefined = reg is NO_REG
        if isinstance(reg, PhysReg):
            self.units.update(dict.fromkeys(unit for unit, _ in self.linker.units(reg)))
        if isinstance(operand, RegRef):
            access.is_undefined |= operand.flags & UNDEF != 0
            if operand.sub is not None:
                access.part = (self.linker.offset_of(operand.sub, reg), operand.sub.bits)
                access.bits = operand.sub.bits
        slot = instr.slot(index) if index < instr.explicit_count else None
        if reg.type is not NO_TYPE and instr.opcode.has(GENERIC):
            # Peano's tests call intrinsics with other lanes than they declare.
            seen = slot.type if slot is not None and slot.type.bits == reg.type.bits else reg.type
            access.bits, access.lane_bits = seen.bits, seen.lane_bits
        elif slot is not None and slot.regclass is not None and not instr.writes(index):
            access.bits = slot.regclass.bits
        if access.bits <= WORD and not access.lane_bits:
            access.lane_bits = access.bits
        self.widest = max(self.widest, access.bits)
        return access


def _label(operand: Operand) -> object:
    return operand.text if isinstance(operand, Verbatim) else operand.name if isinstance(operand, Symbol) else operand


def _temporaries(function: Function) -> set[Reg]:
    """The virtual registers that one block defines before it reads them, and that no other block or PHI names."""
    homes: dict[Reg, Block | None] = {}
    for block in function.blocks:
        for instr in block.instructions():
            is_phi = instr.opcode is G_PHI or instr.opcode is PHI
            for index in reversed(range(len(instr.operands))):
                operand = instr.operands[index]
                reg = register_in(operand)
                if reg is not None and reg.is_virtual:
                    defines = index < instr.result_count and not (isinstance(operand, RegRef) and operand.sub)
                    if homes.setdefault(reg, block if defines else None) is not block or is_phi:
                        homes[reg] = None
    return {reg for reg, home in homes.items() if home is not None}
