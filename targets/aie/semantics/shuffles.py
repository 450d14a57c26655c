"""`vshuffle`: each mode transposes small matrices in two vectors, and keeps one half."""

import numpy as np

from gisel.emulate.noise import uninterpreted
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, concat

SHUFFLES = "the names of the modes, which agree with a table probed on AIE2"
_BYTES = 64


def _halves(first_mode: int, bits: int, rows: int, columns: int) -> dict[int, tuple[int, int, int, int]]:
    return {first_mode + half: (bits, rows, columns, half) for half in (0, 1)}


# By mode: the bits of an element, the rows and columns of a matrix, and the half that is kept.
_TRANSPOSES = {
    **{mode: shape for n in range(6) for mode, shape in _halves(2 * n, 8 << n, 64 >> n, 2).items()},
    **{mode: shape for n in range(5) for mode, shape in _halves(12 + 2 * n, 128 >> n, 2, 4 << n).items()},
    **_halves(22, 512, 1, 2),
    34: (32, 4, 4, 0),
    35: (8, 8, 8, 0),
    **_halves(52, 16, 8, 8),
}
_FLIP_16 = 38


def _sources() -> np.ndarray[tuple[int, int], np.dtype[np.int64]]:
    """For each mode, the byte that each byte of the result comes from; -1 in a mode that is not known."""
    table = np.full((65, _BYTES), -1)
    for mode, (bits, rows, columns, half) in _TRANSPOSES.items():
        table[mode] = (
            np.arange(2 * _BYTES).reshape(-1, rows, columns, bits // 8).swapaxes(1, 2).reshape(2, _BYTES)[half]
        )
    table[_FLIP_16] = np.arange(_BYTES) ^ 2
    return table


_SOURCES = _sources()


def shuffled(x: Step, a: Value, b: Value, mode: Value) -> Value:
    sources = _SOURCES[np.minimum(mode.data[:, 0], len(_SOURCES) - 1)]
    result = concat([a, b]).as_lanes(8).picked(np.maximum(sources, 0))
    if (unknown := sources[:, :1] < 0).any():
        x.rests_on("some modes of vshuffle are opaque")
        result = choose(~unknown, result, uninterpreted("vshuffle", a.bits, a, b, mode))
    return result.depending_on(mode)
