"""A scheduled function made ready to run: its bundles in a row, as they lie in program memory."""

from __future__ import annotations

import attrs

from ..describe.syntax import Syntax, syntax_of
from ..describe.timing import Timings, timings_of
from ..mir.block import Block
from ..mir.bundles import bundles_of, has_delay_slots, loop_end_of
from ..mir.instruction import Instr
from ..mir.memory import StackObject
from ..mir.registers import NO_REG, register_in
from .meanings import Unsupported
from .plans import Plan
from .program import Operation, Program, Run


@attrs.define(eq=False)
class Bundle:
    """`plans` leaves out the no-operations. `size` is in bytes, and `fault` says why it cannot be encoded.

    `labels` are the blocks that start at it. `loop_ends` are those of its addresses at which a loop may end.
    """

    operation: Operation
    plans: list[Plan]
    size: int
    fault: str
    rank: tuple[int, int]
    labels: list[Run] = attrs.Factory(list)
    loop_ends: list[int] = attrs.Factory(list)


class Timetable:
    """`positions` has the place in `bundles` of each block's address.

    Until `is_sized`, formats are not settled, and each bundle may yet become the `widest`.
    """

    def __init__(self, program: Program) -> None:
        target = program.linker.semantics.target
        self.timings, self._syntax = timings_of(target), syntax_of(target)
        self.bundles: list[Bundle] = []
        self.positions: dict[int, int] = {}
        ends, labels = _possible_loop_ends(program, self.timings), []
        for run in program.runs:
            self.positions[program.code + run.block.number] = len(self.bundles)
            labels.append(run)
            operations = {operation.instr: operation for operation in run.operations}
            for instrs in bundles_of(run.block):
                bundle = self._bundle([operations[instr] for instr in instrs], run)
                bundle.labels, labels = labels, []
                bundle.loop_ends = [program.code + each.block.number for each in bundle.labels if each.block in ends]
                self.bundles.append(bundle)
            if loop_end_of(run.block) and self.bundles:
                self.bundles[-1].loop_ends.append(program.end_of(run.block))
        self.is_sized = all(bundle.size for bundle in self.bundles)
        self.widest = self._syntax.formats[-1].size

    def _bundle(self, operations: list[Operation], run: Run) -> Bundle:
        syntax, plans = self._syntax, []
        for operation in operations:
            instr = operation.instr
            timing = self.timings.of(instr)
            if timing is None or instr.opcode.own_name not in syntax.spellings:
                raise Unsupported(f"{instr.opcode.name} has no timing, so it cannot be in scheduled code")
            if any(
                isinstance(each, StackObject) or (register_in(each) or NO_REG).is_virtual for each in instr.operands
            ):
                raise Unsupported(f"{instr.opcode.name} is scheduled, but has a virtual register or a stack object")
            if timing.inferred:
                run.caveats[f"the timing of {instr.opcode.name} is inferred"] = None
            if instr.opcode.name not in syntax.no_operations:
                plans.append(Plan(operation, timing, self.timings))
        size, fault = _encoding([operation.instr for operation in operations], syntax)
        return Bundle(
            (plans[0].operation if plans else operations[0]), plans, size, fault, (run.rank, len(self.bundles))
        )


def _encoding(instrs: list[Instr], syntax: Syntax) -> tuple[int, str]:
    """The size is 0 for a bundle that still needs fillers."""
    slots = [syntax.spellings[instr.opcode.own_name].slot for instr in instrs]
    formats = syntax.formats_for(frozenset(slots)) if len(set(slots)) == len(slots) else []
    if not formats:
        return 0, f"is in a bundle with the slots {', '.join(slots)}, which no format has"
    return next((each.size for each in formats if len(each.slots) == len(slots)), 0), ""


def _possible_loop_ends(program: Program, timings: Timings) -> set[Block]:
    """The blocks whose addresses go into registers, other than straight into that for a loop's start."""
    found: set[Block] = set()
    for instr in program.function.instructions():
        if not has_delay_slots(instr) and timings.loop_registers[0] not in map(register_in, instr.operands):
            found.update(each for each in instr.operands if isinstance(each, Block))
    return found
