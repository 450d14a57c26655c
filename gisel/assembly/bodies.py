"""Builds the blocks of a function that was read from assembly."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..describe.target import Target
from ..describe.timing import timings_of
from ..errors import Error
from ..mir.block import Block
from ..mir.builder import Inserter
from ..mir.bundles import BUNDLE, SCHEDULED, has_delay_slots
from ..mir.function import Function, Module
from ..mir.instruction import Instr
from ..mir.opcode import BARRIER, BRANCH, CALLS
from ..mir.operands import Operand, Symbol, TableRef
from ..mir.registers import PhysReg, register_in
from .listing import MAX_CODE_PADDING, Label, Placed
from .objects import Routine


class Body:
    """`tables` has the labels in each jump table, and `homes` the function of each label that is within one.

    A block starts at a label, and after the delay slots of a jump or return.
    """

    def __init__(
        self,
        module: Module,
        routine: Routine,
        target: Target,
        tables: Mapping[str, Sequence[str]],
        homes: Mapping[str, str],
        renamed: Mapping[str, str],
    ) -> None:
        entry, *labels = routine.labels
        self.function = Function(module, renamed.get(entry.name, entry.name), entry.line)
        self.function.alignment = target.function_alignment
        self.function.properties.update((SCHEDULED, "noPhis", "noVRegs"))
        self._timings = timings_of(target)
        self._tables, self._homes, self._renamed = tables, homes, renamed
        self._blocks: dict[str, Block] = {}
        self._table_indices: dict[str, int] = {}
        self._jumps: dict[Block, Instr] = {}
        self._lay_out(routine.code, labels)
        for instr in self.function.instructions():
            for index, operand in enumerate(instr.operands):
                if isinstance(operand, Symbol):
                    instr.set_operand(index, self._resolved(operand, instr))
        self._connect()

    def _lay_out(self, code: Sequence[Placed], labels: Sequence[Label]) -> None:
        inserter, waiting = Inserter(self.function), list(reversed(labels))
        block: Block | None = self.function.new_block()
        jump, slots_left = None, 0
        for placed in code:
            while waiting and waiting[-1].offset <= placed.offset:
                label = waiting.pop()
                # Debug information puts labels in delay slots. They do no harm until something leads to them.
                if not slots_left:
                    block = block if block is not None and block.first is None else self.function.new_block()
                    self._name(block, label)
            if not placed.bundle.instructions:
                raise self._error(f"the padding is longer than the limit of {MAX_CODE_PADDING} bytes", placed.line)
            block = block or self.function.new_block()
            inserter.at(block, None)
            jumps = [instr for instr in _insert(inserter, placed) if has_delay_slots(instr)]
            if jumps and (slots_left or len(jumps) > 1):
                raise self._error("a jump, call or return cannot be in the delay slots of another", placed.line)
            if jumps:
                jump, slots_left = jumps[0], self._timings.delay_slots + 1
            slots_left = max(slots_left - 1, 0)
            if jump is not None and not slots_left:
                if not jump.opcode.has(CALLS):
                    self._jumps[block], block = jump, None
                jump = None
        if jump is not None:
            raise self._error(f"the function ends within these {self._timings.delay_slots} delay slots", jump.line)
        self._last_labels = {label.name: label for label in waiting}

    def _name(self, block: Block, label: Label) -> None:
        self._blocks[label.name] = block
        block.name, block.line = block.name or label.name, block.line or label.line

    def _block(self, name: str, instr: Instr) -> Block:
        if name in self._last_labels and name not in self._blocks:
            self._name(self.function.new_block(), self._last_labels[name])
        if name not in self._blocks:
            is_own = self._renamed.get(self._homes[name], self._homes[name]) == self.function.name
            place = "in a delay slot" if is_own else f"within the function '{self._homes[name]}'"
            raise self._error(f"'{name}' is {place}, where this cannot lead", instr.line)
        return self._blocks[name]

    def _resolved(self, symbol: Symbol, instr: Instr) -> Operand:
        name = symbol.name
        if name in self._tables:
            if name not in self._table_indices:
                self._table_indices[name] = len(self._table_indices)
                self.function.jump_tables.append([self._block(each, instr) for each in self._tables[name]])
            return TableRef("jump-table", self._table_indices[name], symbol.offset)
        if name not in self._homes:
            return Symbol(self._renamed.get(name, name), offset=symbol.offset)
        if symbol.offset:
            raise self._error("an offset from a label in the code is not supported", instr.line)
        return self._block(name, instr)

    def _connect(self) -> None:
        """Where several jumps go by registers, the text does not tell which leads where."""
        blocks = self.function.blocks
        taken: dict[PhysReg | None, set[Block]] = {None: {each for row in self.function.jump_tables for each in row}}
        for instr in self.function.instructions():
            for operand in () if has_delay_slots(instr) else instr.operands:
                if isinstance(operand, Block):
                    written = [register_in(each) for index, each in enumerate(instr.operands) if instr.writes(index)]
                    bound = next((reg for reg in self._timings.loop_registers if reg in written), None)
                    taken.setdefault(bound, set()).add(operand)
        starts, ends = (taken.get(reg, set()) for reg in self._timings.loop_registers[:2])
        indirect = [jump for jump in self._jumps.values() if _is_indirect(jump)]
        start = None
        for block in blocks:
            jump = self._jumps.get(block)
            start = block if block in starts else start
            successors = [each for each in jump.operands if isinstance(each, Block)] if jump else []
            successors += [start] if start is not None and block in ends else []
            successors += [each for each in blocks if each in taken[None]] if indirect == [jump] else []
            if not (jump and jump.opcode.has(BARRIER)):
                successors += blocks[block.number + 1 : block.number + 2]
            for successor in dict.fromkeys(successors):
                block.add_successor(successor)

    def _error(self, message: str, line: int) -> Error:
        return Error(message, self.function.module.source, line)


def _insert(inserter: Inserter, placed: Placed) -> list[Instr]:
    inserter.line, inserted = placed.line, []
    is_shared = len(placed.bundle.instructions) > 1
    if is_shared:
        inserter.insert(BUNDLE, [], [])
    for opcode, operands, _ in placed.bundle.instructions:
        inserted.append(inserter.insert(opcode, operands[: len(opcode.results)], operands[len(opcode.results) :]))
        inserted[-1].in_bundle = is_shared
    return inserted


def _is_indirect(jump: Instr) -> bool:
    return jump.opcode.has(BRANCH) and all(register_in(each) for each in jump.operands)
