"""What an instruction of scheduled code does in each cycle after its issue.

A meaning gives all results from all inputs at once, but an instruction may write a pointer before it has read a buffer
or memory. So the meaning is evaluated when the last input is there, and rehearsed before that for each early result.
"""

from __future__ import annotations

import attrs

from ..describe.timing import Timing, Timings
from ..mir.bundles import has_delay_slots
from ..mir.opcode import LOADS, STORES
from ..mir.registers import PhysReg, register_in
from .access import Access
from .program import Operation

REHEARSE, FETCH, EVALUATE = range(1, 4)
"""Only the last has effects and faults. The one before it reads memory, and the last is given what that read."""

DELAY_SLOTS = "the delay slots"
"""A unit that every jump holds until it takes effect."""


@attrs.frozen
class Port:
    """A register that is read or written. `position` is among the inputs or the results, and None if it is implicit."""

    access: Access
    reg: PhysReg
    position: int | None
    cycle: int
    bypass: str


@attrs.define
class Stage:
    """One cycle's work, in this order."""

    reads: list[Port] = attrs.Factory(list)
    evaluation: int = 0
    stores: bool = False
    writes: list[Port] = attrs.Factory(list)
    departs: bool = False


class Plan:
    """`stages` is by cycle, and has None where there is nothing to do. It is in flight for `length` cycles.

    `holds` and `avoids` list units with their cycles, as a timing does. They include the registers that it writes.
    """

    def __init__(self, operation: Operation, timing: Timing, timings: Timings) -> None:
        self.operation = operation
        self.memory = timing.memory
        self.reads, self.writes = _ports(operation, timing)
        self.forwards = [port for port in self.writes if port.bypass]
        self.sets_loop = any(port.reg in timings.loop_registers for port in self.writes)
        self.holds: list[tuple[str | PhysReg, int]] = list(timing.holds)
        self.avoids: list[tuple[str | PhysReg, int]] = list(timing.avoids)
        for port in self.writes:
            # Flags gather what all their writers report, so only an explicit write must be alone in its cycle.
            uses = self.avoids if port.position is None and port.reg.is_reserved else self.holds
            uses += [(unit, port.cycle) for unit in port.reg.units()]
        opcode, stages = operation.instr.opcode, dict[int, Stage]()
        # What stores without loading needs nothing from memory, and can wait for its cycle with the bytes ready.
        has_effect_in_memory = timing.memory and not (opcode.has(STORES) and not opcode.has(LOADS))
        fetch = min(timing.memory) if has_effect_in_memory else 0
        self.evaluated = max([1, fetch, *(port.cycle for port in self.reads)])

        def stage(cycle: int) -> Stage:
            return stages.setdefault(cycle, Stage())

        for port in self.reads:
            stage(port.cycle).reads.append(port)
        for port in self.writes:
            stage(port.cycle).writes.append(port)
            if port.cycle < self.evaluated:
                stage(
                    max(each for each in (1, fetch, *(read.cycle for read in self.reads)) if each <= port.cycle)
                ).evaluation = REHEARSE
        if fetch and not opcode.has(STORES):
            stage(fetch).evaluation = FETCH
        stage(self.evaluated).evaluation = EVALUATE
        if opcode.has(STORES):
            stage(max([self.evaluated, *timing.memory])).stores = True
        if has_delay_slots(operation.instr):
            stage(1 + timings.delay_slots).departs = True
            self.holds += [(DELAY_SLOTS, cycle) for cycle in range(1, 2 + timings.delay_slots)]
        self.length = max([*stages, *timing.memory, *(cycle for _, cycle in self.holds + self.avoids)])
        self.stages = [stages.get(cycle) for cycle in range(self.length + 1)]
        self.held, self.wanted = _as_bits(self.holds), _as_bits(self.holds + self.avoids)


def _ports(operation: Operation, timing: Timing) -> tuple[list[Port], list[Port]]:
    """Of the implicit operands only the opcode's own count: the others are a call's values, or notes on liveness."""
    instr, opcode = operation.instr, operation.instr.opcode
    reads, writes = [], []

    def port(access: Access, position: int | None, index: int) -> Port:
        assert isinstance(access.reg, PhysReg)
        return Port(access, access.reg, position, timing.cycles[index], timing.bypasses[index])

    for position, access in enumerate(operation.results):
        writes.append(port(access, position, position))
    for position, each in enumerate(operation.inputs):
        if isinstance(each, Access):
            reads.append(port(each, position, instr.first_input + position))
    implicit = {
        (register_in(instr.operands[index]), instr.writes(index)): index
        for index in range(instr.first_input + len(operation.inputs), len(instr.operands))
    }
    for ports, own, is_write in ((reads, opcode.implicit_uses, False), (writes, opcode.implicit_defs, True)):
        for reg in own:
            index = implicit.get((reg, is_write))
            ports.append(Port(Access(reg), reg, None, 1, "") if index is None else port(Access(reg), None, index))
    return reads, writes


CYCLE_BITS = 1024
"""As an integer, a set of uses has this many bits for each cycle: one for each unit."""
_numbers: dict[str, int] = {}


def _as_bits(uses: list[tuple[str | PhysReg, int]]) -> int:
    """Units may share a bit, as `conflict` has the last word."""
    names = [(unit if isinstance(unit, str) else repr(unit), cycle) for unit, cycle in uses]
    return sum(
        {1 << cycle * CYCLE_BITS + _numbers.setdefault(name, len(_numbers)) % CYCLE_BITS for name, cycle in names}
    )


def conflict(earlier: Plan, later: Plan, distance: int) -> str:
    """Why `later` cannot be issued `distance` cycles after `earlier`, or nothing."""
    held, avoided = ({(unit, cycle - distance) for unit, cycle in uses} for uses in (earlier.holds, earlier.avoids))
    shared = [use for use in later.holds if use in held or use in avoided] + [
        use for use in later.avoids if use in held
    ]
    if not shared:
        return ""
    other = earlier.operation.instr.opcode.name
    other += f", issued {distance} cycle{'s' * (distance > 1)} earlier" if distance else " in its own bundle"
    if any(unit is DELAY_SLOTS for unit, _ in shared):
        return f"is in a delay slot of {other}"
    unit = next((unit for unit, _ in shared if isinstance(unit, PhysReg)), shared[0][0])
    use = f"writes {unit!r}" if isinstance(unit, PhysReg) else f"needs the unit '{unit}'"
    return f"{use} in the same cycle as {other}"
