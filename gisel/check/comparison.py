"""Whether one run refines another: where the source is defined, the rewritten code must do the same."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import attrs
import numpy as np

from ..emulate.access import WORD
from ..emulate.arrays import Array
from ..emulate.machine import RETURN, Effect, Ending, Machine
from ..emulate.memory import address_of, epoch_of, sample_of
from ..emulate.text import lane_text
from ..emulate.values import Value
from ..mir.registers import PhysReg
from .verdicts import Difference


class Comparison:
    """`defined` marks the samples in which the source did something that can be seen.

    Of the registers that the source writes, only those that `is_kept` admits are compared.
    """

    def __init__(self, source: Machine, rewritten: Machine, is_kept: Callable[[PhysReg], bool]) -> None:
        self._source = source
        self._rewritten = rewritten
        self._counts = ((source.stopped == 0) | source.ended(Ending.HALTED)) & ~rewritten.ended(Ending.UNMODELLED)
        self._plainness = _plainness(source)
        self.defined = np.zeros(source.count, bool)
        found = [*self._stops(), *self._effects(), *self._memory(), *self._registers(is_kept)]
        self.difference = min(found, key=lambda each: self._plainness[each.sample], default=None)

    def _plainest(self, samples: Array) -> int:
        """The position of the sample whose input is easiest to read."""
        return int(self._plainness[samples].argmin())

    def _stops(self) -> Iterator[Difference]:
        rewritten = self._rewritten
        failed = np.flatnonzero(self._counts & (rewritten.stopped != 0) & ~rewritten.ended(Ending.HALTED))
        if len(failed):
            sample = int(failed[self._plainest(failed)])
            stop = rewritten.stops[rewritten.stopped[sample] - 1]
            yield Difference(sample, "the run", "it ends", f"{stop.instr.operation.name} {stop.reason}")
            self._counts[failed] = False

    def _values(self, place: str, samples: Array, expected: Value, actual: Value) -> Iterator[Difference]:
        """Both values have a row for each of `samples`, or one for all."""
        if actual.bits < expected.bits:
            is_missing = ~expected.slice(actual.bits, expected.bits - actual.bits).as_lanes(1).undefined_bits.all(
                axis=1
            )
            if (short := samples[self._counts[samples] & is_missing]).size:
                yield Difference(int(short[0]), place, f"{expected.bits} bits", f"{actual.bits} bits")
        actual = actual.resized(expected.bits).as_lanes(expected.lane_bits)
        known = expected.undefined_bits ^ (1 << expected.lane_bits) - 1
        counts = self._counts[samples]
        self.defined[samples] |= counts & (known != 0).any(axis=1)
        wrong = ((expected.data ^ actual.data) & known != 0) & counts[:, None]
        rows = np.flatnonzero(wrong.any(axis=1))
        if len(rows):
            row = int(rows[self._plainest(samples[rows])])
            lane = int(wrong[row].argmax())
            where = f"{place}, lane {lane}" if expected.lanes > 1 else place
            yield _wrong_lane(int(samples[row]), where, expected, actual, row, lane)

    def _effects(self) -> Iterator[Difference]:
        ours, theirs = _Timeline.of(self._source), _Timeline.of(self._rewritten)
        _, mine, other = np.intersect1d(ours.moments, theirs.moments, assume_unique=True, return_indices=True)
        pairs = ours.effects[mine] * len(self._rewritten.effects) + theirs.effects[other]
        order = np.argsort(pairs, kind="stable")
        for group in np.split(order, np.flatnonzero(np.diff(pairs[order])) + 1) if len(pairs) else ():
            expected = self._source.effects[ours.effects[mine[group[0]]]]
            actual = self._rewritten.effects[theirs.effects[other[group[0]]]]
            yield from self._effect(expected, ours.rows[mine[group]], actual, theirs.rows[other[group]])

    def _effect(self, expected: Effect, rows: Array, actual: Effect, actual_rows: Array) -> Iterator[Difference]:
        """Every run ends in an effect, so a missing or surplus one shows as a wrong name."""
        samples = expected.samples[rows]
        counted = np.flatnonzero(self._counts[samples])
        if not len(counted):
            return
        self.defined[samples[counted]] |= expected.name != RETURN
        if expected.name != actual.name or len(expected.values) > len(actual.values):
            row = counted[self._plainest(samples[counted])]
            place = f"effect {expected.positions[rows[row]] + 1}"
            yield Difference(int(samples[row]), place, _effect_text(expected), _effect_text(actual))
            return
        for position, (wanted, given) in enumerate(zip(expected.values, actual.values, strict=False)):
            place = f"result {position}" if expected.name == RETURN else f"operand {position} of '{expected.name}'"
            yield from self._values(place, samples, wanted.rows(rows), given.rows(actual_rows))

    def _registers(self, is_kept: Callable[[PhysReg], bool]) -> Iterator[Difference]:
        for unit, written in self._source.observed.items():
            samples = np.flatnonzero(written & (self._source.stopped == 0))
            if len(samples) and is_kept(unit):
                expected, actual = (machine.read(unit, samples) for machine in (self._source, self._rewritten))
                yield from self._values(f"${unit.name}", samples, expected, actual)

    def _memory(self) -> Iterator[Difference]:
        keys = np.union1d(self._source.memory.written_lines(), self._rewritten.memory.written_lines())
        keys = keys[self._counts[sample_of(keys)]]
        if not len(keys):
            return
        (expected, written), (actual, _) = self._source.memory.lines(keys), self._rewritten.memory.lines(keys)
        known = ~expected.undefined_bits
        self.defined[sample_of(keys)[(written & (known != 0)).any(axis=1)]] = True
        wrong = (expected.data ^ actual.data) & known != 0
        rows = np.flatnonzero(wrong.any(axis=1))
        if len(rows):
            row = int(rows[self._plainest(sample_of(keys[rows]))])
            byte, epoch = int(wrong[row].argmax()), int(epoch_of(keys)[row])
            place = f"the byte at {int(address_of(keys)[row]) + byte:#x}" + (
                f" after lock or call {epoch}" if epoch else ""
            )
            yield _wrong_lane(int(sample_of(keys)[row]), place, expected, actual, row, byte)


@attrs.frozen(eq=False)
class _Timeline:
    """Each moment is a sample and a position among its effects. It has an effect's index, and a row of that effect."""

    moments: Array
    effects: Array
    rows: Array

    @staticmethod
    def of(machine: Machine) -> _Timeline:
        columns = [
            (
                each.positions * machine.count + each.samples,
                np.full(len(each.samples), index),
                np.arange(len(each.samples)),
            )
            for index, each in enumerate(machine.effects)
        ]
        return _Timeline(*(np.concatenate([np.zeros(0, np.int64), *(row[i] for row in columns)]) for i in range(3)))


def _wrong_lane(sample: int, place: str, expected: Value, actual: Value, row: int, lane: int) -> Difference:
    start = lane * expected.lane_bits // WORD * WORD
    ours, theirs = (
        int(each.rows(np.array([row])).slice(start, min(WORD, each.bits - start)).as_scalar().data[0, 0])
        for each in (expected, actual)
    )
    return Difference(sample, place, lane_text(expected, row, lane), lane_text(actual, row, lane), (ours, theirs))


def _effect_text(effect: Effect) -> str:
    return f"'{effect.name}' with {len(effect.values)} operands"


def _plainness(machine: Machine) -> Array:
    """Roughly how many digits each sample's input has."""
    digits = np.zeros(machine.count)
    for unit in machine.inputs_read:
        digits += np.log2(machine.world.register(unit).data.astype(np.float32) + 1).sum(axis=1)
    return digits
