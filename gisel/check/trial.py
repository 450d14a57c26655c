"""Runs one function beside rewritten forms of it, a batch of samples at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import attrs
import numpy as np

from ..describe.target import Target
from ..emulate.execution import execute
from ..emulate.frames import Placement
from ..emulate.interface import is_tail_call
from ..emulate.machine import Ending, Machine
from ..emulate.meanings import Unsupported
from ..emulate.program import Linker, Program
from ..emulate.text import value_text
from ..mir.block import Block
from ..mir.function import Function
from ..mir.opcode import RETURNS
from ..mir.registers import PhysReg, register_in
from .comparison import Comparison
from .placing import completed, flaw, learned, stated_placement, states_frame
from .profile import profile_of
from .samples import RandomWorld
from .verdicts import DIFFERS, EQUAL, VACUOUS, Verdict

# A batch holds this many bits of one value, which keeps it in the processor's cache.
_BATCH_BITS = 1 << 19
_SMALLEST_BATCH, _BATCH_WITH_MEMORY = 256, 1024


@attrs.frozen
class Sampling:
    samples: int = 1024
    seed: int = 0
    max_steps: int = 300


class Trial:
    """`find` gives the module's other functions. Calls run them as they are in the source, on both sides."""

    def __init__(
        self, source: Function, target: Target, find: Callable[[str], Function | None], sampling: Sampling
    ) -> None:
        self._sampling = sampling
        self._profile = profile_of(source, target)
        self._linker = Linker([source.module], target, find)
        self._source = Program(source, self._linker)
        self._latest: tuple[int, Machine] | None = None

    def _source_runs(self, placement: Placement | None) -> Iterator[Machine]:
        sampling = self._sampling
        size = max(_SMALLEST_BATCH, _BATCH_BITS // self._source.widest)
        if self._profile.touches_memory or self._source.calls:
            size = min(size, _BATCH_WITH_MEMORY)
        for start in range(0, sampling.samples, size):
            if self._latest is None or self._latest[0] != start or self._latest[1].placement != placement:
                count, seed = min(size, sampling.samples - start), (sampling.seed * 1_000_003 + start) % 2**62
                world = RandomWorld(self._profile, self._linker.semantics, count, seed)
                self._latest = (start, self._run_source(world, placement))
            yield self._latest[1]

    def _run_source(self, world: RandomWorld, placement: Placement | None) -> Machine:
        """A callee's globals are placed at its first call. The run is then repeated, to find them as later runs do."""
        while True:
            placed = len(self._linker.layout.names) + len(self._linker.layout.image)
            limit = self._sampling.max_steps
            machine = Machine(
                self._linker, world, limit, tracks_undefined=True, shares_memory=True, placement=placement
            )
            execute(machine, self._source)
            if placed == len(self._linker.layout.names) + len(self._linker.layout.image):
                return machine

    def judge(self, rewritten: Function, printed_from: Function | None = None) -> Verdict:
        """Where it has a frame and the source has none, the source runs with its stack objects in that frame.

        Assembly names neither its stack objects nor its results. The code that it was `printed_from` does.
        """
        source, program = self._source.function, Program(rewritten, self._linker)
        if program.has_frame or any(map(is_tail_call, rewritten.instructions())):
            program.compiled_from(source)
        if not program.has_frame or self._source.has_frame:
            return self._compare(program, None)[0]
        stating = printed_from or rewritten
        placement = stated_placement(source, stating, self._linker.semantics)
        if wrong := flaw(placement, source, self._linker.semantics):
            return Verdict(source.name, DIFFERS, place="the frame", expected="a place for each object", actual=wrong)
        if not states_frame(rewritten):
            program.results = self._results_of(printed_from or source)
        if states_frame(stating):
            return self._compare(program, placement)[0]
        return self._compare_placing(program, placement)

    def _results_of(self, function: Function) -> list[PhysReg]:
        """Assembly does not name them, so it can stand only for code that always returns the same machine registers."""
        returns = [each for each in function.instructions() if each.opcode.has(RETURNS) and not is_tail_call(each)]
        named = {tuple(filter(None, map(register_in, each.operands))) for each in returns}
        if len(named) > 1 or any(reg.is_virtual for regs in named for reg in regs):
            raise Unsupported("the returns do not say in which registers assembly has the results")
        return self._linker.results_of(function if returns else self._source.function)

    def _compare_placing(self, program: Program, placement: Placement) -> Verdict:
        """Each wrong address of an object tells where the code keeps that object."""
        source, semantics = self._source.function, self._linker.semantics
        while True:
            verdict, words = self._compare(program, placement)
            if words is None or self._latest is None:
                return verdict
            better = learned(placement, self._latest[1], *words)
            if better is None:
                break
            if flaw(better, source, semantics):
                return verdict
            placement = better
        other = completed(placement, source, semantics)
        if other != placement and not flaw(other, source, semantics):
            moved = self._compare(program, other)[0]
            if (moved.place, moved.expected) != (verdict.place, verdict.expected):
                raise Unsupported("a value depends on where a stack object lies, and the assembly does not say where")
        return verdict

    def _is_kept(self, rewritten: Function, unit: PhysReg) -> bool:
        """Allocation leaves the source only the registers for modes and flags."""
        semantics = self._linker.semantics
        is_plumbing = unit.name in (semantics.stack_pointer, semantics.link_register)
        return "noVRegs" not in rewritten.properties or (unit.is_reserved and not is_plumbing)

    def _compare(self, program: Program, placement: Placement | None) -> tuple[Verdict, tuple[int, int] | None]:
        """The verdict, and the words that differ."""
        verdict, words = Verdict(self._source.function.name, VACUOUS), None
        reached: set[Block] = set()
        caveats: dict[str, None] = {}
        left_out: Counter[str] = Counter()
        for source in self._source_runs(placement):
            # A pass may turn a block's instructions into calls, and its fall-through into a backward jump.
            limit = (self._sampling.max_steps + 1) * (program.calls + 4)
            machine = Machine(self._linker, source.world, limit, tracks_undefined=False, shares_memory=True)
            machine.follow(source)
            execute(machine, program)
            comparison = Comparison(source, machine, partial(self._is_kept, program.function))
            verdict.samples += source.count
            verdict.defined += int(comparison.defined.sum())
            reached |= source.reached
            caveats |= source.caveats | machine.caveats
            left_out += _left_out(source, machine)
            if difference := comparison.difference:
                verdict.verdict, verdict.input = DIFFERS, _input_of(source, difference.sample)
                verdict.place, verdict.expected, verdict.actual = (
                    difference.place,
                    difference.expected,
                    difference.actual,
                )
                words = difference.words
                break
        else:
            verdict.verdict = EQUAL if verdict.defined else VACUOUS
            verdict.unreached = [repr(block) for block in self._source.function.blocks if block not in reached]
            verdict.left_out = dict(left_out)
        fixed = self._linker.semantics.float_starts if self._profile.rounds_floats else {}
        verdict.rests_on = [
            *caveats,
            *(f"${name} starts at {value}, rounding to nearest even" for name, value in fixed.items()),
        ]
        return verdict, words


def _left_out(source: Machine, rewritten: Machine) -> Counter[str]:
    counts: Counter[str] = Counter()
    for machine, endings in ((source, set(Ending) - {Ending.HALTED}), (rewritten, {Ending.UNMODELLED})):
        for stop, count in zip(machine.stops, np.bincount(machine.stopped)[1:].tolist(), strict=False):
            if count and stop.ending in endings:
                counts[f"{stop.instr.operation.name} {stop.reason}"] += count
    return counts


def _input_of(source: Machine, sample: int) -> dict[str, str]:
    registers = {f"${unit.name}": value_text(source.world.register(unit), sample) for unit in source.inputs_read}
    return registers | {f"[{address:#x}]": value_text(value, 0) for address, value in source.memory.first_loads(sample)}
