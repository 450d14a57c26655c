"""Binary floating-point formats. Values of all of them are computed on as float64, and rounded back."""

from __future__ import annotations

from collections.abc import Callable

import attrs
import numpy as np

from .arrays import Array, ones, wrapped

Rounding = Callable[[Array], Array]
"""Takes floats to whole numbers, as `np.rint` and `np.floor` do."""


@attrs.frozen
class Format:
    exponent_bits: int
    fraction_bits: int

    @property
    def bits(self) -> int:
        return 1 + self.exponent_bits + self.fraction_bits

    @property
    def bias(self) -> int:
        return ones(self.exponent_bits - 1)

    @property
    def infinity(self) -> int:
        return ones(self.exponent_bits) << self.fraction_bits

    @property
    def quiet_nan(self) -> int:
        return self.infinity | 1 << self.fraction_bits - 1

    def decode(self, lanes: Array) -> Array:
        if self.bits == 64:
            return lanes.view(np.float64)
        if self.exponent_bits == 8:
            return (lanes.astype(np.uint32) << 32 - self.bits).view(np.float32).astype(np.float64)
        numbers = lanes.astype(np.int64)
        fraction, exponent = (
            numbers & ones(self.fraction_bits),
            numbers >> self.fraction_bits & ones(self.exponent_bits),
        )
        significand = np.where(exponent > 0, fraction + (1 << self.fraction_bits), fraction).astype(np.float64)
        size = np.ldexp(significand, np.maximum(exponent, 1) - self.bias - self.fraction_bits)
        size = np.where(exponent == ones(self.exponent_bits), np.where(fraction > 0, np.nan, np.inf), size)
        return np.where(numbers >> self.bits - 1, -size, size)

    def encode(self, floats: Array, rounding: Rounding = np.rint) -> Array:
        """A value past the largest finite one becomes infinite, however it is rounded."""
        if self.bits == 64:
            return np.where(np.isnan(floats), np.uint64(self.quiet_nan), floats.view(np.uint64))
        finite = np.where(np.isfinite(floats), floats, 0.0)
        exponent = np.where(finite == 0, 1, np.maximum(np.frexp(finite)[1].astype(np.int64) - 1 + self.bias, 1))
        significand = np.abs(rounding(np.ldexp(finite, self.bias + self.fraction_bits - exponent))).astype(np.int64)
        # The significand's leading one, or its carry, adds itself to the exponent.
        size = np.minimum(((exponent - 1) << self.fraction_bits) + significand, self.infinity)
        signed = np.where(np.isinf(floats), self.infinity, size) | np.signbit(floats).astype(np.int64) << self.bits - 1
        return wrapped(np.where(np.isnan(floats), self.quiet_nan, signed), self.bits)

    def is_subnormal(self, floats: Array) -> Array:
        tiny: Array = (floats != 0) & (np.abs(floats) < 2.0 ** (1 - self.bias))
        return tiny


F16, BF16, F32, F64 = Format(5, 10), Format(8, 7), Format(8, 23), Format(11, 52)


def sum_rounded_to_odd(a: Array, b: Array) -> Array:
    """A sum that rounds to any narrower format as the exact one would (Boldo and Melquiond)."""
    total = a + b
    b_share = total - a
    error = (a - (total - b_share)) + (b - b_share)
    needs_nudge = np.isfinite(total) & (error != 0) & (total.view(np.uint64) & 1 == 0)
    return np.where(needs_nudge, np.nextafter(total, np.copysign(np.inf, error)), total)
