"""`vshuffle`: each mode transposes or mirrors small matrices in two vectors, and keeps one half."""

import re
from functools import cache
from importlib import import_module

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.arrays import Array
from gisel.emulate.noise import uninterpreted
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, concat

SHUFFLES = "the names of the modes, which agree with a table probed on AIE2"
_BYTES = 64


def shuffled(x: Step, a: Value, b: Value, mode: Value) -> Value:
    table = _sources(x.machine.semantics.target)
    sources = table[np.minimum(mode.data[:, 0], len(table) - 1)]
    result = concat([a, b]).as_lanes(8).picked(np.maximum(sources, 0))
    if (unknown := sources[:, :1] < 0).any():
        x.rests_on("the modes of vshuffle that have no name are opaque")
        result = choose(~unknown, result, uninterpreted("vshuffle", a.bits, a, b, mode))
    return result.depending_on(mode)


@cache
def _sources(target: Target) -> Array:
    """For each mode, the byte that each byte of the result comes from; -1 in a mode that has no name.

    A name has the bits of an element, and the rows and columns of a matrix. One that fills both vectors has a second
    mode for the upper half.
    """
    modes: dict[str, int] = import_module(".semantics.shuffle_modes", target.package).MODES
    table = np.full((max(modes.values()) + 3, _BYTES), -1)
    for name, mode in modes.items():
        bits, rows, columns = map(int, re.findall(r"\d+", name))
        places = np.arange(2 * _BYTES).reshape(-1, rows, columns, bits // 8)
        moved = places[:, :, ::-1] if name.endswith("flip") else places.swapaxes(1, 2)
        halves = 2 if len(places) == 1 else 1
        table[mode : mode + halves] = moved.reshape(2, _BYTES)[:halves]
    return table
