"""The state of a batch of samples, and the record of what they did."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Protocol

import attrs
import numpy as np

from ..mir.block import Block
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.memory import StackObject
from ..mir.registers import PhysReg
from .access import WORD
from .arrays import Array
from .frames import Placement
from .layout import STACK, STACK_OBJECTS
from .memory import Memory
from .noise import Garbage
from .program import Linker
from .values import Value, concat, constant, with_rows

if TYPE_CHECKING:
    from .sites import Site

RETURN = "return"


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
    """Something that others can see. `positions` counts, for each of `samples`, the effects before this one.

    `site` is that of a call.
    """

    name: str
    instr: Instr | None
    samples: Array
    positions: Array
    values: Sequence[Value]
    site: Site | None


class Machine:
    """With `tracks_undefined`, values carry their undefined bits. Without it, garbage takes their place.

    With `shares_memory`, a lock or an unknown call rewrites memory. `stopped` is 0 for a sample that ran to its end,
    and otherwise its place in `stops`, from 1. `observed` marks the samples in which the code wrote a register on
    purpose. `caveats` are what the values rest on, beyond documented meanings. `free_stack` lies between the stack
    objects of the first function and those of its callees, and `homes` has where the former lie. With a `placement`,
    they move to where a frame has them, and the rest of that frame is `frame_gaps`.
    """

    def __init__(
        self,
        linker: Linker,
        world: World,
        max_steps: int,
        *,
        tracks_undefined: bool,
        shares_memory: bool,
        placement: Placement | None = None,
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
        self.placement = placement
        self.homes: dict[StackObject, range] = {}
        self.frame_gaps: list[range] = []
        self.cycles = np.zeros(self.count, np.int64)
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
        self._source_effects: dict[int, list[Effect]] = {}

    def read(self, reg: PhysReg, samples: Array) -> Value:
        if reg.parts:
            return concat([self.read(unit, samples) for unit, _ in self.linker.units(reg)])
        if reg not in self._units:
            self._units[reg] = self.world.register(reg)
            self.inputs_read[reg] = None
        value = self._units[reg]
        if (kept := self.semantics.kept_bits.get(reg.name)) is not None:
            value = value.as_scalar().extended(kept).extended(reg.bits) if kept else constant(0, reg.bits)
        return value if len(samples) == self.count else value.rows(samples)

    def write(self, reg: PhysReg, samples: Array, value: Value) -> None:
        for unit, offset in self.linker.units(reg):
            part = value.slice(offset, unit.bits)
            if len(samples) < self.count:
                part = with_rows(self._units.get(unit) or self.world.register(unit), self.count, samples, part)
            self._units[unit] = part

    def observe(self, reg: PhysReg, samples: Array) -> None:
        for unit, _ in self.linker.units(reg) if reg.bits else ():  # `$noreg` keeps nothing.
            self.observed.setdefault(unit, np.zeros(self.count, bool))[samples] = True

    def overlook(self, unit: PhysReg, samples: Array) -> None:
        if unit in self.observed:
            self.observed[unit][samples] = False

    def settled(self, value: Value, samples: Array) -> Value:
        """As it is kept in a register or in memory."""
        return value if self.tracks_undefined or value.undefined is None else self.garbage.fill(value, len(samples))

    @property
    def has_room_for_arguments(self) -> bool:
        """Whether the running function's calls leave the stack pointer where it is."""
        return self.placement is not None and self.placement.arguments > 0 and not self.depth

    def open_frame(self, function: Function) -> dict[StackObject, Value]:
        """Does what a prologue would, and gives the addresses of the placed objects. The new stack is undefined."""
        assert self.placement is not None
        semantics, offsets = self.semantics, self.placement.offsets
        base, pointer = semantics.stack_start, semantics.target.registers.physical[semantics.stack_pointer]
        direction = 1 if semantics.stack_grows_up else -1
        top = base + direction * self.placement.size
        self.write(pointer, np.arange(self.count), constant(top, pointer.bits))
        placed = {each: base + offsets[each.index] for each in function.stack if each.index in offsets}
        self.homes |= {each: range(start, start + each.size) for each, start in placed.items()}
        end = top - direction * self.placement.arguments
        edges = sorted([base, end, *(edge for each, start in placed.items() for edge in (start, start + each.size))])
        self.frame_gaps = [
            range(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True) if start < stop
        ]
        unused = range(base, STACK.stop) if semantics.stack_grows_up else range(STACK.start, base)
        self.memory.blank = [STACK_OBJECTS, unused]
        return {each: constant(start, WORD) for each, start in placed.items()}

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
        for effect in source.effects:
            for position in np.unique(effect.positions).tolist() if effect.instr and effect.name != RETURN else ():
                self._source_effects.setdefault(position, []).append(effect)

    def next_in_source(self, samples: Array) -> Iterator[tuple[Effect | None, Array]]:
        """Groups the samples by the effect that the followed run had next. None stands for a return, or for no run."""
        counts, is_left = self.effect_counts.copy(), np.zeros(self.count, bool)
        is_left[samples] = True
        for position in np.unique(counts[samples]).tolist() if self._source_effects else ():
            for effect in self._source_effects.get(position, ()):
                found = effect.samples[is_left[effect.samples] & (counts[effect.samples] == effect.positions)]
                if len(found):
                    is_left[found] = False
                    yield effect, found
        if is_left.any():
            yield None, np.flatnonzero(is_left)

    def ended(self, ending: Ending) -> Array:
        return np.array([False, *(stop.ending is ending for stop in self.stops)])[self.stopped]

    def record(
        self, name: str, instr: Instr | None, samples: Array, values: Sequence[Value], site: Site | None = None
    ) -> None:
        self.effects.append(Effect(name, instr, samples, self.effect_counts[samples], values, site))
        self.effect_counts[samples] += 1
