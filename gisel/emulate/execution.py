"""Runs a function. Samples that branch apart wait at their blocks, and the earliest block runs next."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..mir.memory import StackObject, aligned
from ..mir.opcode import CALLS, RETURNS
from ..mir.registers import PhysReg, Reg
from .arrays import Array
from .calls import carrying_data, passed, perform_call
from .layout import STACK_OBJECTS
from .machine import Ending, Machine, Stop
from .memory import MAX_LINES, MemoryFull
from .program import WORD, Access, Operation, Program, Run
from .step import ALWAYS, Step
from .values import Value, computed, constant, undefined, with_rows, zeros

MAX_CALL_DEPTH = 100
RETURN = "return"


def execute(machine: Machine, program: Program) -> None:
    with np.errstate(all="ignore"):
        Activation(machine, program, np.arange(machine.count)).run()


class Activation(Step):
    """One call of a function. A temporary has rows only for the samples now running; other values have all.

    `results` are the registers that its caller expects. `tail_calls` has the callees that take over from it.
    """

    def __init__(self, machine: Machine, program: Program, samples: Array, results: list[Access] | None = None) -> None:
        self.tail_calls: list[tuple[Program, Array]] = []
        self._results = results
        self._entry_stack: Value | None = None
        self.machine = machine
        self.program = program
        self.samples = samples
        self._values: dict[Reg, Value] = {}
        self._temporaries: dict[Reg, Value] = {}
        self._waiting: dict[Run, list[Array]] = {program.runs[0]: [samples]}
        self._exits: list[tuple[Value | None, Array]] = []
        self._written: list[Reg] = []
        self._objects: dict[StackObject, Value] = {}

    def run(self) -> None:
        machine = self.machine
        free_stack = machine.free_stack
        self._place_objects()
        while self._waiting:
            run = min(self._waiting, key=lambda waiting: waiting.rank)
            groups = self._waiting.pop(run)
            samples = groups[0] if len(groups) == 1 else np.sort(np.concatenate(groups))
            self.samples = samples[machine.stopped[samples] == 0] if machine.stops else samples
            if len(self.samples):
                machine.reached.add(run.block)
                machine.caveats.update(run.caveats)
                try:
                    self._run_block(run)
                except MemoryFull:
                    self.fault(ALWAYS, f"touches more than {MAX_LINES // 2**14} MiB of memory", Ending.UNFINISHED)
        machine.free_stack = free_stack

    def _place_objects(self) -> None:
        """They lie apart from the stack pointer and from those of callees, so that adding one moves nothing else."""
        machine, function = self.machine, self.program.function
        start, stop = machine.free_stack.start, machine.free_stack.stop
        for each in function.stack:
            if machine.depth:
                address = stop = (stop - each.size) // each.alignment * each.alignment
            else:
                address = aligned(start, each.alignment)
                start = address + each.size
            self._objects[each] = constant(address, WORD)
        if start > stop:
            raise function.error(f"the stack objects pass the emulator's limit of {len(STACK_OBJECTS) // 1024} KiB")
        machine.free_stack = range(start, stop)
        allocates = any(each.details.get("type") == "variable-sized" for each in function.stack)
        if function.fixed_stack or allocates:
            base = machine.read(self.register(machine.semantics.stack_pointer), np.arange(machine.count))
            self._objects.update({each: computed(base.numbers() + each.offset, WORD) for each in function.fixed_stack})
            self._entry_stack = base if allocates else None

    def _run_block(self, run: Run) -> None:
        self._temporaries = {}
        for operation in run.operations:
            self.perform(operation)
            if self._exits and not self._take_exits(run):
                return
        runs = self.program.runs
        if run.block.number + 1 == len(runs):
            self._return([])
        elif run.block.successors or not run.operations:
            self._go(run, runs[run.block.number + 1])
        else:
            self.fault(ALWAYS, "is followed by nothing")

    def perform(self, operation: Operation) -> None:
        self.operation = operation
        self._written.clear()
        inputs = [self.get(each) if type(each) is Access else self._given(each) for each in operation.inputs]
        produced = operation.meaning.behaviour(self, *inputs)
        results = () if produced is None else (produced,) if isinstance(produced, Value) else produced
        for access, value in zip(operation.results, results, strict=True):
            self.put(access, value)
            if isinstance(access.reg, PhysReg) and not self.machine.depth:
                self.machine.observe(access.reg, self.samples)
        for access in operation.spoils:
            if access.reg not in self._written:
                self.put(access, undefined(access.bits))
        if self.machine.trace is not None:
            self.machine.trace(operation.instr, self.samples, results)
        if not self._exits:
            for reg in operation.ends:
                self._temporaries.pop(reg, None)

    def _given(self, operand: object) -> object:
        return self.address_of(operand) if isinstance(operand, StackObject) else operand

    def address_of(self, stack_object: StackObject) -> Value:
        return self._objects[stack_object].rows(self.samples)

    def get(self, access: Access) -> Value:
        value = undefined(access.whole_bits) if access.is_undefined else self._whole(access)
        if access.part is not None:
            value = value.resized(access.whole_bits).slice(*access.part)
        if value.bits != access.bits:
            value = access.moved_out(value, access.bits)
        value = self.machine.settled(value, self.samples)
        return value.as_lanes(access.lane_bits) if access.lane_bits else value

    def _whole(self, access: Access) -> Value:
        reg = access.reg
        if access.is_temporary:
            return self._temporaries[reg]
        if isinstance(reg, PhysReg):
            return self.machine.read(reg, self.samples)
        value = self._values.get(reg) or undefined(access.whole_bits)
        return value if len(self.samples) == self.machine.count else value.rows(self.samples)

    def put(self, access: Access, value: Value) -> None:
        reg, machine = access.reg, self.machine
        if value.bits != access.bits:
            value = value.resized(access.bits)
        if access.part is not None:
            old = undefined(access.whole_bits) if access.is_undefined else self._whole(access)
            value = old.resized(access.whole_bits).with_part(access.part[0], value)
        value = machine.settled(value, self.samples)
        if access.is_temporary:
            self._temporaries[reg] = value
        elif isinstance(reg, PhysReg):
            machine.write(reg, self.samples, value)
            self._written.append(reg)
        elif len(self.samples) == machine.count:
            self._values[reg] = value
        else:
            self._values[reg] = with_rows(
                self._values.get(reg) or zeros(value.bits), machine.count, self.samples, value
            )

    def jump(self, address: Value, when: Array = ALWAYS) -> None:
        address = address.extended(self.machine.semantics.target.pointer_bits)
        self.require_defined(address, "jumps to an undefined address")
        self._exits.append((address, when))

    def leave(self) -> None:
        self._exits.append((None, ALWAYS))

    def call(self, address: Value) -> None:
        address = address.extended(self.machine.semantics.target.pointer_bits)
        self.require_defined(address, "calls an undefined address")
        self._count_step(self.samples)
        is_tail_call, names = self.instr.opcode.has(RETURNS), self.machine.linker.layout.names
        results = self._expected() if is_tail_call else carrying_data(self, self.operation.implicit_results)
        if is_tail_call:
            self._release_stack()
        everyone, temporaries = self.samples, self._temporaries
        callees = np.where(np.isin(address.data[:, 0], list(names)), address.data[:, 0], 0)
        for callee in np.unique(callees).tolist():
            calling = np.broadcast_to(callees == callee, everyone.shape)
            self._narrow(everyone, temporaries, calling)
            perform_call(self, self.program, names.get(callee) or address.rows(calling), results, self._enter)
        self.samples, self._temporaries = everyone, temporaries

    def _enter(self, callee: Program, results: list[Access]) -> None:
        """A chain of tail calls nests no deeper than its first link. Samples that jump to one function join there."""
        machine = self.machine
        if machine.depth and self.instr.opcode.has(RETURNS):
            self.tail_calls.append((callee, self.samples))
            return
        if machine.depth >= MAX_CALL_DEPTH:
            self.fault(ALWAYS, f"nests calls past the limit of {MAX_CALL_DEPTH}", Ending.UNFINISHED)
            return
        machine.depth += 1
        waiting = {callee: [self.samples]}
        while waiting:
            program = next(iter(waiting))
            activation = Activation(machine, program, np.sort(np.concatenate(waiting.pop(program))), results)
            activation.run()
            for successor, samples in activation.tail_calls:
                waiting.setdefault(successor, []).append(samples)
        machine.depth -= 1

    def _narrow(self, samples: Array, temporaries: dict[Reg, Value], kept: Array) -> None:
        if kept.all():
            self.samples, self._temporaries = samples, temporaries
        else:
            self.samples, self._temporaries = samples[kept], {reg: old.rows(kept) for reg, old in temporaries.items()}

    def _take_exits(self, run: Run) -> bool:
        """Whether any sample stays in the block."""
        address, when = self._exits.pop()
        if address is None:
            is_tail_call = self.instr.opcode.has(CALLS)
            self._return([self.get(each) for each in self._expected()] if is_tail_call else passed(self))
            return False
        everyone, taken = self.samples, self.by_sample(when)
        numbers = address.data[:, 0].astype(np.int64) - self.program.code
        strays = taken & ((numbers < 0) | (numbers >= len(self.program.runs)))
        if strays.any():
            self.effect("jump", address, when=strays[:, None])
            self.fault(strays[:, None], "jumps out of the function", Ending.HALTED)
        for number in numbers.tolist() if len(numbers) == 1 else np.unique(numbers[taken & ~strays]).tolist():
            self.samples = everyone[taken & ~strays & (numbers == number)]
            if len(self.samples):
                self._go(run, self.program.runs[number])
        if taken.all():
            return False
        self._narrow(everyone, self._temporaries, ~taken)
        return True

    def _go(self, source: Run, target: Run) -> None:
        moves = target.phis.get(source.block, ())
        for (result, origin), value in zip(moves, [self.get(origin) for _, origin in moves], strict=True):
            self.put(result, origin.moved_out(value, result.bits))
        if target.rank <= source.rank:
            self._count_step(self.samples)
        self._waiting.setdefault(target, []).append(self.samples)

    def _count_step(self, samples: Array) -> None:
        machine = self.machine
        machine.steps[samples] += 1
        late = samples[machine.steps[samples] > machine.max_steps]
        if len(late):
            reason = f"passes the limit of {machine.max_steps:,} steps (backward jumps and calls)"
            machine.stop(late, Stop(Ending.UNFINISHED, reason, self.instr))

    def _return(self, values: Sequence[Value]) -> None:
        if not self.machine.depth:
            self.machine.record(RETURN, self.instr if values else None, self.samples, values)
        else:
            self._release_stack()

    def _expected(self) -> list[Access]:
        return [Access(reg) for reg in self.program.results] if self._results is None else self._results

    def _release_stack(self) -> None:
        """Until a function has an epilogue, nothing else takes back what it has allocated."""
        if self._entry_stack is not None:
            pointer = self.register(self.machine.semantics.stack_pointer)
            self.machine.write(pointer, self.samples, self._entry_stack.rows(self.samples))
