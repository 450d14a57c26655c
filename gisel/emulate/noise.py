"""Bits that mean nothing: garbage for what is undefined, and the values of functions that nobody knows."""

from __future__ import annotations

import zlib
from functools import cache

import numpy as np

from .arrays import Array, dtype_for, regrouped, scrambled, wrapped
from .values import Value, concat, zeros

_POOL_BYTES = 1 << 20


@cache
def _pool() -> Array:
    return scrambled(np.arange(1, _POOL_BYTES // 8 + 1, dtype=np.uint64)).view(np.uint8)


class Garbage:
    """Windows into one pool of random bytes, which costs far less than drawing new ones."""

    def __init__(self, seed: int) -> None:
        self._position = seed * 7919 * 8 % _POOL_BYTES

    def fill(self, value: Value, rows: int) -> Value:
        """The value with garbage in place of its undefined bits."""
        if value.undefined is None:
            return value
        if not value.undefined.any():
            return Value(value.data, value.lane_bits)
        return Value(value.data ^ self._lanes(rows, value.lanes, value.lane_bits) & value.undefined, value.lane_bits)

    def _lanes(self, rows: int, lanes: int, bits: int) -> Array:
        if bits > 64:
            words = -(-bits // 64)
            return wrapped(regrouped(self._lanes(rows, lanes * words, 64), 64, 64 * words), bits)
        dtype = dtype_for(bits)
        size = rows * lanes * dtype.itemsize
        if size > _POOL_BYTES // 2:
            return np.concatenate([self._lanes(part, lanes, bits) for part in (rows // 2, rows - rows // 2)])
        self._position = (self._position + 104729 * 8) % (_POOL_BYTES // 2)
        return wrapped(_pool()[self._position : self._position + size].view(dtype).reshape(rows, lanes), bits)


def uninterpreted(name: str, bits: int, *inputs: Value) -> Value:
    """`bits` bits that depend on the name, and on the size and every bit of each input."""
    state = np.array([[zlib.crc32(name.encode())]], np.uint64)
    for each in inputs:
        words = (concat([each, zeros(-each.bits % 64)]) if each.bits % 64 else each).as_lanes(64).data
        salts = scrambled(np.arange(1, words.shape[1] + 1, dtype=np.uint64) + each.bits * 65537)
        state = scrambled(state + scrambled(words ^ salts).sum(axis=1, keepdims=True, dtype=np.uint64))
    stream = scrambled(state + scrambled(np.arange(1, -(-bits // 64) + 1, dtype=np.uint64)))
    return Value(stream, 64).slice(0, bits).depending_on_all(*inputs)
