"""Arrays of unsigned lanes of any width. Lanes of more than 64 bits are Python integers."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_NATIVE: dict[int, np.dtype[Any]] = {8: np.dtype("u1"), 16: np.dtype("<u2"), 32: np.dtype("<u4"), 64: np.dtype("<u8")}
_HOLDING = [_NATIVE[max(8, 1 << (bits - 1).bit_length())] for bits in range(65)]


def dtype_for(bits: int) -> np.dtype[Any]:
    return _HOLDING[bits] if bits <= 64 else np.dtype(object)


def ones(bits: int) -> int:
    return (1 << bits) - 1


def wrapped(numbers: Array, bits: int) -> Array:
    """The low bits of any integers, in two's complement."""
    dtype = dtype_for(bits)
    if numbers.dtype == object:
        return (numbers & ones(bits)).astype(dtype)
    if numbers.dtype == bool:
        return numbers.view(np.uint8).astype(dtype, copy=False)
    numbers = numbers.astype(dtype, copy=False)
    return numbers if bits in _NATIVE else numbers & ones(bits)


def sign_extended(lanes: Array, bits: int) -> Array:
    if bits > 64:
        return (lanes ^ (1 << bits - 1)) - (1 << bits - 1)
    signed = lanes.view(f"<i{lanes.itemsize}")
    spare = 8 * lanes.itemsize - bits
    return signed << spare >> spare if spare else signed


def regrouped(lanes: Array, old_bits: int, new_bits: int) -> Array:
    """The same bits in lanes of another width. Lane 0 holds the lowest."""
    if old_bits in _NATIVE and new_bits in _NATIVE:
        return np.ascontiguousarray(lanes).view(_NATIVE[new_bits])
    rows, count = len(lanes), lanes.shape[1] * old_bits // new_bits
    octets = _octets(lanes, old_bits)
    if old_bits % 8 or new_bits % 8:
        bits = np.unpackbits(octets, axis=2, count=old_bits, bitorder="little")
        octets = np.packbits(bits.reshape(rows, count, new_bits), axis=2, bitorder="little")
    return _numbers(octets.reshape(rows, count, (new_bits + 7) // 8), new_bits)


def _octets(lanes: Array, bits: int) -> Array:
    size = (bits + 7) // 8
    if bits > 64:
        joined = b"".join([number.to_bytes(size, "little") for number in lanes.flat])
        return np.frombuffer(joined, np.uint8).reshape(*lanes.shape, size)
    return np.ascontiguousarray(lanes).view(np.uint8).reshape(*lanes.shape, lanes.itemsize)[:, :, :size]


def _numbers(octets: Array, bits: int) -> Array:
    rows, count, size = octets.shape
    dtype = dtype_for(bits)
    if bits > 64:
        raw = octets.tobytes()
        numbers = [int.from_bytes(raw[start : start + size], "little") for start in range(0, len(raw), size)]
        return np.array(numbers, dtype).reshape(rows, count)
    padded = np.zeros((rows, count, dtype.itemsize), np.uint8)
    padded[:, :, :size] = octets
    return padded.view(dtype)[:, :, 0]


def side_by_side(arrays: list[Array]) -> Array:
    """Joins lanes. An array of one row stands for every sample."""
    rows = max(len(array) for array in arrays)
    return np.concatenate([array if len(array) == rows else array.repeat(rows, axis=0) for array in arrays], axis=1)


def scrambled(numbers: Array) -> Array:
    """A hash of each 64-bit number: the finalizer of SplitMix64."""
    numbers = (numbers ^ numbers >> 30) * 0xBF58476D1CE4E5B9
    numbers = (numbers ^ numbers >> 27) * 0x94D049BB133111EB
    return np.asarray(numbers ^ numbers >> 31)
