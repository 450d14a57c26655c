"""Values, as people read them."""

from __future__ import annotations

from .arrays import ones
from .values import Value


def lane_text(value: Value, row: int, lane: int) -> str:
    """In hexadecimal, with `?` for each digit that has an undefined bit."""
    row = row if len(value.data) > 1 else 0
    number, undefined = int(value.data[row, lane]), int(value.undefined_bits[row, lane])
    shifts = reversed(range(0, value.lane_bits, 4))
    return "0x" + "".join("?" if undefined >> shift & ones(4) else f"{number >> shift & ones(4):x}" for shift in shifts)


def value_text(value: Value, row: int) -> str:
    lanes = [lane_text(value, row, lane) for lane in range(value.lanes)]
    if len(lanes) == 1:
        return lanes[0]
    return f"<{len(lanes)} x {lanes[0]}>" if len(set(lanes)) == 1 else f"<{', '.join(lanes)}>"
