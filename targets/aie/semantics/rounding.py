"""What every conversion shares: the rounding modes of `crRnd`, and the lanes whose value no source gives."""

import numpy as np

from gisel.emulate.arrays import Array, scrambled
from gisel.emulate.floats import Rounding
from gisel.emulate.noise import uninterpreted
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, computed

SHIFT_BITS = 6
"""What an s register keeps of a shift."""
_NEAREST = 8
_MODES = (0, 1, 2, 3, 8, 9, 10, 11, 12, 13)


def rounding_mode(x: Step) -> Value:
    mode = x.read("crrnd")
    return mode.undefined_where(~np.isin(mode.data, _MODES))


def is_to_nearest(mode: Value) -> Array:
    return mode.data >= _NEAREST


def rounds_up(mode: Value, floor: Array, rest: Array, half: Array | float) -> Array:
    """Whether `floor + rest` becomes `floor + 1`. `half` is half of one, in the unit of `rest`.

    Modes 0 to 3 go down, up, toward zero and away from it. Modes 8 to 13 break ties in those ways, to even and to odd.
    """
    is_negative, is_odd = floor < 0, floor % 2 == 1
    direction = np.minimum(mode.data % _NEAREST, 5).astype(np.intp)
    leans_up = np.choose(direction, [False, True, is_negative, ~is_negative, is_odd, ~is_odd])
    ups: Array = (rest != 0) & np.where(is_to_nearest(mode) & (rest != half), rest > half, leans_up != 0)
    return ups


def to_whole(mode: Value) -> Rounding:
    def rounding(floats: Array) -> Array:
        whole = np.trunc(floats)
        fraction = floats - whole
        # Only the side of one half counts, and the distance of a tiny negative number from its floor is not exact.
        rest = np.where(fraction == 0, 0, 2 + np.sign(fraction - np.copysign(0.5, fraction)))
        floor = np.floor(floats)
        rounded: Array = floor + rounds_up(mode, floor, rest, 2)
        return rounded

    return rounding


def opaque_where(x: Step, unknown: Array, what: str, result: Value, source: Value, *settings: Value) -> Value:
    """In the `unknown` lanes, an arbitrary function of that lane of `source` and of the settings."""
    if not unknown.any():
        return result
    x.rests_on(f"{what} is opaque")
    noise = scrambled(source.data.astype(np.uint64) ^ uninterpreted(what, 64, *settings).data)
    return choose(~unknown, result, computed(noise, result.lane_bits))
