"""Integer arithmetic and comparison, lane by lane."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator

import numpy as np

from ...describe.target import Target
from ...mir.operands import Predicate
from ..arrays import Array, ones, wrapped
from ..meanings import Behaviour, Meaning, documented
from ..step import Step
from ..values import Value, choose, computed

Operator = Callable[..., Array]
_SIGNS = (("U", False), ("S", True))
_ORDERS = {
    "eq": operator.eq,
    "ne": operator.ne,
    "gt": operator.gt,
    "ge": operator.ge,
    "lt": operator.lt,
    "le": operator.le,
}


def meanings(target: Target) -> Iterator[Meaning]:
    yield documented("G_ADD", add)
    yield documented("G_SUB", subtract)
    yield documented("G_MUL", multiply)
    yield documented("G_PTR_ADD", lambda x, base, offset: add(x, base, offset.extended(base.lane_bits, signed=True)))
    yield documented("G_ABS", lambda x, a: computed(abs(a.numbers(True)), a.lane_bits, a))
    yield documented("G_ICMP", lambda x, predicate, a, b: computed(compare(predicate, a, b), x.lane_bits(), a, b))
    yield documented("G_SELECT", select)
    for name, reads_signed, gives_signed in (("SSAT_S", True, True), ("SSAT_U", True, False), ("USAT_U", False, False)):
        yield documented(f"G_TRUNC_{name}", _saturating_truncation(reads_signed, gives_signed))
    for letter, signed in _SIGNS:
        yield from _signed_or_not(letter, signed)


def _signed_or_not(letter: str, signed: bool) -> Iterator[Meaning]:
    yield documented(f"G_{letter}MIN", exactly(np.minimum, signed))
    yield documented(f"G_{letter}MAX", exactly(np.maximum, signed))
    yield documented(f"G_ABD{letter}", exactly(lambda a, b: abs(a - b), signed))
    yield documented(f"G_{letter}AVGFLOOR", exactly(lambda a, b: (a + b) >> 1, signed))
    yield documented(f"G_{letter}AVGCEIL", exactly(lambda a, b: (a + b + 1) >> 1, signed))
    yield documented(f"G_{letter}CMP", exactly(lambda a, b: np.sign(a - b), signed))
    yield documented(
        f"G_{letter}MULH", lambda x, a, b: computed(product(a, b, signed) >> a.lane_bits, a.lane_bits, a, b)
    )
    yield documented(f"G_{letter}MULO", lambda x, a, b: _with_overflow(x, product(a, b, signed), signed, a, b))
    yield documented(f"G_{letter}DIVREM", lambda x, a, b: divide(x, a, b, signed))
    yield documented(f"G_{letter}DIV", lambda x, a, b: divide(x, a, b, signed)[0])
    yield documented(f"G_{letter}REM", lambda x, a, b: divide(x, a, b, signed)[1])
    for name, operation in (("ADD", operator.add), ("SUB", operator.sub)):
        yield documented(f"G_{letter}{name}SAT", exactly(operation, signed, saturates=True))
        yield documented(f"G_{letter}{name}O G_{letter}{name}E", _carrying(operation, signed))
    for name, saturates in (("FIX", False), ("FIXSAT", True)):
        yield documented(f"G_{letter}MUL{name}", _fixed_point(False, signed, saturates))
        yield documented(f"G_{letter}DIV{name}", _fixed_point(True, signed, saturates))


def _modular(operation: Operator) -> Callable[[Step, Value, Value], Value]:
    def behaviour(x: Step, a: Value, b: Value) -> Value:
        result = Value(wrapped(operation(a.data, b.data), a.lane_bits), a.lane_bits)
        if a.undefined is None and b.undefined is None:
            return result
        # An undefined bit can change only those above it.
        either: Array = a.undefined_bits | b.undefined_bits
        return result.undefined_in(wrapped(either | -either, a.lane_bits))

    return behaviour


add, subtract, multiply = _modular(operator.add), _modular(operator.sub), _modular(operator.mul)


def limits(bits: int, signed: bool) -> tuple[int, int]:
    return (-1 << bits - 1, ones(bits - 1)) if signed else (0, ones(bits))


def saturated(numbers: Array, bits: int, signed: bool) -> Array:
    least, most = limits(bits, signed)
    return np.where(numbers < least, least, np.where(numbers > most, most, numbers))


def exactly(operation: Operator, signed: bool, saturates: bool = False) -> Behaviour:
    """An operation on unbounded integers."""

    def behaviour(x: Step, a: Value, b: Value) -> Value:
        exact = operation(a.numbers(signed, 2), b.numbers(signed, 2))
        return computed(saturated(exact, a.lane_bits, signed) if saturates else exact, x.lane_bits(), a, b)

    return behaviour


def product(a: Value, b: Value, signed: bool) -> Array:
    exact: Array = a.numbers(signed, b.lane_bits) * b.numbers(signed, a.lane_bits)
    return exact


def _saturating_truncation(reads_signed: bool, gives_signed: bool) -> Behaviour:
    return lambda x, a: computed(saturated(a.numbers(reads_signed), x.lane_bits(), gives_signed), x.lane_bits(), a)


def _with_overflow(x: Step, exact: Array, signed: bool, *inputs: Value) -> tuple[Value, Value]:
    least, most = limits(x.lane_bits(), signed)
    return computed(exact, x.lane_bits(), *inputs), computed((exact < least) | (exact > most), x.lane_bits(1), *inputs)


def _carrying(operation: Operator, signed: bool) -> Behaviour:
    def behaviour(x: Step, a: Value, b: Value, carry: Value | None = None) -> tuple[Value, Value]:
        exact = operation(a.numbers(signed, 2), b.numbers(signed, 2))
        if carry is None:
            return _with_overflow(x, exact, signed, a, b)
        carry = truth(x, carry)
        return _with_overflow(x, operation(exact, carry.data.astype(exact.dtype)), signed, a, b, carry)

    return behaviour


def divide(x: Step, a: Value, b: Value, signed: bool) -> tuple[Value, Value]:
    dividend, divisor = a.numbers(signed), b.numbers(signed)
    x.require_defined(b, "divides by an undefined value")
    x.fault(divisor == 0, "divides by zero")
    if signed:
        x.fault((dividend == limits(a.lane_bits, True)[0]) & (divisor == -1), "overflows in a division")
    divisor = np.where(divisor == 0, 1, divisor)
    quotient = abs(dividend) // abs(divisor) * np.sign(dividend) * np.sign(divisor)
    return computed(quotient, a.lane_bits, a), computed(dividend - quotient * divisor, a.lane_bits, a)


def _fixed_point(divides: bool, signed: bool, saturates: bool) -> Behaviour:
    """LLVM lets these round either way; its expansions round down."""

    def behaviour(x: Step, a: Value, b: Value, scale: int) -> Value:
        if divides:
            x.require_defined(b, "divides by an undefined value")
            x.fault(b.data == 0, "divides by zero")
            exact = (a.numbers(signed, 64) << scale) // np.where(b.data == 0, 1, b.numbers(signed, 64))
        else:
            exact = product(a, b, signed) >> scale
        kept = saturated(exact, a.lane_bits, signed)
        return computed(kept, a.lane_bits, a, b).undefined_where((kept != exact) & (not saturates))

    return behaviour


def compare(predicate: Predicate | str, a: Value, b: Value) -> Array:
    name = predicate if isinstance(predicate, str) else predicate.name
    truths: Array = _ORDERS[name[-2:]](*((a.signed, b.signed) if name[0] == "s" else (a.data, b.data)))
    return truths


def truth(x: Step, condition: Value) -> Value:
    """One bit a lane. A wider condition should be 0 or 1; hardware takes all but 0 as true."""
    bit = computed(condition.data != 0, 1, condition)
    return bit if condition.lane_bits == 1 else x.loosened(bit, condition.data > 1)


def select(x: Step, condition: Value, if_true: Value, if_false: Value) -> Value:
    condition = truth(x, condition)
    return choose(condition.data != 0, if_true, if_false).depending_on(condition)
