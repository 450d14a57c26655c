"""Floating-point operations, which round to nearest even. A NaN's sign and payload may be anything."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from ...describe.target import Target
from ...mir.operands import Predicate
from ..arrays import Array, ones
from ..floats import Format, Rounding, sum_rounded_to_odd
from ..meanings import Meaning, Unsupported, documented
from ..step import Step
from ..values import Value, computed, constant
from .bits import and_, or_, xor
from .integers import limits

FloatOperation = Callable[..., Value]


def meanings(target: Target) -> Iterator[Meaning]:
    others: dict[str, FloatOperation] = {"FMA": fused_multiply_add, "FLDEXP": scale}
    for name, behaviour in (UNARY | BINARY | others).items():
        yield documented(f"G_{name} G_STRICT_{name}", behaviour)
    yield documented("G_FMAD", lambda x, a, b, c: BINARY["FADD"](x, BINARY["FMUL"](x, a, b), c))
    yield documented("G_FNEG", lambda x, a: xor(x, a, _sign_bit(a)))
    yield documented("G_FABS", magnitude)
    yield documented("G_FCOPYSIGN", copy_sign)
    yield documented("G_FPOWI", power)
    yield documented("G_FSINCOS", lambda x, a: (UNARY["FSIN"](x, a), UNARY["FCOS"](x, a)))
    yield documented("G_FMODF", fraction_and_whole)
    yield documented("G_FFREXP", _fraction_and_exponent)
    yield documented("G_FPEXT G_FPTRUNC", lambda x, a: convert(x, a, x.lane_bits()))
    yield documented("G_INTRINSIC_FPTRUNC_ROUND", _truncate_rounding)
    yield documented("G_LROUND G_LLROUND", lambda x, a: to_integer(x, a, x.lane_bits(), True, round_half_away))
    yield documented(
        "G_INTRINSIC_LRINT G_INTRINSIC_LLRINT", lambda x, a: to_integer(x, a, x.lane_bits(), True, np.rint)
    )
    yield documented("G_FCMP", lambda x, predicate, a, b: computed(compare(x, predicate, a, b), x.lane_bits(), a, b))
    yield documented("G_IS_FPCLASS", _classify)
    for letter, signed in (("U", False), ("S", True)):
        yield from _conversions(letter, signed)


def _conversions(letter: str, signed: bool) -> Iterator[Meaning]:
    yield documented(f"G_FPTO{letter}I", lambda x, a: to_integer(x, a, x.lane_bits(), signed))
    yield documented(f"G_FPTO{letter}I_SAT", lambda x, a: to_integer(x, a, x.lane_bits(), signed, saturates=True))
    yield documented(f"G_{letter}ITOFP", lambda x, a: from_integer(x, a, x.lane_bits(), signed))


def floats_in(x: Step, a: Value) -> Array:
    return x.float_format(a.lane_bits).decode(a.data)


def encoded(x: Step, floats: Array, format: Format, rounding: Rounding = np.rint) -> Value:
    return x.loosened(Value(format.encode(floats, rounding), format.bits), np.isnan(floats), ~format.quiet_nan)


def as_float(x: Step, floats: Array, bits: int, *inputs: Value) -> Value:
    return encoded(x, floats, x.float_format(bits)).depending_on(*inputs)


def computing(operation: Callable[..., Array]) -> FloatOperation:
    """C has no functions of 16-bit floats, so LLVM rounds those of a `float`. Arithmetic comes out the same."""

    def behaviour(x: Step, *inputs: Value) -> Value:
        bits, result = inputs[0].lane_bits, operation(*(floats_in(x, a) for a in inputs))
        return as_float(x, result.astype(np.float32).astype(np.float64) if bits == 16 else result, bits, *inputs)

    return behaviour


def round_half_away(floats: Array) -> Array:
    whole = np.trunc(floats)
    return np.where(abs(floats - whole) >= 0.5, whole + np.copysign(1.0, floats), whole)


def _extreme(pick: Callable[[Array, Array], Array], ignores_nan: bool, orders_zeros: bool) -> FloatOperation:
    def behaviour(x: Step, a: Value, b: Value) -> Value:
        left, right = floats_in(x, a), floats_in(x, b)
        if ignores_nan:
            left, right = np.where(np.isnan(left), right, left), np.where(np.isnan(right), left, right)
        zeros = (left == 0) & (right == 0) & (np.signbit(left) != np.signbit(right))
        picked = np.where(zeros, np.copysign(0.0, pick(np.array(-1.0), np.array(1.0))), pick(left, right))
        return x.loosened(as_float(x, picked, a.lane_bits, a, b), zeros & (not orders_zeros), 1 << a.lane_bits - 1)

    return behaviour


_UNARY: dict[str, Callable[[Array], Array]] = {
    **{"FCANONICALIZE": np.positive, "FSQRT": np.sqrt, "FCEIL": np.ceil, "FFLOOR": np.floor},
    **dict.fromkeys(("FRINT", "FNEARBYINT", "INTRINSIC_ROUNDEVEN"), np.rint),
    **{"INTRINSIC_TRUNC": np.trunc, "INTRINSIC_ROUND": round_half_away, "FEXP10": lambda a: 10.0**a},
    **{f"F{name.upper()}": getattr(np, name) for name in "exp exp2 log log2 log10 sin cos tan sinh cosh tanh".split()},
    **{f"FA{name.upper()}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan")},
}
_BINARY = {"FADD": np.add, "FSUB": np.subtract, "FMUL": np.multiply, "FDIV": np.divide, "FREM": np.fmod}
UNARY = {name: computing(operation) for name, operation in _UNARY.items()}
BINARY = {name: computing(operation) for name, operation in {**_BINARY, "FPOW": np.power, "FATAN2": np.arctan2}.items()}
for _end, _pick in (("MIN", np.minimum), ("MAX", np.maximum)):
    BINARY[f"F{_end}NUM"] = _extreme(_pick, ignores_nan=True, orders_zeros=False)
    BINARY[f"F{_end}NUM_IEEE"] = BINARY[f"F{_end}IMUMNUM"] = _extreme(_pick, ignores_nan=True, orders_zeros=True)
    BINARY[f"F{_end}IMUM"] = _extreme(_pick, ignores_nan=False, orders_zeros=True)


def _exact_multiply_add(a: float, b: float, c: float) -> float:
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + c
    if not math.isfinite(c):
        return c
    exact = Fraction(a) * Fraction(b) + Fraction(c)
    return _nearest_double(exact) if exact else 0.0 if c else a * b + c


def _nearest_double(exact: Fraction | int) -> float:
    try:
        return float(exact)
    except OverflowError:
        return math.inf if exact > 0 else -math.inf


def fused_multiply_add(x: Step, a: Value, b: Value, c: Value) -> Value:
    left, right, addend = (floats_in(x, each) for each in (a, b, c))
    if a.lane_bits == 64:
        return as_float(x, np.vectorize(_exact_multiply_add)(left, right, addend), 64, a, b, c)
    return as_float(x, sum_rounded_to_odd(left * right, addend), a.lane_bits, a, b, c)


def scale(x: Step, a: Value, exponent: Value) -> Value:
    powers = np.clip(exponent.numbers(True), -4096, 4096).astype(np.int32)
    return as_float(x, np.ldexp(floats_in(x, a), powers), a.lane_bits, a, exponent)


def power(x: Step, a: Value, exponent: Value) -> Value:
    return as_float(x, floats_in(x, a) ** exponent.numbers(True).astype(np.float64), a.lane_bits, a, exponent)


def fraction_and_whole(x: Step, a: Value) -> list[Value]:
    return [as_float(x, part, a.lane_bits, a) for part in np.modf(floats_in(x, a))]


def _fraction_and_exponent(x: Step, a: Value) -> tuple[Value, Value]:
    fraction, exponent = np.frexp(floats_in(x, a))
    power = computed(exponent, x.lane_bits(1), a).undefined_where(~np.isfinite(fraction))
    return as_float(x, fraction, a.lane_bits, a), power


def _sign_bit(a: Value) -> Value:
    return constant(1 << a.lane_bits - 1, a.lane_bits)


def magnitude(x: Step, a: Value) -> Value:
    return and_(x, a, constant(ones(a.lane_bits - 1), a.lane_bits))


def copy_sign(x: Step, a: Value, sign: Value) -> Value:
    bit = sign.moved(lambda lanes: lanes >> sign.lane_bits - 1).extended(a.lane_bits)
    return or_(x, magnitude(x, a), bit.moved(lambda lanes: lanes << a.lane_bits - 1))


def convert(x: Step, a: Value, bits: int) -> Value:
    """LLVM lets a signalling NaN stay one when it is widened, which a plain shift does."""
    floats, quiet_bits = floats_in(x, a), [1 << x.float_format(each).fraction_bits - 1 for each in (a.lane_bits, bits)]
    signals = np.isnan(floats) & (a.data & quiet_bits[0] == 0) & (bits > a.lane_bits)
    return x.loosened(as_float(x, floats, bits, a), signals, quiet_bits[1])


def _truncate_rounding(x: Step, a: Value, mode: int) -> Value:
    roundings: list[Rounding] = [np.trunc, np.rint, np.ceil, np.floor, round_half_away]
    if mode not in range(len(roundings)):
        raise Unsupported(f"{x.instr.opcode.name} has no meaning for the rounding mode {mode}")
    floats, format = floats_in(x, a), x.float_format(x.lane_bits())
    # Only a mode that can round a number away from zero takes it to infinity.
    largest = format.decode(np.array([format.infinity - 1], np.uint64))
    overflows = abs(roundings[mode](np.copysign(0.75, floats))) == 1
    kept = np.where(overflows | np.isinf(floats), floats, np.clip(floats, -largest, largest))
    return encoded(x, kept, format, roundings[mode]).depending_on(a)


def to_integer(
    x: Step, a: Value, bits: int, signed: bool, rounding: Rounding = np.trunc, saturates: bool = False
) -> Value:
    whole = rounding(floats_in(x, a))
    least, most = limits(bits, signed)
    below, above = whole < _nearest_double(least), whole >= _nearest_double(most + 1)
    outside = below | above | ~np.isfinite(whole)
    inside = np.where(outside, 0.0, whole)
    numbers = inside.astype(np.int64) if bits < 63 else np.vectorize(int, otypes=[object])(inside)
    if saturates:
        numbers[below | (whole == -np.inf)], numbers[above] = least, most
    return computed(numbers, bits, a).undefined_where(outside & (not saturates))


def _rounded_to_odd(number: int) -> float:
    """A double that rounds to a narrower format as the integer itself would."""
    excess = max(abs(number).bit_length() - 53, 0)
    kept = abs(number) >> excess | (abs(number) & ones(excess) != 0)
    return _nearest_double(kept << excess) * (-1 if number < 0 else 1)


def from_integer(x: Step, a: Value, bits: int, signed: bool) -> Value:
    numbers = a.numbers(signed)
    if a.lane_bits > 53:
        numbers = np.frompyfunc(_nearest_double if bits == 64 else _rounded_to_odd, 1, 1)(numbers.astype(object))
    return as_float(x, numbers.astype(np.float64), bits, a)


def compare(x: Step, predicate: Predicate, a: Value, b: Value) -> Array:
    left, right = floats_in(x, a), floats_in(x, b)
    name, unordered = predicate.name, np.isnan(left) | np.isnan(right)
    never = np.zeros_like(unordered)
    special = {"false": never, "true": ~never, "ord": ~unordered, "uno": unordered}
    if name in special:
        return special[name]
    less, equal, greater = left < right, left == right, left > right
    holds = {"eq": equal, "gt": greater, "ge": greater | equal, "lt": less, "le": less | equal, "ne": less | greater}
    truths: Array = holds[name[1:]] | (unordered & (name[0] == "u"))
    return truths


def _classify(x: Step, a: Value, classes: int) -> Value:
    """LLVM's bits: the two NaNs, then from minus infinity up through normal, subnormal and zero to infinity."""
    format = x.float_format(a.lane_bits)
    size = magnitude(x, a).data
    rank = (size > 0).astype(np.int64) + (size >> format.fraction_bits > 0) + (size >= format.infinity)
    bit = np.where(a.data != size, 5 - rank, 6 + rank)
    bit = np.where(size > format.infinity, size >= format.quiet_nan, bit)
    return computed(classes >> bit & 1, x.lane_bits(), a)
