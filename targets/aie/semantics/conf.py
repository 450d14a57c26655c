"""The word that configures the multiplier and the adder after it."""

import attrs

from gisel.emulate.arrays import Array, ones
from gisel.emulate.values import Value

Mode = tuple[int, int, int]
"""A product's amode, bmode and variant."""
INTEGER_32, INTEGER_64, FLOAT_32 = range(3)
"""The amodes: what an accumulator's lane holds."""

ZERO_FIRST, SIGNED_B, SIGNED_A, SHIFT_FIRST, NEGATE_PRODUCT, NEGATE_FIRST, NEGATE_SECOND = 0, 8, 9, 10, 11, 12, 13
BFLOAT_A, BFLOAT_B = 24, 25
_ADDER_BITS = sum(1 << bit for bit in (ZERO_FIRST, SHIFT_FIRST, NEGATE_PRODUCT, NEGATE_FIRST, NEGATE_SECOND))


@attrs.frozen
class Conf:
    """Each answer has a row for each sample, or one for all."""

    word: Value

    def _field(self, first: int, bits: int) -> Array:
        return self.word.data >> first & ones(bits)

    def has(self, bit: int) -> Array:
        is_set: Array = self._field(bit, 1) != 0
        return is_set

    @property
    def amode(self) -> Array:
        return self._field(1, 2)

    def selects(self, mode: Mode) -> Array:
        """A word that negates some terms of a complex product selects none of the real ones."""
        amode, bmode, variant = mode
        matches: Array = (self._field(1, 7) == amode | bmode << 2 | variant << 4) & (self._field(16, 8) == 0)
        return matches

    @property
    def of_multiplier(self) -> Value:
        return self.word.moved(lambda lanes: lanes & ones(32) - _ADDER_BITS)
