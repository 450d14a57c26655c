"""Logic, shifts and counts of bits, lane by lane."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ...describe.target import Target
from ..arrays import Array, ones, regrouped, sign_extended, wrapped
from ..meanings import Behaviour, Meaning, documented
from ..step import Step
from ..values import Value, computed
from .integers import saturated


def meanings(target: Target) -> Iterator[Meaning]:
    yield documented("G_AND", and_)
    yield documented("G_OR", or_)
    yield documented("G_XOR", xor)
    yield documented(
        "G_PTRMASK", lambda x, base, mask: and_(x, base, inverted(inverted(mask).extended(base.lane_bits)))
    )
    yield documented("G_SHL", shift_left)
    yield documented("G_LSHR", shift_right)
    yield documented("G_ASHR", shift_right_signed)
    yield documented("G_FSHL", lambda x, high, low, amount: funnel(x, high, low, amount, leftward=True))
    yield documented("G_FSHR", lambda x, high, low, amount: funnel(x, high, low, amount, leftward=False))
    yield documented("G_ROTL", lambda x, a, amount: funnel(x, a, a, amount, leftward=True))
    yield documented("G_ROTR", lambda x, a, amount: funnel(x, a, a, amount, leftward=False))
    for letter, signed in (("U", False), ("S", True)):
        yield documented(f"G_{letter}SHLSAT", _saturating_shift(signed))
        yield documented(f"G_{letter}BFX", _bit_field(signed))
    yield documented("G_BSWAP", lambda x, a: reversed_units(a, 8))
    yield documented("G_BITREVERSE", lambda x, a: reversed_units(a, 1))
    for name, count in (("CTPOP", ones_in), ("CTLZ", leading_zeros), ("CTTZ", trailing_zeros), ("CTLS", spare_signs)):
        yield documented(f"G_{name}", _counting(count, zero_is_undefined=False))
        if name.endswith("Z"):
            yield documented(f"G_{name}_ZERO_UNDEF", _counting(count, zero_is_undefined=True))


def inverted(a: Value) -> Value:
    return Value(a.data ^ ones(a.lane_bits), a.lane_bits, a.undefined)


def and_(x: Step, a: Value, b: Value) -> Value:
    b = b.as_lanes(a.lane_bits)
    if a.undefined is None and b.undefined is None:
        return Value(a.data & b.data, a.lane_bits)
    may_be_one = (a.data | a.undefined_bits) & (b.data | b.undefined_bits)
    return Value(a.data & b.data, a.lane_bits, (a.undefined_bits | b.undefined_bits) & may_be_one).poisoned_by(a, b)


def or_(x: Step, a: Value, b: Value) -> Value:
    b = b.as_lanes(a.lane_bits)
    if a.undefined is None and b.undefined is None:
        return Value(a.data | b.data, a.lane_bits)
    return inverted(and_(x, inverted(a), inverted(b)))


def xor(x: Step, a: Value, b: Value) -> Value:
    b = b.as_lanes(a.lane_bits)
    result = Value(a.data ^ b.data, a.lane_bits, a.undefined)
    return result if b.undefined is None else result.undefined_in(b.undefined)


def _shifting(move: Callable[[Array, Array, int], Array]) -> Callable[[Step, Value, Value], Value]:
    def behaviour(x: Step, a: Value, amount: Value) -> Value:
        too_far = amount.data >= a.lane_bits
        counts = np.where(too_far, 0, amount.data)
        shifted = a.moved(lambda lanes: wrapped(move(lanes, counts, a.lane_bits), a.lane_bits))
        return shifted.undefined_where(too_far).poisoned_by(a).depending_on(amount)

    return behaviour


def _shift_signed(lanes: Array, counts: Array, bits: int) -> Array:
    signed = sign_extended(lanes, bits)
    return np.asarray(signed >> counts.astype(signed.dtype))


shift_left = _shifting(lambda lanes, counts, bits: lanes << counts.astype(lanes.dtype))
shift_right = _shifting(lambda lanes, counts, bits: lanes >> counts.astype(lanes.dtype))
shift_right_signed = _shifting(_shift_signed)


def funnel(x: Step, high: Value, low: Value, amount: Value, leftward: bool) -> Value:
    bits = high.lane_bits
    counts = amount.numbers() % bits
    wide_high = high.extended(2 * bits).moved(lambda lanes: lanes << bits)
    both = or_(x, wide_high, low.extended(2 * bits))
    return shift_right(x, both, computed(bits - counts if leftward else counts, 32, amount)).extended(bits)


def _saturating_shift(signed: bool) -> Behaviour:
    def behaviour(x: Step, a: Value, amount: Value) -> Value:
        too_far, numbers = amount.data >= a.lane_bits, a.numbers(signed, a.lane_bits)
        exact = numbers << np.where(too_far, 0, amount.data).astype(numbers.dtype)
        return computed(saturated(exact, a.lane_bits, signed), a.lane_bits, a, amount).undefined_where(too_far)

    return behaviour


def _bit_field(signed: bool) -> Behaviour:
    def behaviour(x: Step, a: Value, position: Value, width: Value) -> Value:
        above = a.lane_bits - position.numbers(room=2) - width.numbers(room=2)
        on_top = shift_left(x, a, computed(above, 64, position, width)).undefined_where(above < 0)
        return (shift_right_signed if signed else shift_right)(x, on_top, computed(a.lane_bits - width.numbers(), 64))

    return behaviour


def reversed_units(a: Value, unit: int) -> Value:
    count = a.lane_bits // unit
    order = np.arange(a.lanes * count).reshape(a.lanes, count)[:, ::-1].reshape(1, -1)
    return a.as_lanes(unit).picked(order).as_lanes(a.lane_bits)


def _bits_of(a: Value) -> Array:
    return regrouped(a.data, a.lane_bits, 1).reshape(len(a.data), a.lanes, a.lane_bits)


def _zeros_before_a_one(bits: Array) -> Array:
    firsts: Array = bits.argmax(axis=2)
    return np.where(bits.any(axis=2), firsts, bits.shape[2])


def ones_in(a: Value) -> Array:
    counts: Array = _bits_of(a).sum(axis=2)
    return counts


def leading_zeros(a: Value) -> Array:
    return _zeros_before_a_one(_bits_of(a)[:, :, ::-1])


def trailing_zeros(a: Value) -> Array:
    return _zeros_before_a_one(_bits_of(a))


def spare_signs(a: Value) -> Array:
    """How many bits below the sign are equal to it."""
    bits = _bits_of(a)[:, :, ::-1]
    return np.asarray(_zeros_before_a_one(bits ^ bits[:, :, :1]) - 1)


def _counting(count: Callable[[Value], Array], zero_is_undefined: bool) -> Behaviour:
    return lambda x, a: computed(count(a), x.lane_bits(), a).undefined_where((a.data == 0) & zero_is_undefined)
