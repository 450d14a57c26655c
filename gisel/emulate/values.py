"""The value of a register in every sample."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import gcd

import numpy as np

from .arrays import Array, dtype_for, ones, regrouped, side_by_side, sign_extended, wrapped


class Value:
    """A string of bits, seen as lanes. Never change one in place.

    `data` has a row for each sample, or one row for all, and a column for each lane. `undefined` has the same shape and
    marks the bits that may be anything; it is None when there are none.
    """

    __slots__ = ("data", "lane_bits", "undefined")

    def __init__(self, data: Array, lane_bits: int, undefined: Array | None = None) -> None:
        if undefined is not None and undefined.shape != data.shape:
            data, undefined = np.broadcast_arrays(data, undefined)
        self.data = data
        self.lane_bits = lane_bits
        self.undefined = undefined

    @property
    def lanes(self) -> int:
        return int(self.data.shape[1])

    @property
    def bits(self) -> int:
        return self.lanes * self.lane_bits

    @property
    def signed(self) -> Array:
        return sign_extended(self.data, self.lane_bits)

    @property
    def undefined_bits(self) -> Array:
        return np.zeros_like(self.data) if self.undefined is None else self.undefined

    def numbers(self, signed: bool | Array = False, room: int = 1) -> Array:
        """The lanes as integers that can grow by `room` bits without overflow. `signed` may differ by sample."""
        dtype = np.int64 if self.lane_bits + room < 64 else object
        if isinstance(signed, bool):
            return (self.signed if signed else self.data).astype(dtype)
        return np.where(signed, self.signed.astype(dtype), self.data.astype(dtype))

    def moved(self, move: Callable[[Array], Array], lane_bits: int = 0) -> Value:
        """After a function that only moves, copies or clears bits, and so does the same to the undefined ones."""
        undefined = None if self.undefined is None else move(self.undefined)
        return Value(move(self.data), lane_bits or self.lane_bits, undefined)

    def as_lanes(self, bits: int) -> Value:
        return self if bits == self.lane_bits else self.moved(lambda old: regrouped(old, self.lane_bits, bits), bits)

    def as_scalar(self) -> Value:
        return self.as_lanes(self.bits)

    def extended(self, lane_bits: int, signed: bool = False) -> Value:
        """Each lane extended or truncated."""
        if signed:
            return self.moved(lambda old: wrapped(sign_extended(old, self.lane_bits), lane_bits), lane_bits)
        return self.moved(lambda old: wrapped(old, lane_bits), lane_bits)

    def any_extended(self, lane_bits: int) -> Value:
        """Each lane truncated, or extended by undefined bits."""
        plain = self.extended(lane_bits)
        if lane_bits <= self.lane_bits:
            return plain
        return plain.undefined_in(np.array([[ones(lane_bits) - ones(self.lane_bits)]], plain.data.dtype))

    def slice(self, offset: int, bits: int) -> Value:
        if bits == self.bits:
            return self
        if self.lanes == 1:
            return self.moved(lambda old: wrapped(old >> offset, bits), bits)
        unit = gcd(self.lane_bits, offset, bits)
        return self.as_lanes(unit).moved(lambda old: old[:, offset // unit : (offset + bits) // unit])

    def split(self, bits: int) -> list[Value]:
        whole = self if self.lanes == 1 and self.bits <= 64 else self.as_lanes(gcd(self.lane_bits, bits))
        return [whole.slice(offset, bits) for offset in range(0, self.bits, bits)]

    def resized(self, bits: int) -> Value:
        """Its low bits, or all of them below undefined ones."""
        if bits <= self.bits:
            return self.slice(0, bits)
        if bits <= 64:
            return self.as_scalar().any_extended(bits)
        return concat([self, undefined(bits - self.bits)])

    def with_part(self, offset: int, part: Value) -> Value:
        end = offset + part.bits
        below = [self.slice(0, offset)] if offset else []
        above = [self.slice(end, self.bits - end)] if end < self.bits else []
        return concat([*below, part, *above])

    def repeated(self, count: int) -> Value:
        return self.moved(lambda old: np.tile(old, (1, count)))

    def picked(self, indices: Array) -> Value:
        """The lanes at `indices`, which has a row for each sample or one for all. Those out of range are undefined."""
        outside = (indices < 0) | (indices >= self.lanes)
        safe = np.where(outside, 0, indices).astype(np.intp)
        if len(safe) == 1:
            return self.moved(lambda old: old[:, safe[0]]).undefined_where(outside)
        return self.moved(lambda old: np.take_along_axis(old, safe, axis=1)).undefined_where(outside)

    def rows(self, samples: Array) -> Value:
        return self if len(self.data) == 1 else self.moved(lambda old: old[samples])

    def undefined_in(self, bits: Array) -> Value:
        return Value(self.data, self.lane_bits, bits if self.undefined is None else self.undefined | bits)

    def undefined_where(self, lanes: Array) -> Value:
        if not lanes.any():
            return self
        return self.undefined_in(wrapped(-lanes.astype(np.int8), self.lane_bits))

    def depending_on(self, *inputs: Value) -> Value:
        """Undefined in each lane that is not all defined in every input. One with other lanes counts as a whole."""
        result = self
        for each in inputs:
            if each.undefined is not None:
                spoiled = each.undefined != 0
                same_lanes = each.lanes == self.lanes
                result = result.undefined_where(spoiled if same_lanes else spoiled.any(axis=1, keepdims=True))
        return result

    def depending_on_all(self, *inputs: Value) -> Value:
        """Undefined in each sample in which any bit of an input is."""
        result = self
        for each in inputs:
            if each.undefined is not None:
                result = result.undefined_where((each.undefined != 0).any(axis=1, keepdims=True))
        return result

    def poisoned_by(self, *inputs: Value) -> Value:
        """A lane without any defined bit may be LLVM's poison, of which not even a masked part is defined."""
        result = self
        for each in inputs:
            if each.undefined is not None:
                result = result.undefined_where(each.undefined == ones(each.lane_bits))
        return result

    def __repr__(self) -> str:
        return f"<Value {len(self.data)} x {self.lanes} x s{self.lane_bits}>"


def computed(numbers: Array, lane_bits: int, *inputs: Value) -> Value:
    """Integers or truths, wrapped to the lane, which were computed lane by lane from `inputs`."""
    return Value(wrapped(numbers, lane_bits), lane_bits).depending_on(*inputs)


def constant(number: int, bits: int) -> Value:
    return Value(np.array([[number & ones(bits)]], dtype_for(bits)), bits)


def zeros(bits: int) -> Value:
    lane_bits = bits if bits <= 64 else gcd(bits, 64)
    return Value(np.zeros((1, bits // lane_bits), dtype_for(lane_bits)), lane_bits)


def undefined(bits: int) -> Value:
    return zeros(bits).undefined_where(np.array([[True]]))


def concat(parts: Sequence[Value]) -> Value:
    """The first part gives the lowest bits."""
    lane_bits = parts[0].lane_bits
    if any(part.bits % lane_bits for part in parts):
        lane_bits = gcd(64, *(part.bits for part in parts))
    parts = [part.as_lanes(lane_bits) for part in parts]
    data = side_by_side([part.data for part in parts])
    if all(part.undefined is None for part in parts):
        return Value(data, lane_bits)
    return Value(data, lane_bits, side_by_side([part.undefined_bits for part in parts]))


def choose(truths: Array, if_true: Value, if_false: Value) -> Value:
    """`truths` has a column for each lane of `if_true`, or one for all."""
    if_false = if_false.as_lanes(if_true.lane_bits)
    data = np.where(truths, if_true.data, if_false.data)
    if if_true.undefined is None and if_false.undefined is None:
        return Value(data, if_true.lane_bits)
    return Value(data, if_true.lane_bits, np.where(truths, if_true.undefined_bits, if_false.undefined_bits))


def with_rows(whole: Value, count: int, samples: Array, part: Value) -> Value:
    """`whole`, which stands for `count` samples, with `part` in some of them."""
    if whole.bits != part.bits:
        whole = whole.resized(part.bits)
    whole = whole.as_lanes(part.lane_bits)

    def merge(old: Array, new: Array) -> Array:
        merged = old.repeat(count, axis=0) if len(old) == 1 else old.copy()
        merged[samples] = new
        return merged

    if whole.undefined is None and part.undefined is None:
        return Value(merge(whole.data, part.data), part.lane_bits)
    return Value(merge(whole.data, part.data), part.lane_bits, merge(whole.undefined_bits, part.undefined_bits))
