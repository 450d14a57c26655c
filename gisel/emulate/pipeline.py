"""The instructions that are in flight in some samples. Each knows its own samples, so that groups can join."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..describe.timing import timings_of
from .arrays import Array
from .flight import Flight
from .machine import Ending, Machine, Stop
from .plans import CYCLE_BITS, Plan, Stage, conflict

_IDLE = Stage()
_ANY_DISTANCE = 1 << 20


class Pipeline:
    """`flights` has the earliest first. `departures` are the jumps whose delay slots have just ended."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.flights: list[Flight] = []
        self.departures: list[Flight] = []

    def taken(self, samples: Array) -> Pipeline:
        """Removes what is in flight in these samples, and gives it."""
        taken, left = Pipeline(self._machine), []
        if len(samples) == self._machine.count:
            taken.flights, self.flights = self.flights, []
        if not self.flights:
            return taken
        is_taken = np.zeros(self._machine.count, bool)
        is_taken[samples] = True
        for flight in self.flights:
            kept = is_taken[flight.samples]
            count = np.count_nonzero(kept)
            if count:
                taken.flights.append(flight if count == len(kept) else flight.part(kept))
            if count < len(kept):
                left.append(flight.part(~kept) if count else flight)
        self.flights = left
        return taken

    def join(self, other: Pipeline) -> None:
        """The two have no sample in common, so the order between their flights does not matter."""
        self.flights += other.flights

    def issue(self, plan: Plan, samples: Array) -> None:
        flight = Flight(self._machine, plan, samples)
        for other in self.flights:
            distance, earlier = other.cycle, other.plan
            if earlier.wanted >> distance * CYCLE_BITS & plan.wanted and (reason := conflict(earlier, plan, distance)):
                self.stop(np.intersect1d(samples, other.samples), flight, reason)
        if plan.sets_loop:
            flight.lead = timings_of(self._machine.semantics.target).loop_setup_bytes
        self.flights.append(flight)

    def advance(self, size: int) -> None:
        """Runs a cycle, in which a bundle of `size` bytes was issued. All reads come before all writes."""
        flights, busy, is_one_done = self.flights, [], False
        for flight in flights:
            plan = flight.plan
            flight.cycle = cycle = flight.cycle + 1
            flight.lead -= size
            is_one_done |= cycle >= plan.length
            if cycle <= plan.length and (stage := plan.stages[cycle]) is not None:
                busy.append((flight, stage))
            elif cycle == 1:
                busy.append((flight, _IDLE))
        for flight, stage in busy:
            for port in stage.reads:
                flight.capture(port, flights)
            if flight.cycle == 1 and flight.plan.evaluated > 1:
                flight.reserve_effects()
            if stage.evaluation:
                flight.work(stage.evaluation)
        for flight, stage in busy:
            if stage.stores:
                flight.commit_stores()
            for port in stage.writes:
                flight.land(port)
            if stage.departs:
                self.departures.append(flight)
        if is_one_done:
            self.flights = [flight for flight in flights if flight.cycle < flight.plan.length or flight.lead > 0]

    def drain(self, boundary: str) -> None:
        """Before code that is not run by cycle, which may use any register at once, and memory soon."""
        if not self.flights:
            return
        timings = timings_of(self._machine.semantics.target)
        for flight in self.flights:
            for late in _too_late(flight, timings.usual_memory_cycle):
                self.stop(flight.samples, flight, f"still has to {late} when the {boundary} takes effect")
        self.finish()

    def finish(self) -> None:
        while self.flights:
            self.advance(_ANY_DISTANCE)

    def require_loop_set_up(self, samples: Array) -> None:
        for flight in self.flights:
            if flight.lead > 0:
                limit = timings_of(self._machine.semantics.target).loop_setup_bytes
                reason = f"sets up a hardware loop {limit - flight.lead} bytes before its end, not at least {limit}"
                self.stop(np.intersect1d(samples, flight.samples), flight, reason)

    def stop(self, samples: Array, flight: Flight, reason: str) -> None:
        self._machine.stop(samples, Stop(Ending.UNDEFINED, reason, flight.instr))


def _too_late(flight: Flight, memory_cycle: int) -> Iterator[str]:
    """Flags and modes are left out: the convention passes nothing in them."""
    plan, now = flight.plan, flight.cycle
    for action, ports, last in (("write", plan.writes, now), ("read", plan.reads, now + 1)):
        for port in ports:
            if port.cycle > last and not (port.position is None and port.reg.is_reserved):
                yield f"{action} {port.reg!r}"
    if max(plan.memory, default=0) - now >= memory_cycle:
        yield "access memory"
