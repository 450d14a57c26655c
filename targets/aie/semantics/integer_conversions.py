"""SRS and UPS between accumulators and vectors, and packing between lane widths.

An intrinsic's name fixes the lane width, and its last operand is the sign. An instruction reads both from registers.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.arrays import Array, ones
from gisel.emulate.meanings import Meaning, documented, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, computed, undefined

from .converting import Conversion, narrowing, widening
from .rounding import SHIFT_BITS, opaque_where, rounding_mode, rounds_up

_API = "AMD's API"
_UPS = "AMD's API; that it saturates follows from its reading crSat"
_SATURATIONS = _WRAP, _SATURATE, _SYMMETRIC = 0, 1, 3
# AIE2 takes the top four shifts as negative ones.
_MAX_SHIFT = 59
_ACCUMULATOR_LANES, _PACKED_LANES = (32, 64), (4, 8)


def meanings(target: Target) -> Iterator[Meaning]:
    for ratio, bits in product((2, 4), _ACCUMULATOR_LANES):
        for size in (256, 512):
            lanes = size * ratio // bits
            srs, ups = (partial(convert, ratio=ratio, bits=bits) for convert in (shift_round_saturate, upshift))
            yield documented(f".I{size}.v{lanes}.acc{bits}.srs", _claiming("crsrsmode", srs), _API)
            yield inferred(f".acc{bits}.v{lanes}.I{size}.ups", _claiming("crupsmode", ups), _UPS)
    for size, bits in product((512, 1024), _PACKED_LANES):
        packs, unpacks = (partial(convert, bits=bits) for convert in (pack, unpack))
        yield documented(f".pack.I{size}.I{bits}.I{2 * bits}", _claiming("crpacksize", packs), _API)
        yield documented(f".unpack.I{size}.I{2 * bits}.I{bits}", _claiming("crunpacksize", unpacks), _API)
    for n in (0, 1):
        for ratio in (2, 4):
            shifting = _by_registers(partial(shift_round_saturate, ratio=ratio), f"srssign{n}", "crsrsmode")
            yield from narrowing(target, f"SRS_{ratio}x_.*Sign{n}", shifting, documented, _API)
            shifting = _by_registers(partial(upshift, ratio=ratio), f"upssign{n}", "crupsmode")
            yield from widening(target, f"UPS_{ratio}x_.*Sign{n}", shifting, ratio, inferred, _UPS)
        packing = _by_registers(pack, f"packsign{n}", "crpacksize", _PACKED_LANES)
        yield from narrowing(target, f"PACK_.*Sign{n}", packing, documented, _API)
        packing = _by_registers(unpack, f"unpacksign{n}", "crunpacksize", _PACKED_LANES)
        yield from widening(target, f"UNPACK_.*Sign{n}", packing, 2, documented, _API)


def _claiming(mode: str, convert: Callable[..., Value]) -> Conversion:
    """Peano's code for an intrinsic sets the register for its lane width, and does not restore it."""

    def behaviour(x: Step, *inputs: Value) -> Value:
        x.write(mode, undefined(32))
        return convert(x, *inputs)

    return behaviour


def _by_registers(
    convert: Callable[..., Value], sign: str, mode: str, widths: tuple[int, int] = _ACCUMULATOR_LANES
) -> Conversion:
    def behaviour(x: Step, *inputs: Value) -> Value:
        is_wide = _flag(x.read(mode))
        results = [convert(x, *inputs, x.read(sign), bits=widths[each]) for each in np.unique(is_wide.data)]
        return choose(is_wide.data == 0, results[0], results[-1]).depending_on_all(is_wide)

    return behaviour


def _flag(value: Value) -> Value:
    return value.as_scalar().extended(1)


def _saturation(x: Step) -> Value:
    mode = x.read("crsat")
    return mode.undefined_where(~np.isin(mode.data, _SATURATIONS))


def _limits(saturation: Value, is_signed: Array, bits: int) -> tuple[Array, Array]:
    most = np.where(is_signed, ones(bits - 1), ones(min(bits, 63)))
    return np.where(is_signed, -most - (saturation.data != _SYMMETRIC), 0), most


def _narrowed(x: Step, numbers: Array, sign: Value, bits: int) -> Value:
    saturation = _saturation(x)
    clamped = np.clip(numbers, *_limits(saturation, sign.data != 0, bits))
    return computed(np.where(saturation.data == _WRAP, numbers, clamped), bits).depending_on_all(saturation, sign)


def _unless_far(x: Step, result: Value, source: Value, shift: Value, bits: int, *settings: Value) -> Value:
    too_far = shift.data > min(bits - 1, _MAX_SHIFT)
    result = opaque_where(x, too_far, "a shift past an accumulator's lane", result, source, shift, *settings)
    return result.depending_on(source).depending_on_all(shift, *settings)


def shift_round_saturate(x: Step, accumulator: Value, shift: Value, sign: Value, *, ratio: int, bits: int) -> Value:
    """An accumulator's lanes, of `bits`, are always signed: `sign` only chooses the limits."""
    source, shift, sign, mode = accumulator.as_lanes(bits), shift.extended(SHIFT_BITS), _flag(sign), rounding_mode(x)
    numbers, count = source.signed.astype(np.int64), shift.numbers()
    floor = numbers >> count
    rounded = floor + rounds_up(mode, floor, numbers - (floor << count), 1 << np.maximum(count - 1, 0))
    result = _narrowed(x, rounded, sign, bits // ratio)
    return _unless_far(x, result, source, shift, bits, sign, mode, _saturation(x))


def upshift(x: Step, vector: Value, shift: Value, sign: Value, *, ratio: int, bits: int) -> Value:
    source, shift, sign = vector.as_lanes(bits // ratio), shift.extended(SHIFT_BITS), _flag(sign)
    numbers, count, saturation = source.numbers(sign.data != 0), shift.numbers(), _saturation(x)
    least, most = _limits(saturation, np.array(True), bits)
    # The limits are shifted down, since the shifted lane may not fit 64 bits.
    below = np.where(saturation.data == _SYMMETRIC, numbers < -(most >> count), numbers < least >> count)
    clamped = np.where(below, least, np.where(numbers > most >> count, most, numbers << count))
    result = computed(np.where(saturation.data == _WRAP, numbers << count, clamped), bits)
    return _unless_far(x, result, source, shift, bits, sign, saturation)


def pack(x: Step, vector: Value, sign: Value, *, bits: int) -> Value:
    source, sign = vector.as_lanes(2 * bits), _flag(sign)
    return _narrowed(x, source.numbers(sign.data != 0), sign, bits).depending_on(source)


def unpack(x: Step, vector: Value, sign: Value, *, bits: int) -> Value:
    source, sign = vector.as_lanes(bits), _flag(sign)
    widened = choose(sign.data != 0, source.extended(2 * bits, signed=True), source.extended(2 * bits))
    return widened.depending_on_all(sign)
