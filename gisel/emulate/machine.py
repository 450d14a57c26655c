"""The state of a batch of samples, and the record of what they did."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Protocol

import attrs
import numpy as np

from ..mir.block import Block
from ..mir.instruction import Instr
from ..mir.registers import PhysReg
from .arrays import Array
from .layout import STACK_OBJECTS
from .memory import Memory
from .noise import Garbage
from .program import Linker
from .values import Value, concat, with_rows


class World(Protocol):
    """What samples start with. It answers the same each time."""

    count: int
    seed: int

    def register(self, unit: PhysReg) -> Value:
        """Of a register without parts."""

    def lines(self, samples: Array, hashes: Array) -> Array:
        """A row of bytes for each line of memory."""


class Ending(Enum):
    UNDEFINED = auto()
    """The sample did something undefined, so all that it does may be anything."""
    UNFINISHED = auto()
    UNMODELLED = auto()
    """The emulator does not know what the hardware does with this sample."""
    HALTED = auto()
    SPARED = auto()


@attrs.frozen
class Stop:
    ending: Ending
    reason: str
    instr: Instr


@attrs.frozen(eq=False)
class Effect:
    """Something that others can see. `positions` counts, for each of `samples`, the effects before this one."""

    name: str
    instr: Instr | None
    samples: Array
    positions: Array
    values: Sequence[Value]


class Machine:
    """With `tracks_undefined`, values carry their undefined bits. Without it, garbage takes their place.

    With `shares_memory`, a lock or an unknown call rewrites memory. `stopped` is 0 for a sample that ran to its end,
    and otherwise its place in `stops`, from 1. `observed` marks the samples in which the code wrote a register on
    purpose. `caveats` are what the values rest on, beyond documented meanings. `free_stack` lies between the stack
    objects of the first function and those of its callees.
    """

    def __init__(
        self, linker: Linker, world: World, max_steps: int, *, tracks_undefined: bool, shares_memory: bool
    ) -> None:
        self.linker = linker
        self.semantics = linker.semantics
        self.world = world
        self.count = world.count
        self.max_steps = max_steps
        self.tracks_undefined = tracks_undefined
        self.shares_memory = shares_memory
        self.memory = Memory(self.count, self.semantics.target.pointer_bits, linker.layout, world.lines, shares_memory)
        self.garbage = Garbage(world.seed)
        self.trace: Callable[[Instr, Array, Sequence[Value]], None] | None = None
        self.depth = 0
        self.free_stack = STACK_OBJECTS
        self.steps = np.zeros(self.count, np.int64)
        self.stopped = np.zeros(self.count, np.int32)
        self.stops: list[Stop] = []
        self.effects: list[Effect] = []
        self.effect_counts = np.zeros(self.count, np.int64)
        self.observed: dict[PhysReg, Array] = {}
        self.reached: set[Block] = set()
        self.caveats: dict[str, None] = {}
        self.inputs_read: dict[PhysReg, None] = {}
        self._units: dict[PhysReg, Value] = {}

    def read(self, reg: PhysReg, samples: Array) -> Value:
        if reg.parts:
            return concat([self.read(unit, samples) for unit, _ in self.linker.units(reg)])
        if reg not in self._units:
            self._units[reg] = self.world.register(reg)
            self.inputs_read[reg] = None
        value = self._units[reg]
        if kept := self.semantics.kept_bits.get(reg.name):
            value = value.as_scalar().extended(kept).extended(reg.bits)
        return value if len(samples) == self.count else value.rows(samples)

    def write(self, reg: PhysReg, samples: Array, value: Value) -> None:
        for unit, offset in self.linker.units(reg):
            part = value.slice(offset, unit.bits)
            if len(samples) < self.count:
                part = with_rows(self._units.get(unit) or self.world.register(unit), self.count, samples, part)
            self._units[unit] = part

    def observe(self, reg: PhysReg, samples: Array) -> None:
        for unit, _ in self.linker.units(reg):
            self.observed.setdefault(unit, np.zeros(self.count, bool))[samples] = True

    def overlook(self, unit: PhysReg, samples: Array) -> None:
        if unit in self.observed:
            self.observed[unit][samples] = False

    def settled(self, value: Value, samples: Array) -> Value:
        """As it is kept in a register or in memory."""
        return value if self.tracks_undefined or value.undefined is None else self.garbage.fill(value, len(samples))

    def stop(self, samples: Array, stop: Stop) -> None:
        """Only a sample's first stop counts."""
        running = samples[self.stopped[samples] == 0]
        if len(running):
            self.stops.append(stop)
            self.stopped[running] = len(self.stops)

    def follow(self, source: Machine) -> None:
        """Spares the samples in which the source did not end: nothing is asked of them."""
        self.stopped = np.where((source.stopped == 0) | source.ended(Ending.HALTED), 0, 1).astype(np.int32)
        self.stops = [Stop(Ending.SPARED, "", source.stops[0].instr)] if self.stopped.any() else []

    def ended(self, ending: Ending) -> Array:
        return np.array([False, *(stop.ending is ending for stop in self.stops)])[self.stopped]

    def record(self, name: str, instr: Instr | None, samples: Array, values: Sequence[Value]) -> None:
        self.effects.append(Effect(name, instr, samples, self.effect_counts[samples], values))
        self.effect_counts[samples] += 1
