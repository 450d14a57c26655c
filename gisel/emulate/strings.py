"""The C library's searches and comparisons, which LLVM also makes out of loops."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from .arrays import Array
from .generic.memory import offset_by
from .machine import Ending
from .step import Step
from .values import Value, computed, constant

MAX_SCANNED_BYTES = 1 << 16
# A check would otherwise scan that much random memory in each sample.
_MAX_RANDOM_BYTES = 2048
_UNBOUNDED = constant(-1, 32)


def length(x: Step, text: Value) -> Value:
    return computed(_scan(x, [text], _UNBOUNDED, lambda byte: byte == 0)[0], 32)


def find_byte(x: Step, block: Value, wanted: Value, size: Value) -> Value:
    x.require_defined(wanted, "looks for an undefined byte")
    distance, _ = _scan(x, [block], size, lambda byte: byte == wanted.data)
    return computed(np.where(distance < size.numbers(), block.numbers() + distance, 0), block.bits)


def compare_blocks(x: Step, first: Value, second: Value, size: Value) -> Value:
    _, (left, right) = _scan(x, [first, second], size, lambda left, right: left != right)
    return computed(left - right, 32)


def compare_strings(x: Step, first: Value, second: Value, size: Value = _UNBOUNDED) -> Value:
    _, (left, right) = _scan(x, [first, second], size, lambda left, right: (left != right) | (left == 0))
    return computed(left - right, 32)


def _scan(x: Step, starts: list[Value], size: Value, is_end: Callable[..., Array]) -> tuple[Array, list[Array]]:
    """How many bytes each sample passed, and the last that it read from each start."""
    x.require_defined(size, "has an undefined size")
    passed = np.zeros((len(x.samples), 1), np.int64)
    last, going = [passed] * len(starts), passed < size.numbers()
    limit = _MAX_RANDOM_BYTES if x.machine.shares_memory else MAX_SCANNED_BYTES
    for offset in range(limit):
        if not going.any():
            break
        read = [x.load(offset_by(x, start, offset), 1, going) for start in starts]
        for byte in read:
            x.fault(going & (byte.undefined_bits != 0), "reads an undefined byte")
        last = [np.where(going, byte.numbers(), old) for byte, old in zip(read, last, strict=True)]
        going = going & ~is_end(*last) & (x.machine.stopped[x.samples, None] == 0)
        passed = passed + going
        going &= passed < size.numbers()
    x.fault(going, f"reads more than the limit of {limit:,} bytes", Ending.UNFINISHED)
    return passed, last
