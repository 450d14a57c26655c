"""One call of a function: its registers, its calls, and what it owes its caller. Subclasses run the instructions."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..mir.registers import PhysReg, Reg
from .access import Access
from .arrays import Array
from .calls import Call
from .layout import return_address
from .machine import RETURN, Ending, Stop
from .memory import MAX_LINES
from .program import Program
from .step import ALWAYS, Step
from .values import Value, constant, undefined, with_rows, zeros

if TYPE_CHECKING:
    from .execution import Execution

STRAY_JUMP = "jump"


class Activation(Step):
    """A temporary has rows only for the samples now running; other values have all.

    `results` are the registers that its caller expects, and `link` is where it must return to, if that is known.
    `tail_calls` has the callees that take over from it.
    """

    def __init__(
        self,
        execution: Execution,
        program: Program,
        samples: Array,
        results: Sequence[Access] | None,
        link: Value | None,
    ) -> None:
        self.tail_calls: list[tuple[Program, Array]] = []
        self.execution = execution
        self.machine = machine = execution.machine
        self.program = program
        self.samples = samples
        self._results = results
        self._link = link
        self._values: dict[Reg, Value] = {}
        self._temporaries: dict[Reg, Value] = {}
        self._owed: dict[PhysReg, Value] = {}
        if program.has_frame and not machine.depth:
            self._link = self.read(machine.semantics.link_register)
            self._owed = {reg: machine.read(reg, samples).as_scalar() for reg in program.restores}

    @abstractmethod
    def run(self) -> None: ...

    # Registers

    def get(self, access: Access) -> Value:
        value = undefined(access.whole_bits) if access.is_undefined else self._whole(access)
        return self.seen_as(access, value)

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
        elif len(self.samples) == machine.count:
            self._values[reg] = value
        else:
            self._values[reg] = with_rows(
                self._values.get(reg) or zeros(value.bits), machine.count, self.samples, value
            )

    def _narrow(self, samples: Array, temporaries: dict[Reg, Value], kept: Array) -> None:
        if kept.all():
            self.samples, self._temporaries = samples, temporaries
        else:
            self.samples, self._temporaries = samples[kept], {reg: old.rows(kept) for reg, old in temporaries.items()}

    # Calls

    def carrying_data(self, accesses: list[Access]) -> list[Access]:
        semantics = self.machine.semantics
        plumbing = (self.register(semantics.link_register), self.register(semantics.stack_pointer))
        return [access for access in accesses if access.reg not in plumbing]

    def expected(self) -> Sequence[Access]:
        return [Access(reg) for reg in self.program.results] if self._results is None else self._results

    def _call(self, address: Value, is_tail: bool) -> None:
        self._count_step()
        names, everyone, temporaries = self.machine.linker.layout.names, self.samples, self._temporaries
        callees = np.array([number if number in names else 0 for number in address.data[:, 0].tolist()])
        for callee in sorted(set(callees.tolist())):
            calling = np.broadcast_to(callees == callee, everyone.shape)
            self._narrow(everyone, temporaries, calling)
            Call(self, is_tail).perform(names.get(callee) or address.rows(calling))
        self.samples, self._temporaries = everyone, temporaries

    def enter(self, callee: Program, results: Sequence[Access], is_tail: bool) -> None:
        """A chain of tail calls nests no deeper than its first link."""
        machine = self.machine
        if is_tail and machine.depth:
            self.tail_calls.append((callee, self.samples))
            return
        own_link = constant(return_address(machine.depth), machine.semantics.target.pointer_bits)
        link = self._link if is_tail else own_link if self.program.has_frame else None
        self.execution.call(self, callee, results, link)

    def settle(self, boundary: str) -> None:
        """Lets all that is in flight land, before code that is not run by cycle takes over."""
        self.execution.between_functions.taken(self.samples).drain(boundary)

    # Leaving

    def require_link(self, link: str | Value) -> None:
        """`link` is the register that says where the function's caller goes on, or what was read from it."""
        if self.program.has_frame and self._link is not None:
            address = self.read(link) if isinstance(link, str) else link
            self.fault(address.data != self._link.rows(self.samples).data, "does not return to the caller")

    def _return(self, results: Sequence[Access]) -> None:
        """From the first function."""
        self.settle(RETURN)
        for reg, value in self._owed.items():
            changed = self.read(reg.name).data != value.rows(self.samples).data
            self.fault(changed, f"leaves {reg!r} changed, which the function must preserve")
        self.machine.record(RETURN, self.instr if results else None, self.samples, [self.get(each) for each in results])

    def _stray(self, address: Value, when: Array) -> None:
        self.effect(STRAY_JUMP, address, when=when)
        self.fault(when, "jumps out of the function", Ending.HALTED)

    # Limits

    def _count_step(self) -> None:
        machine, samples = self.machine, self.samples
        machine.steps[samples] += 1
        late = samples[machine.steps[samples] > machine.max_steps]
        if len(late):
            reason = f"passes the limit of {machine.max_steps:,} steps (backward jumps and calls)"
            machine.stop(late, Stop(Ending.UNFINISHED, reason, self.instr))

    def _gather(self, groups: list[Array]) -> None:
        """Goes on with those of them that have not stopped."""
        samples = groups[0] if len(groups) == 1 else np.sort(np.concatenate(groups))
        self.samples = samples[self.machine.stopped[samples] == 0] if self.machine.stops else samples

    def _run_out_of_memory(self) -> None:
        self.fault(ALWAYS, f"touches more than {MAX_LINES // 2**14} MiB of memory", Ending.UNFINISHED)
