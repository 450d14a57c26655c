"""Draws types: mostly those that programs use, and now and then any other."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from ..generic.forms import FLOAT_BITS
from ..mir.types import S32, Type, scalar, vector

_ODD_LANES = (2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 6, 7, 8, 9, 12, 15)
_MASK_LANES = (2, 3, 4, 4, 5, 8, 8, 16, 16, 32)


def words_in(type: Type) -> int:
    """How many scalar instructions an operation takes if it is done lane by lane and word by word."""
    return type.lanes * -(-type.lane_bits // 32)


class Palette:
    """`favoured` types are drawn as often as all others together, so that instructions feed each other."""

    def __init__(self, random: Random, pointer: Type, vector_bits: Sequence[int], favoured: Sequence[Type]) -> None:
        self.random = random
        self.pointer = pointer
        self.vector_bits = vector_bits
        self.favoured = favoured

    def _favourite(self) -> Type | None:
        if self.favoured and self.random.random() < 0.5:
            type = self.random.choice(self.favoured)
            return None if type.element.is_pointer else type
        return None

    def width(self) -> int:
        dice, random = self.random.random(), self.random
        if dice < 0.4:
            return 32
        if dice < 0.78:
            return random.choice((1, 8, 8, 16, 16, 64, 64, self.pointer.bits))
        if dice < 0.97:
            return random.randint(2, 31) if dice < 0.9 else random.randint(33, 63)
        return random.choice((65, 72, 96, 128, 128, random.randint(66, 260)))

    def scalar(self) -> Type:
        favourite = self._favourite()
        return favourite.element if favourite else scalar(self.width())

    def native_vector(self, most_lanes: int = 64, lane_bits: Sequence[int] = (8, 16, 16, 32, 32, 32)) -> Type:
        bits = self.random.choice(self.vector_bits)
        fitting = [lane for lane in lane_bits if 1 < bits // lane <= most_lanes]
        lane = self.random.choice(fitting or [min(32, bits // 2)])
        return vector(bits // lane, scalar(lane))

    def vector(self) -> Type:
        dice, random, favourite = self.random.random(), self.random, self._favourite()
        if favourite and favourite.is_vector:
            return favourite
        if dice < 0.4 and self.vector_bits:
            return self.native_vector(256, (8, 16, 32, 32, 64))
        if dice < 0.86:
            return vector(random.choice(_ODD_LANES), scalar(random.choice((8, 16, 32, 32, 64))))
        if dice < 0.93:
            return vector(random.choice(_MASK_LANES), scalar(1))
        return vector(random.randint(2, 5), scalar(self.width()))

    def integer(self) -> Type:
        """A scalar or a vector."""
        return self._favourite() or (
            self.vector() if self.vector_bits and self.random.random() < 0.3 else self.scalar()
        )

    def modest(self) -> Type:
        """An integer type on which no simple operation is slow."""
        type = self.integer()
        return type if words_in(type) <= 6 else self.usual()

    def real(self) -> Type:
        return self.floats_like(self.integer())

    def floats_like(self, type: Type) -> Type:
        return type if type.lane_bits in FLOAT_BITS else type.with_lane_bits(self.random.choice((16, 32, 32, 64)))

    def anything(self) -> Type:
        return self.pointer if self.random.random() < 0.08 else self.integer()

    def usual(self) -> Type:
        """One that fits a register."""
        if self.vector_bits and self.random.random() < 0.5:
            type = self.native_vector()
            return type if type.bits <= 1024 else self.usual()
        return scalar(self.random.choice((8, 16, 32, 32, 32)))

    def index(self) -> Type:
        return S32 if self.random.random() < 0.8 else scalar(self.random.choice((8, 16, self.pointer.bits, 64)))

    def offset(self) -> Type:
        return scalar(self.pointer.bits)

    def of_size(self, bits: int) -> Type:
        lanes = [lane for lane in (1, 4, 8, 8, 16, 16, 32, 32, 64, 128) if bits % lane == 0 and 1 < bits // lane <= 256]
        lane = self.random.choice([bits, *(lane for lane in lanes if lane > 4 or bits <= 32)])
        return scalar(lane).with_lanes(bits // lane)
