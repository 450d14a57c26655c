"""Draws the registers and memory that samples start with."""

from __future__ import annotations

import zlib
from functools import cache, cached_property

import numpy as np

from ..emulate.arrays import Array, ones, regrouped, wrapped
from ..emulate.floats import BF16, F32, F64
from ..emulate.layout import INPUTS
from ..emulate.meanings import Semantics
from ..emulate.memory import LINE
from ..emulate.values import Value, computed, constant
from ..mir.registers import PhysReg
from .profile import Profile

# The kinds of lane. Some samples have only one kind, so that all their inputs are small, or floats, at once.
_RANDOM, _EDGE, _SMALL, _FLOAT, _SHORT, _TINY, _MIXED = range(7)
_STYLES = np.array([_MIXED] * 6 + [_RANDOM] * 2 + [_EDGE] * 2 + [_SMALL] * 2 + [_FLOAT] * 2 + [_SHORT, _TINY])
_WIDTHS = (8, 16, 32, 64)
_LINES_A_KIND = 16
_SPECIAL_FLOATS = np.array(
    [-0.0, 0.5, 1.0, -1.0, 1.5, 2.5, 2.0**31, -(2.0**31), 2.0**32, 2.0**63, np.inf, -np.inf, np.nan]
)


@cache
def _edges(bits: int) -> list[int]:
    powers = [1 << power for power in (7, 8, 15, 16, 19, 20, 31, 32, 63, bits - 1) if power < bits]
    numbers = [
        0,
        0,
        1,
        -1,
        -1,
        2,
        -2,
        *(sign * power + nudge for power in powers for sign in (1, -1) for nudge in (0, -1)),
    ]
    with np.errstate(all="ignore"):
        floats = [format.encode(_SPECIAL_FLOATS).tolist() for format in (BF16, F32, F64) if format.bits <= bits]
    return numbers + [encoding for format in floats for encoding in format]


class RandomWorld:
    """One batch of samples. Each register has a generator of its own, so the order of asking changes nothing."""

    def __init__(self, profile: Profile, semantics: Semantics, count: int, seed: int) -> None:
        self.count = count
        self.seed = seed
        self._profile = profile
        self._semantics = semantics
        self._registers: dict[PhysReg, Value] = {}
        self._constants = sorted({number + nudge for number in profile.constants for nudge in (-1, 0, 1)})
        shared = self._generator("samples")
        self._styles = shared.integers(len(_STYLES), size=count)
        self._widths = shared.integers(len(_WIDTHS), size=count)
        self._twins = shared.integers(12, size=(count, 1)) == 0
        self._aligns_offsets = shared.integers(4, size=(count, 1)) > 0
        self._meeting = shared.integers(INPUTS.start + 4096, INPUTS.stop - 4096, size=(count, 1))
        self._aliasing = shared.integers(8, size=(count, 1))

    def _generator(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, zlib.crc32(purpose.encode())])

    def register(self, unit: PhysReg) -> Value:
        if unit not in self._registers:
            self._registers[unit] = self._draw_register(unit)
        return self._registers[unit]

    def _draw_register(self, unit: PhysReg) -> Value:
        semantics, profile, generator = self._semantics, self._profile, self._generator(unit.name)
        if unit.name == semantics.stack_pointer:
            return constant(semantics.stack_start, unit.bits)
        if profile.rounds_floats and unit.name in semantics.float_starts:
            return constant(semantics.float_starts[unit.name], unit.bits)
        if unit.name in semantics.starts:
            return computed(generator.choice(semantics.starts[unit.name], size=(self.count, 1)), unit.bits)
        value = self._address(generator, unit.bits) if unit in profile.addresses else self._number(generator, unit)
        if unit in profile.extensions:
            bits, is_signed = profile.extensions[unit]
            value = value.extended(bits).extended(value.lane_bits, is_signed)
        if unit not in profile.alignments or value.lanes > 1:
            return value
        alignment, offset = profile.alignments[unit]
        fitted = value.numbers() - (value.numbers() + offset) % alignment
        return computed(
            np.where(self._aligns_offsets | (unit in profile.addresses), fitted, value.numbers()), unit.bits
        )

    def _address(self, generator: np.random.Generator, bits: int) -> Value:
        """In some samples all pointers are equal, and in some they are near each other."""
        shape = (self.count, 1)
        near = self._meeting + np.where(
            self._aliasing == 0, 0, generator.integers(-16, 17, size=shape) << self._widths[:, None]
        )
        return computed(
            np.where(self._aliasing < 3, near, generator.integers(INPUTS.start, INPUTS.stop, size=shape)), bits
        )

    def _number(self, generator: np.random.Generator, unit: PhysReg) -> Value:
        stated = self._profile.lane_bits.get(unit, 0)
        if stated in _WIDTHS and unit.bits % stated == 0:
            lane_bits = stated
        elif unit.bits <= 32:
            lane_bits = unit.bits
        else:
            rows = self._mixed_widths(generator, _STYLES[self._styles], self._widths, -(-unit.bits // 64) * 8)
            return Value(rows, 8).slice(0, unit.bits)
        shape = (self.count, unit.bits // lane_bits)
        lanes = self._lanes(generator, _STYLES[self._styles], shape[1], lane_bits)
        # Twins have the same value in all their registers, which random draws would never give.
        twins = np.flatnonzero(self._twins)
        lanes[twins] = self._lanes(self._generator("twins"), _STYLES[self._styles[twins]], shape[1], lane_bits)
        return Value(lanes, lane_bits)

    def _mixed_widths(self, generator: np.random.Generator, styles: Array, widths: Array, size: int) -> Array:
        """Rows of `size` bytes, each drawn in lanes of its own width."""
        rows = np.empty((len(styles), size), np.uint8)
        for index, bits in enumerate(_WIDTHS):
            chosen = widths == index
            rows[chosen] = regrouped(self._lanes(generator, styles[chosen], 8 * size // bits, bits), bits, 8)
        return rows

    def _lanes(self, generator: np.random.Generator, styles: Array, lanes: int, bits: int) -> Array:
        shape = (len(styles), lanes)
        noise = generator.integers(1 << 64, size=shape, dtype=np.uint64)
        dice = generator.integers(1 << 30, size=shape)
        kinds = np.where(styles[:, None] == _MIXED, dice % _MIXED, styles[:, None])
        dice //= _MIXED
        edges = np.array([number & ones(bits) for number in _edges(bits)], np.uint64)
        constants = np.array([number & ones(bits) for number in self._constants or [0]], np.uint64)
        choices = {
            _RANDOM: noise,
            _EDGE: np.where(noise & 1, edges[dice % len(edges)], constants[dice % len(constants)]),
            _SMALL: np.where(noise & 7, noise >> 58 >> (noise >> 8 & 3), -(noise >> 60)),
            _FLOAT: _ordinary_floats(noise, dice, bits),
            _SHORT: (noise.view(np.int64) >> 64 - bits + dice % bits).view(np.uint64),
            _TINY: noise & 1,
        }
        return wrapped(np.choose(kinds, [choices[kind] for kind in range(_MIXED)]), bits)

    def lines(self, samples: Array, hashes: Array) -> Array:
        kinds = self._places_in_pool[samples]
        picks = (hashes % _LINES_A_KIND).astype(np.intp)
        # Turning each line by its own number of words keeps two lines from being equal more than now and then.
        turns = (np.arange(LINE // 8) + (hashes >> 8 & 7).astype(np.intp)[:, None]) % (LINE // 8)
        words: Array = self._line_pool[(kinds * _LINES_A_KIND + picks)[:, None], turns]
        return words.view(np.uint8)

    @property
    def _kinds(self) -> Array:
        """Of each sample's memory."""
        return np.asarray(self._styles * len(_WIDTHS) + self._widths)

    @cached_property
    def _places_in_pool(self) -> Array:
        return np.unique(self._kinds, return_inverse=True)[1]

    @cached_property
    def _line_pool(self) -> Array:
        """It has only the kinds that some sample has."""
        kinds = np.unique(self._kinds).repeat(_LINES_A_KIND)
        pool = self._mixed_widths(self._generator("memory"), _STYLES[kinds // len(_WIDTHS)], kinds % len(_WIDTHS), LINE)
        # One kind of memory holds well-aligned pointers.
        pool.view("<u4")[kinds // len(_WIDTHS) == 0] &= INPUTS.stop - LINE
        return pool.view(np.uint64)


def _ordinary_floats(noise: Array, dice: Array, bits: int) -> Array:
    """Floats near one, whose sums and products neither overflow nor vanish. Some have few fraction bits."""
    format = {16: BF16, 32: F32, 64: F64}.get(bits)
    if format is None:
        return noise
    exponents = (format.bias - 6 + dice % 20).astype(np.uint64)
    dropped = np.where(dice >> 8 & 1, 0, (dice >> 9) % format.fraction_bits).astype(np.uint64)
    fractions = (noise & ones(format.fraction_bits)) >> dropped << dropped
    return np.asarray(noise >> 63 << bits - 1 | exponents << format.fraction_bits | fractions)
