"""The memories of all samples. Only the lines that a run touches exist; the others follow from their address."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from .arrays import Array, scrambled
from .layout import CONSTANTS, GLOBALS, STACK, STACK_OBJECTS, Layout
from .values import Value

LINE = 64
MAX_LINES = 1 << 20

# A line's key holds its sample, its epoch and its number. A sample's epoch counts the times that others may have
# rewritten its memory, so the lines of an earlier epoch remain as what those others saw.
_EPOCH_SHIFT, _SAMPLE_SHIFT = 26, 46
_FREE = -1
_LOADS_KEPT = 4


class MemoryFull(Exception):
    pass


class Memory:
    """`background` gives the unwritten contents of lines, from their samples and a hash of their keys.

    With `varies`, variables have their initial values only in the even samples. Lines in `blank` start undefined.
    """

    def __init__(
        self, count: int, pointer_bits: int, layout: Layout, background: Callable[[Array, Array], Array], varies: bool
    ) -> None:
        self._varies = varies
        self.blank: list[range] = []
        self.epochs = np.zeros(count, np.int64)
        self._line_mask = (1 << min(pointer_bits, 32)) // LINE - 1
        self._layout = layout
        self._background = background
        self._loads: list[tuple[Array, Array, Value]] = []
        self._size = 0
        self._keys: Array = np.zeros(0, np.int64)
        self._data: Array = np.zeros((0, LINE), np.uint8)
        self._undefined: Array = np.zeros((0, LINE), np.uint8)
        self._written: Array = np.zeros((0, LINE), bool)
        self._has_undefined = False
        self._stack_rows: Array = np.zeros(0, np.int64)
        self._table = np.full(1, _FREE, np.int64)

    def load(self, samples: Array, addresses: Array, size: int) -> Value:
        places = self._places(samples, addresses, size)
        value = Value(self._data.take(places), 8, self._undefined.take(places) if self._has_undefined else None)
        if len(self._loads) < _LOADS_KEPT:
            self._loads.append((samples, addresses, value))
        return value

    def first_loads(self, sample: int) -> Iterator[tuple[int, Value]]:
        """The addresses and values of a sample's first few loads."""
        for samples, addresses, value in self._loads:
            if (row := np.flatnonzero(samples == sample)).size:
                loaded = value.rows(row)
                yield int(addresses[row[0] % len(addresses), 0]), loaded.as_scalar() if loaded.bits <= 64 else loaded

    def store(self, samples: Array, addresses: Array, value: Value) -> None:
        value = value.as_lanes(8)
        places = self._places(samples, addresses, value.lanes)
        self._data.reshape(-1)[places] = value.data
        self._written.reshape(-1)[places] = True
        self._has_undefined |= value.undefined is not None
        if self._has_undefined:
            self._undefined.reshape(-1)[places] = value.undefined_bits

    def scramble_stack(self, samples: Array, tops: Array, grows_up: bool) -> None:
        """Puts garbage in the lines beyond each sample's stack pointer, as a callee's frame would."""
        if self._stack_rows.size:
            limits = np.full(len(self.epochs), STACK.stop if grows_up else STACK.start)
            limits[samples] = tops[:, 0]
            keys = self._keys[self._stack_rows]
            addresses, limits = address_of(keys), limits[sample_of(keys)]
            rows = self._stack_rows[addresses >= limits if grows_up else addresses + LINE <= limits]
            self._data[rows] = scrambled(self._data[rows].view(np.uint64) + 1).view(np.uint8)

    def written_lines(self) -> Array:
        """The keys of the lines outside the stack that were stored to."""
        keys: Array = self._keys[: self._size][self._written[: self._size].any(axis=1)]
        addresses = address_of(keys)
        return keys[(addresses < STACK_OBJECTS.start) | (addresses >= 1 << 20)]

    def lines(self, keys: Array) -> tuple[Value, Array]:
        """Their contents, a row each, and which of their bytes were written."""
        rows = self._rows(keys)
        return Value(self._data[rows], 8, self._undefined[rows]), self._written[rows]

    def _places(self, samples: Array, addresses: Array, size: int) -> Array:
        """Where each accessed byte is in `_data`."""
        addresses = np.broadcast_to(addresses.astype(np.int64), (len(samples), 1))
        offsets = addresses % LINE + np.arange(size)
        numbers = (addresses // LINE + np.arange(offsets[:, -1].max() // LINE + 1)) & self._line_mask
        is_private = (numbers >= CONSTANTS.start // LINE) & (numbers < (1 << 20) // LINE)
        epochs = np.where(is_private, 0, self.epochs[samples, None])
        keys = samples[:, None].astype(np.int64) << _SAMPLE_SHIFT | epochs << _EPOCH_SHIFT | numbers
        rows = self._rows(keys.ravel()).reshape(keys.shape)
        lines = rows if rows.shape[1] == 1 else np.take_along_axis(rows, offsets // LINE, axis=1)
        return np.asarray(lines * LINE + offsets % LINE)

    def _rows(self, keys: Array) -> Array:
        """Finds or makes the lines with these distinct keys."""
        rows = self._find(keys)
        missing = np.flatnonzero(rows == _FREE)
        if len(missing):
            rows[missing] = self._add(keys[missing])
        return rows

    def _find(self, keys: Array) -> Array:
        slots = self._home(keys)
        rows: Array = self._table[slots]
        probing = np.flatnonzero(rows != _FREE)
        while len(probing := probing[self._keys[rows[probing]] != keys[probing]]):
            slots[probing] = (slots[probing] + 1) % len(self._table)
            rows[probing] = self._table[slots[probing]]
            probing = probing[rows[probing] != _FREE]
        return rows

    def _home(self, keys: Array) -> Array:
        return (scrambled(keys.view(np.uint64)) & len(self._table) - 1).astype(np.intp)

    def _add(self, keys: Array) -> Array:
        rows = np.arange(self._size, self._size + len(keys))
        if rows[-1] >= len(self._keys):
            self._grow(1 << int(rows[-1]).bit_length() + 1)
        self._size += len(keys)
        self._keys[rows] = keys
        self._data[rows] = self._background(sample_of(keys), scrambled(keys.view(np.uint64)))
        self._apply_image(keys, rows)
        addresses = address_of(keys)
        self._stack_rows = np.concatenate(
            [self._stack_rows, rows[(addresses >= STACK.start) & (addresses < STACK.stop)]]
        )
        for zone in self.blank:
            if (blank := rows[(addresses >= zone.start) & (addresses < zone.stop)]).size:
                self._undefined[blank], self._has_undefined = 0xFF, True
        self._enter(rows)
        return rows

    def _grow(self, capacity: int) -> None:
        if capacity > 2 * MAX_LINES:
            raise MemoryFull
        self._keys, self._data, self._undefined, self._written = (
            np.concatenate([old, np.zeros((capacity - len(old), *old.shape[1:]), old.dtype)])
            for old in (self._keys, self._data, self._undefined, self._written)
        )
        self._table = np.full(4 * capacity, _FREE, np.int64)
        self._enter(np.arange(self._size))

    def _enter(self, rows: Array) -> None:
        slots = self._home(self._keys[rows])
        while len(rows):
            is_free = self._table[slots] == _FREE
            self._table[slots[is_free]] = rows[is_free]
            lost = self._table[slots] != rows
            rows, slots = rows[lost], (slots[lost] + 1) % len(self._table)

    def _apply_image(self, keys: Array, rows: Array) -> None:
        addresses = address_of(keys)
        is_initial = (epoch_of(keys) == 0) & (addresses >= GLOBALS.start) & (addresses < CONSTANTS.stop)
        if self._varies:
            is_initial &= (sample_of(keys) % 2 == 0) | (addresses >= CONSTANTS.start)
        if not is_initial.any():
            return
        addresses = np.where(is_initial, addresses, -1)
        for start, data in self._layout.image.items():
            inside = np.flatnonzero((addresses >= start) & (addresses < start + len(data)))
            if len(inside):
                lines = np.frombuffer(data + bytes(-len(data) % LINE), np.uint8).reshape(-1, LINE)
                self._data[rows[inside]] = lines[(addresses[inside] - start) // LINE]


def sample_of(keys: Array) -> Array:
    return keys >> _SAMPLE_SHIFT


def epoch_of(keys: Array) -> Array:
    return keys >> _EPOCH_SHIFT & (1 << _SAMPLE_SHIFT - _EPOCH_SHIFT) - 1


def address_of(keys: Array) -> Array:
    return (keys & (1 << _EPOCH_SHIFT) - 1) * LINE
