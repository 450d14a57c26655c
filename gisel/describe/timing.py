"""The words that say when a machine instruction reads, writes and holds what, on a pipeline without interlocks.

Cycles count from 1, that of issue. What is written in cycle n can be read from cycle n + 1 on, or already in cycle n
where the write and the read name the same bypass.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from statistics import mode
from typing import TYPE_CHECKING

from ..mir.opcode import Opcode
from ..mir.registers import PhysReg, RegClass, register_in
from .rule import Rule, vocabulary

if TYPE_CHECKING:
    from ..mir.instruction import Instr
    from .target import Target

vocabulary(__file__)


def _pairs(text: str) -> list[tuple[str, str]]:
    return [(name, value) for name, _, value in (word.partition(":") for word in text.split())]


def _stages(text: str) -> dict[str, tuple[int, str]]:
    return {name.lower(): (int(at.partition("@")[0]), at.partition("@")[2]) for name, at in _pairs(text)}


def _uses(text: str) -> list[tuple[str, int]]:
    spans = [(unit, at.split("-")) for unit, at in _pairs(text)]
    return [(unit, cycle) for unit, ends in spans for cycle in range(int(ends[0]), int(ends[-1]) + 1)]


class Row(Rule):
    """Times the instructions whose names match the regular expression `names`.

    `writes` and `reads` list `name:cycle` or `name:cycle@bypass`, for declared operands and implicit registers. Any
    other takes cycle 1, and a name that an instruction lacks is passed over. `memory` has the cycles in which it
    touches memory. `holds` lists `unit:cycle` or `unit:first-last` for what no other instruction may hold or avoid
    then; `avoids` for what none may hold. `when` lists `operand:class`, with `|` between alternatives, that must all
    hold. `inferred` gives the evidence for figures that the target's sources do not state.
    """

    def __init__(
        self,
        names: str,
        writes: str = "",
        reads: str = "",
        *,
        memory: Sequence[int] = (),
        holds: str = "",
        avoids: str = "",
        when: str = "",
        inferred: str = "",
    ) -> None:
        super().__init__(f"timing of {names}")
        self.names = names
        self.writes = _stages(writes)
        self.reads = _stages(reads)
        self.memory = tuple(memory)
        self.holds = _uses(holds)
        self.avoids = _uses(avoids)
        self.when = _pairs(when)
        self.inferred = inferred


class timed(Row):
    """The first of these that fits an instruction counts."""


class also(Row):
    """Each of these that fits adds its units to those of the `timed` row, and overrides that row's cycles."""


class Timing:
    """One instruction's. `cycles` and `bypasses` have an entry for each of its operands."""

    __slots__ = ("avoids", "bypasses", "cycles", "holds", "inferred", "memory", "row")

    def __init__(self, instr: Instr, rows: Sequence[Row]) -> None:
        writes = {name: stage for row in rows for name, stage in row.writes.items()}
        reads = {name: stage for row in rows for name, stage in row.reads.items()}
        stages = [
            (writes if instr.writes(index) else reads).get(_name_of(instr, index), (1, ""))
            for index in range(len(instr.operands))
        ]
        self.row = rows[0]
        self.cycles = [cycle for cycle, _ in stages]
        self.bypasses = [bypass for _, bypass in stages]
        self.memory = next((row.memory for row in reversed(rows) if row.memory), ())
        self.holds = [use for row in rows for use in row.holds]
        self.avoids = [use for row in rows for use in row.avoids]
        self.inferred = next((row.inferred for row in rows if row.inferred), "")


def _name_of(instr: Instr, index: int) -> str:
    slot = instr.slot(index) if index < instr.explicit_count else None
    reg = register_in(instr.operands[index])
    return slot.name.lower() if slot else reg.name if reg else ""


class Timings:
    """What a target's `timing` module builds.

    A jump, call or return takes effect after `delay_slots` further bundles. The bundle that ends a hardware loop
    starts at least `loop_setup_bytes` after the start of each bundle that writes one of `loop_registers`: the
    loop's start, its end and its count.
    """

    def __init__(
        self, target: Target, rows: Iterable[Row], *, delay_slots: int, loop_registers: str, loop_setup_bytes: int
    ) -> None:
        self.rows = list(rows)
        self.delay_slots = delay_slots
        self.loop_registers = target.registers.listed(loop_registers)
        self.loop_setup_bytes = loop_setup_bytes
        self._registers = target.registers
        self._by_opcode: dict[Opcode, list[Row]] = {}
        self._known: dict[tuple[object, ...], Timing | None] = {}

    @cached_property
    def usual_memory_cycle(self) -> int:
        """That in which most rows first touch memory."""
        return mode([min(row.memory) for row in self.rows if row.memory] or [1])

    @cached_property
    def earliest_uses(self) -> dict[str, int]:
        """For each unit, the earliest cycle in which an instruction holds or avoids it."""
        return dict(sorted((use for row in self.rows for use in row.holds + row.avoids), reverse=True))

    def rows_of(self, opcode: Opcode) -> list[Row]:
        if opcode not in self._by_opcode:
            self._by_opcode[opcode] = [row for row in self.rows if re.fullmatch(row.names, opcode.own_name)]
        return self._by_opcode[opcode]

    def of(self, instr: Instr) -> Timing | None:
        """For an instruction with physical registers. None if no row times it, as for a pseudo."""
        key = (instr.opcode, *map(register_in, instr.operands))
        if key not in self._known:
            fitting = [row for row in self.rows_of(instr.opcode) if all(self._holds(instr, *each) for each in row.when)]
            base = next((row for row in fitting if isinstance(row, timed)), None)
            added = [row for row in fitting if isinstance(row, also)]
            self._known[key] = Timing(instr, [base, *added]) if base else None
        return self._known[key]

    def _holds(self, instr: Instr, operand: str, classes: str) -> bool:
        if not any(slot.name == operand for slot in (*instr.opcode.results, *instr.opcode.inputs)):
            return False
        reg = register_in(instr.operands[instr.index_of(operand)])
        return isinstance(reg, PhysReg) and any(self._class(name).contains(reg) for name in classes.split("|"))

    def _class(self, name: str) -> RegClass:
        found = self._registers.find_class(name.lower())
        if found is None:
            raise ValueError(f"a timing row names the unknown register class '{name}'")
        return found


def timings_of(target: Target) -> Timings:
    return target.table("timing", Timings)
