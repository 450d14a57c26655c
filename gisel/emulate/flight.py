"""One instruction of scheduled code, from its issue until all its work is done."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING

import numpy as np

from ..mir.opcode import Opcode
from ..mir.registers import PhysReg, Reg
from .access import Access
from .arrays import Array
from .machine import Ending, Machine
from .plans import EVALUATE, FETCH, REHEARSE, Plan, Port
from .step import ALWAYS, Exit, Step
from .values import Value, choose, undefined, zeros

if TYPE_CHECKING:
    from .sites import Site

_has_effects: dict[Opcode, bool] = {}


class Flight(Step):
    """`cycle` is the one that it is in, from 1. `lead` counts the bytes that must yet pass before a loop may end."""

    def __init__(self, machine: Machine, plan: Plan, samples: Array) -> None:
        self.machine = machine
        self.plan = plan
        self.operation = plan.operation
        self.samples = samples
        self.cycle = 0
        self.lead = 0
        self.exit: Exit | None = None
        self._evaluation = EVALUATE
        self._inputs = list(plan.operation.inputs)
        self._implicit: dict[Reg, Value] = {}
        self._outputs: dict[Reg, Value] = {}
        self._loaded: list[Value] = []
        self._stores: list[tuple[Value, Value, Array]] = []
        self._moments: Array | None = None

    def part(self, kept: Array) -> Flight:
        """The same, in those of its samples that `kept` marks."""

        def rows(value: Value) -> Value:
            return value.rows(kept)

        def truths(when: Array) -> Array:
            return when if len(when) == 1 else when[kept]

        part, exit = copy(self), self.exit
        part.samples = self.samples[kept]
        part._inputs = [rows(each) if isinstance(each, Value) else each for each in self._inputs]
        part._implicit = {reg: rows(value) for reg, value in self._implicit.items()}
        part._outputs = {reg: rows(value) for reg, value in self._outputs.items()}
        part._loaded = [rows(value) for value in self._loaded]
        part._stores = [(rows(address), rows(value), truths(when)) for address, value, when in self._stores]
        part._moments = None if self._moments is None else self._moments[kept]
        part.exit = exit and Exit(exit.address and rows(exit.address), truths(exit.when), exit.is_call)
        return part

    # The work of a cycle

    def capture(self, port: Port, others: Sequence[Flight]) -> None:
        access = port.access
        value = undefined(access.whole_bits) if access.is_undefined else self.machine.read(port.reg, self.samples)
        for other in others if port.bypass else ():
            for write in other.plan.forwards:
                if write.cycle == other.cycle and write.bypass == port.bypass and write.reg in other._outputs:
                    value = self._forwarded(port.reg, value, other, write.reg)
        if port.position is None:
            self._implicit[port.reg] = value
        else:
            self._inputs[port.position] = self.seen_as(access, value)

    def _forwarded(self, reg: PhysReg, value: Value, writer: Flight, written: PhysReg) -> Value:
        units, offsets = self.machine.linker.units(reg), dict(self.machine.linker.units(written))
        for unit, offset in units:
            if unit in offsets:
                new = writer._outputs[written].slice(offsets[unit], unit.bits)
                if writer.samples is not self.samples:
                    rows = np.minimum(np.searchsorted(writer.samples, self.samples), len(writer.samples) - 1)
                    is_shared = writer.samples[rows] == self.samples
                    new = choose(is_shared[:, None], new.rows(rows), value.slice(offset, unit.bits))
                value = value.with_part(offset, new)
        return value

    def reserve_effects(self) -> None:
        """The world outside sees effects in the order of issue, also where their operands are read later.

        So whether an effect happens may depend only on what is read in the first cycle.
        """
        opcode = self.instr.opcode
        if _has_effects.get(opcode, True):
            _has_effects[opcode] = False
            self._moments = self.machine.effect_counts[self.samples]
            self._evaluate(REHEARSE, counts_effects=True)

    def work(self, evaluation: int) -> None:
        counts = self.machine.effect_counts
        if evaluation != EVALUATE or self._moments is None:
            self._evaluate(evaluation)
            return
        present, counts[self.samples] = counts[self.samples], self._moments
        self._evaluate(evaluation)
        counts[self.samples] = present

    def _evaluate(self, evaluation: int, counts_effects: bool = False) -> None:
        """In a rehearsal, an input that is yet to be read is what its register holds for now."""
        self._evaluation, self._counts_effects, self._replayed = evaluation, counts_effects, 0
        inputs = self._inputs
        if evaluation != EVALUATE:
            inputs = [self.get(each) if type(each) is Access else each for each in inputs]
        results = self.evaluate(inputs)
        for access, value in zip(self.operation.results, results, strict=True):
            self.put(access, value)
        if evaluation == EVALUATE and self.machine.trace is not None:
            self.machine.trace(self.instr, self.samples, results)

    def commit_stores(self) -> None:
        for address, value, when in self._stores:
            super().store(address, value, when)

    def land(self, port: Port) -> None:
        machine = self.machine
        machine.write(port.reg, self.samples, self._outputs.get(port.reg) or self._garbage(port.reg))
        if port.position is not None and machine.tracks_undefined and not machine.depth:
            machine.observe(port.reg, self.samples)
        if self.operation.moves_stack and port.reg.name == machine.semantics.stack_pointer:
            self._implicit.pop(port.reg, None)
            self.require_stack_room()

    def _garbage(self, reg: PhysReg) -> Value:
        return self.machine.settled(undefined(reg.bits), self.samples)

    # What its meaning asks

    def get(self, access: Access) -> Value:
        assert isinstance(access.reg, PhysReg)
        return self.seen_as(access, self.machine.read(access.reg, self.samples))

    def read(self, name: str) -> Value:
        value = self._implicit.get(self.register(name))
        return super().read(name) if value is None else value.as_scalar() if value.bits <= 64 else value

    def put(self, access: Access, value: Value) -> None:
        if value.bits != access.bits:
            value = value.resized(access.bits)
        self._outputs[access.reg] = self.machine.settled(value, self.samples)

    def load(self, address: Value, size: int, when: Array = ALWAYS) -> Value:
        self._replayed += 1
        if self._replayed <= len(self._loaded):
            return self._loaded[self._replayed - 1]
        if self._evaluation == REHEARSE:
            return zeros(8 * size).as_lanes(8)
        loaded = super().load(address, size, when)
        if self._evaluation == FETCH:
            self._loaded.append(loaded)
        return loaded

    def store(self, address: Value, value: Value, when: Array = ALWAYS) -> None:
        if self._evaluation == EVALUATE:
            self._stores.append((address, value, when))

    def fault(self, when: Array, reason: str, ending: Ending = Ending.UNDEFINED) -> None:
        if self._evaluation == EVALUATE:
            super().fault(when, reason, ending)

    def effect(
        self, name: str, *values: Value, when: Array = ALWAYS, yields_memory: bool = False, site: Site | None = None
    ) -> None:
        if self._evaluation == EVALUATE:
            super().effect(name, *values, when=when, yields_memory=yields_memory)
        elif self._counts_effects:
            _has_effects[self.instr.opcode] = True
            self.machine.effect_counts[self.samples[self.by_sample(when)]] += 1

    def depart(self, exit: Exit) -> None:
        if exit.is_call:
            self.link()
        elif exit.address is None:
            exit = Exit(self.read(self.machine.semantics.link_register), ALWAYS, False)
        self.exit = exit
