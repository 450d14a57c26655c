"""When the instructions that both cores have read, write and hold what, after Peano's itineraries.

The bypass `move` leads from the move slot's vector result to its vector inputs, and `acc` from the multiplier's
result to its accumulator inputs.

Peano's units are left out or merged where that changes no conflict: one that a single slot uses always in the same
cycle, one that is held only at a fixed distance from another (the upshifter's stages from its write port, the store
path's from its address), and the write port of a single register, for which two writes are in order anyway.
"""

from __future__ import annotations

from collections.abc import Iterable

from gisel.describe.target import Target
from gisel.describe.timing import Row, Timings


def core_timings(target: Target, rows: Iterable[Row]) -> Timings:
    return Timings(target, rows, delay_slots=5, loop_registers="ls le lc", loop_setup_bytes=112)
