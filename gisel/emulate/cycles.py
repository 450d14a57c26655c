"""Runs a scheduled function a bundle at a time. See docs/cycles.md."""

from __future__ import annotations

import numpy as np

from ..mir.opcode import RETURNS
from .activation import STRAY_JUMP, Activation
from .arrays import Array
from .flight import Flight
from .interface import is_tail_call
from .machine import RETURN
from .memory import MemoryFull
from .pipeline import Pipeline
from .step import ALWAYS
from .timetable import Bundle
from .values import Value, computed


class ByCycle(Activation):
    """Samples that branch apart wait at their bundles, each group with its pipeline."""

    def run(self) -> None:
        self._table = self.program.timetable
        self._waiting: dict[int, tuple[list[Array], Pipeline]] = {}
        self._pipeline = self.execution.between_functions
        self._wait_at(0, self.samples)
        bundles = self._table.bundles
        while self._waiting:
            position = min(self._waiting, key=lambda waiting: bundles[waiting].rank)
            groups, self._pipeline = self._waiting.pop(position)
            self._gather(groups)
            if len(self.samples):
                try:
                    self._run_from(position)
                except MemoryFull:
                    self._run_out_of_memory()

    def _run_from(self, start: int) -> None:
        """Up to a label, or to where any sample's next bundle is not the following one."""
        machine, pipeline, samples, bundles = self.machine, self._pipeline, self.samples, self._table.bundles
        for run in bundles[start].labels:
            machine.reached.add(run.block)
            machine.caveats.update(run.caveats)
        position, looping, is_sized = start, None, self._table.is_sized
        while True:
            bundle = bundles[position]
            self.operation = bundle.operation
            if bundle.fault:
                self.fault(ALWAYS, bundle.fault)
            if bundle.loop_ends:
                looping = self._count_down(bundle)
            for plan in bundle.plans:
                pipeline.issue(plan, samples)
            pipeline.advance(bundle.size if is_sized else self._table.widest)
            position += 1
            if pipeline.departures or looping is not None or position == len(bundles) or bundles[position].labels:
                break
        machine.cycles[samples] += position - start
        self._go_on(bundle, position, looping)

    def _count_down(self, bundle: Bundle) -> tuple[Array, Value] | None:
        """If a loop ends here in any sample: the samples that go round again, and their loop's start."""
        start, end, count = (self.read(reg.name) for reg in self._table.timings.loop_registers)
        is_end = np.logical_or.reduce([end.data == address for address in bundle.loop_ends])
        if not is_end.any():
            return None
        self._pipeline.require_loop_set_up(self.samples[self.by_sample(is_end)])
        lowered = computed(count.numbers() - is_end, count.bits, count)
        self.require_defined(lowered, "ends a hardware loop whose count is undefined")
        self.write(self._table.timings.loop_registers[2].name, lowered)
        again = self.by_sample(is_end & (lowered.data != 0))
        return self.samples[again], start.rows(again)

    def _go_on(self, bundle: Bundle, following: int, looping: tuple[Array, Value] | None) -> None:
        departures, self._pipeline.departures = self._pipeline.departures, []
        if not departures and looping is None:
            self._wait_at(following, self.samples)
            return
        everyone, stays = self.samples, np.ones(self.machine.count, bool)
        for flight in departures:
            self._depart(flight, bundle, following)
            stays[self._departing(flight)] = False
        if looping is not None:
            self.operation, (self.samples, start) = bundle.operation, looping
            self.fault(~stays[self.samples, None], "ends a hardware loop in the last delay slot of a jump")
            self._jump_within(start, bundle)
            stays[looping[0]] = False
        self._wait_at(following, everyone[stays[everyone]])

    @staticmethod
    def _departing(flight: Flight) -> Array:
        assert flight.exit is not None
        return flight.samples if flight.exit.when is ALWAYS else flight.samples[flight.by_sample(flight.exit.when)]

    def _depart(self, flight: Flight, bundle: Bundle, following: int) -> None:
        exit = flight.exit
        assert exit is not None and exit.address is not None
        going = flight.by_sample(exit.when) & (self.machine.stopped[flight.samples] == 0)
        self.operation, self.samples, address = flight.operation, flight.samples[going], exit.address.rows(going)
        if not len(self.samples):
            return
        if exit.is_call:
            self._hand_over()
            self._call(address, is_tail=False)
            self._pipeline.join(self.execution.between_functions.taken(self.samples))
            self._wait_at(following, self.samples)
        elif flight.instr.opcode.has(RETURNS):
            self.require_link(address)
            self._hand_over()
            if not self.machine.depth:
                self._return(self.carrying_data(self.operation.implicit_inputs) or self.expected())
        elif is_tail_call(flight.instr):
            self._tail_call(address)
        else:
            self._jump_within(address, bundle)

    def _jump_within(self, address: Value, bundle: Bundle) -> None:
        everyone, addresses, bundles = self.samples, address.data[:, 0], self._table.bundles
        targets = set(addresses.tolist()) if len(everyone) else set()
        for target in sorted(targets & self._table.positions.keys()):
            self.samples = everyone if len(targets) == 1 else everyone[addresses == target]
            position = self._table.positions[target]
            if position < len(bundles) and bundles[position].rank <= bundle.rank:
                self._count_step()
            self._wait_at(position, self.samples)
        if outside := targets - self._table.positions.keys():
            strays = np.broadcast_to(np.isin(addresses, list(outside)), everyone.shape)
            self._jump_outside(everyone[strays], address.rows(strays))

    def _jump_outside(self, strays: Array, address: Value) -> None:
        """Assembly does not tell a tail call from a jump astray, but the source's run does."""
        for effect, samples in self.machine.next_in_source(strays):
            self.samples, own = samples, address.rows(np.searchsorted(strays, samples))
            if not self.program.has_frame or (effect is not None and effect.name == STRAY_JUMP):
                self._stray(own, ALWAYS)
            else:
                self._tail_call(own)

    def _tail_call(self, address: Value) -> None:
        self._hand_over()
        self._call(address, is_tail=True)
        if not self.machine.depth:
            self._return(self.expected())

    def _hand_over(self) -> None:
        self.execution.between_functions.join(self._pipeline.taken(self.samples))

    def _wait_at(self, position: int, samples: Array) -> None:
        if not len(samples):
            return
        taken = self._pipeline.taken(samples)
        if position == len(self._table.bundles):
            # As in unscheduled code, running off the end is a return of nothing.
            taken.finish()
            if not self.machine.depth:
                self.machine.record(RETURN, None, samples, [])
        elif position in self._waiting:
            self._waiting[position][0].append(samples)
            self._waiting[position][1].join(taken)
        else:
            self._waiting[position] = ([samples], taken)
