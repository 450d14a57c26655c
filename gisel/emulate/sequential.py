"""Runs a function an instruction at a time. Samples that branch apart wait at their blocks, and join there."""

from __future__ import annotations

import numpy as np

from ..mir.memory import StackObject, aligned
from ..mir.opcode import CALLS, RETURNS
from ..mir.registers import PhysReg, Reg
from .access import WORD, Access
from .activation import Activation
from .arrays import Array
from .frames import is_dynamic
from .layout import STACK_OBJECTS
from .machine import RETURN
from .memory import MemoryFull
from .program import Operation, Run
from .step import ALWAYS, Exit
from .values import Value, computed, constant, undefined

_STACK_ALIGNMENT = 64
"""A multiple of any target's."""


class Sequential(Activation):
    def run(self) -> None:
        machine = self.machine
        self._waiting: dict[Run, list[Array]] = {self.program.runs[0]: [self.samples]}
        self._exit: Exit | None = None
        self._written: list[Reg] = []
        self._objects: dict[StackObject, Value] = {}
        self._entry_stack: Value | None = None
        free_stack = machine.free_stack
        self.settle("call")
        if not self.program.has_frame:
            self._place_objects()
        while self._waiting:
            run = min(self._waiting, key=lambda waiting: waiting.rank)
            self._gather(self._waiting.pop(run))
            if len(self.samples):
                machine.reached.add(run.block)
                machine.caveats.update(run.caveats)
                try:
                    self._run_block(run)
                except MemoryFull:
                    self._run_out_of_memory()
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
                machine.homes[each] = range(address, start)
            self._objects[each] = constant(address, WORD)
        if start > stop:
            raise function.error(f"the stack objects pass the emulator's limit of {len(STACK_OBJECTS) // 1024} KiB")
        machine.free_stack = range(start, stop)
        is_placed = machine.placement is not None and not machine.depth
        # Fixed objects beyond the stack pointer hold saved registers, which a call's arguments must not overwrite.
        below = 0 if machine.semantics.stack_grows_up else -min([0, *(each.offset for each in function.fixed_stack)])
        moves_stack = is_placed or below > 0 or any(map(is_dynamic, function.stack))
        if function.fixed_stack or moves_stack:
            base = machine.read(self.register(machine.semantics.stack_pointer), np.arange(machine.count))
            self._objects.update({each: computed(base.numbers() + each.offset, WORD) for each in function.fixed_stack})
            self._entry_stack = base if moves_stack else None
            if below:
                lowered = computed(base.rows(self.samples).numbers() - aligned(below, _STACK_ALIGNMENT), base.bits)
                machine.write(self.register(machine.semantics.stack_pointer), self.samples, lowered)
        if is_placed:
            self._objects.update(machine.open_frame(function))

    def _run_block(self, run: Run) -> None:
        self._temporaries = {}
        for operation in run.operations:
            self.perform(operation)
            if self._exit is not None and not self._take_exit(run, self._exit):
                return
        runs = self.program.runs
        # Once blocks may have been reordered, running off the last one is no return.
        if run.block.number + 1 == len(runs) and (len(runs) == 1 or self.machine.placement is None):
            self._run_off()
        elif run.block.number + 1 < len(runs) and (run.block.successors or not run.operations):
            self._go(run, runs[run.block.number + 1])
        else:
            self.fault(ALWAYS, "is followed by nothing")

    def perform(self, operation: Operation) -> None:
        self.operation = operation
        self._written.clear()
        inputs = [self.get(each) if type(each) is Access else self._given(each) for each in operation.inputs]
        results = self.evaluate(inputs)
        for access, value in zip(operation.results, results, strict=True):
            self.put(access, value)
            if isinstance(access.reg, PhysReg) and not self.machine.depth:
                self.machine.observe(access.reg, self.samples)
        for access in operation.spoils:
            if access.reg not in self._written:
                self.put(access, undefined(access.bits))
        if operation.moves_stack and (self.program.has_frame or self.machine.placement is not None):
            self.require_stack_room()
        if self.machine.trace is not None:
            self.machine.trace(operation.instr, self.samples, results)
        if self._exit is None:
            for reg in operation.ends:
                self._temporaries.pop(reg, None)

    def write(self, name: str, value: Value, *, observed: bool = False) -> None:
        super().write(name, value, observed=observed)
        self._written.append(self.register(name))

    def _given(self, operand: object) -> object:
        return self.address_of(operand) if isinstance(operand, StackObject) else operand

    def address_of(self, stack_object: StackObject) -> Value:
        if stack_object not in self._objects:
            return super().address_of(stack_object)
        return self._objects[stack_object].rows(self.samples)

    def depart(self, exit: Exit) -> None:
        if not exit.is_call:
            self._exit = exit
            return
        assert exit.address is not None
        is_tail = self.instr.opcode.has(RETURNS)
        if is_tail:
            self._release_stack()
        elif self.program.has_frame:
            self.link()
        self._call(exit.address, is_tail)
        self.settle(RETURN)

    def _take_exit(self, run: Run, exit: Exit) -> bool:
        """Whether any sample stays in the block."""
        self._exit = None
        if exit.address is None:
            self._leave()
            return False
        everyone, taken = self.samples, self.by_sample(exit.when)
        numbers = exit.address.data[:, 0].astype(np.int64) - self.program.code
        strays = taken & ((numbers < 0) | (numbers >= len(self.program.runs)))
        if strays.any():
            self._stray(exit.address, strays[:, None])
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
            self._count_step()
        self._waiting.setdefault(target, []).append(self.samples)

    def _leave(self) -> None:
        is_tail_call = self.instr.opcode.has(CALLS)
        if not is_tail_call:
            self.require_link(self.machine.semantics.link_register)
        if self.machine.depth:
            self._release_stack()
        else:
            self._return(self.expected() if is_tail_call else self.carrying_data(self.operation.implicit_inputs))

    def _run_off(self) -> None:
        if self.machine.depth:
            self._release_stack()
        else:
            self.machine.record(RETURN, None, self.samples, [])

    def _release_stack(self) -> None:
        """Until a function has an epilogue, nothing else takes back what it has allocated."""
        if self._entry_stack is not None:
            pointer = self.register(self.machine.semantics.stack_pointer)
            self.machine.write(pointer, self.samples, self._entry_stack.rows(self.samples))
