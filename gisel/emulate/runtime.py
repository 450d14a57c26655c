"""The functions of compiler-rt and of the C and C++ libraries that code may call by name."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cache, partial

import attrs
import numpy as np

from . import strings
from .arrays import Array
from .floats import BF16, F16, Format
from .generic import bits, control, floats, integers, memory
from .meanings import Behaviour
from .step import Step
from .values import Value, choose, computed, constant

_INTEGERS = {"si": 32, "di": 64, "ti": 128}
_FLOATS = {"sf": 32, "df": 64}
ADDRESS, SIZE = 0, -1
_LIBM = {
    **{name: f"F{name.upper()}" for name in "sqrt ceil floor rint nearbyint exp exp2 exp10 log log2 log10".split()},
    **{name: f"F{name.upper()}" for name in "sin cos tan asin acos atan sinh cosh tanh pow atan2".split()},
    **{name: f"INTRINSIC_{name.upper()}" for name in ("trunc", "round", "roundeven")},
    **{"fmod": "FREM", "fmin": "FMINNUM", "fmax": "FMAXNUM", "fminimum": "FMINIMUM", "fmaximum": "FMAXIMUM"},
    **{"fminimum_num": "FMINIMUMNUM", "fmaximum_num": "FMAXIMUMNUM"},
}
# These have no generic opcode.
_PLAIN_LIBM: dict[str, Callable[..., Array]] = {
    **{"log1p": np.log1p, "expm1": np.expm1, "cbrt": np.cbrt, "hypot": np.hypot},
    **{"asinh": np.arcsinh, "acosh": np.arccosh, "atanh": np.arctanh},
    **{"erf": np.vectorize(math.erf, [float]), "erfc": np.vectorize(math.erfc, [float])},
}


@attrs.frozen(eq=False)
class Routine:
    """`result` and `parameters` are widths, or `ADDRESS` or `SIZE`."""

    name: str
    result: int | None
    parameters: tuple[int, ...]
    behaviour: Behaviour


def routine_named(name: str) -> Routine | None:
    return _routines().get(name)


@cache
def _routines() -> dict[str, Routine]:
    found = [
        Routine("memcpy", ADDRESS, (ADDRESS, ADDRESS, SIZE), _returning_first(memory.copy_block)),
        Routine("memmove", ADDRESS, (ADDRESS, ADDRESS, SIZE), _returning_first(memory.move_block)),
        Routine("memset", ADDRESS, (ADDRESS, 8, SIZE), _returning_first(memory.fill_block)),
        Routine("memchr", ADDRESS, (ADDRESS, 8, SIZE), strings.find_byte),
        *(Routine(name, 32, (ADDRESS, ADDRESS, SIZE), strings.compare_blocks) for name in ("memcmp", "bcmp")),
        Routine("strlen", SIZE, (ADDRESS,), strings.length),
        Routine("strcmp", 32, (ADDRESS,) * 2, strings.compare_strings),
        Routine("strncmp", 32, (ADDRESS, ADDRESS, SIZE), strings.compare_strings),
        *(Routine(name, None, (), control.abort) for name in ("abort", "__assert_fail", "__cxa_pure_virtual")),
        # A run never reaches the program's exit, and has one thread.
        Routine("__cxa_atexit", 32, (), lambda x: constant(0, 32)),
        Routine("__cxa_guard_acquire", 32, (ADDRESS,), _is_first_time),
        Routine("__cxa_guard_release", None, (ADDRESS,), lambda x, guard: x.store(guard, constant(1, 8))),
        Routine("__extendsfdf2", 64, (32,), lambda x, a: floats.convert(x, a, 64)),
        Routine("__truncdfsf2", 32, (64,), lambda x, a: floats.convert(x, a, 32)),
    ]
    found += _atomics()
    for mode, width in _INTEGERS.items():
        found += _on_integers(mode, width)
    for mode, width in _FLOATS.items():
        found += [*_on_floats(mode, width), *_libm("f" if width == 32 else "", width)]
        for letters, size in _INTEGERS.items():
            found += _conversions(mode, width, letters, size)
    return {routine.name: routine for routine in found}


def _returning_first(behaviour: Behaviour) -> Behaviour:
    return lambda x, first, *rest: behaviour(x, first, *rest) or first


def _is_first_time(x: Step, guard: Value) -> Value:
    done = x.load(guard, 1)
    return computed(done.data == 0, 32, done)


def _atomics() -> Iterator[Routine]:
    yield Routine("__sync_synchronize", None, (), lambda x: x.effect("fence", yields_memory=True))
    updates = {name.lower(): memory.UPDATES[name] for name in ("ADD", "SUB", "AND", "NAND", "OR", "XOR")}
    updates |= {
        name: _keeping(test) for name, test in (("max", "sgt"), ("min", "slt"), ("umax", "ugt"), ("umin", "ult"))
    }
    for size in (1, 2, 4, 8):
        value = 8 * size
        yield Routine(
            f"__sync_val_compare_and_swap_{size}", value, (ADDRESS, value, value), _exchanging(_swap_if_equal)
        )
        yield Routine(f"__sync_lock_test_and_set_{size}", value, (ADDRESS, value), _exchanging(memory.UPDATES["XCHG"]))
        for name, update in updates.items():
            yield Routine(f"__sync_fetch_and_{name}_{size}", value, (ADDRESS, value), _exchanging(update))


def _keeping(test: str) -> Behaviour:
    return lambda x, old, value: choose(integers.compare(test, old, value), old, value).depending_on(old, value)


def _exchanging(update: Behaviour) -> Behaviour:
    def behaviour(x: Step, address: Value, *values: Value) -> Value:
        old = x.load(address, values[0].bits // 8).as_scalar()
        new = update(x, old, *values)
        assert isinstance(new, Value)
        x.store(address, new)
        return old

    return behaviour


def _swap_if_equal(x: Step, old: Value, expected: Value, value: Value) -> Value:
    return choose(old.data == expected.data, value, old).depending_on(old, expected)


def _on_integers(mode: str, width: int) -> Iterator[Routine]:
    pair = (width, width)
    yield Routine(f"__mul{mode}3", width, pair, integers.multiply)
    yield Routine(f"__div{mode}3", width, pair, lambda x, a, b: integers.divide(x, a, b, signed=True)[0])
    yield Routine(f"__mod{mode}3", width, pair, lambda x, a, b: integers.divide(x, a, b, signed=True)[1])
    yield Routine(f"__udiv{mode}3", width, pair, lambda x, a, b: integers.divide(x, a, b, signed=False)[0])
    yield Routine(f"__umod{mode}3", width, pair, lambda x, a, b: integers.divide(x, a, b, signed=False)[1])
    for name, shift in (("ashl", bits.shift_left), ("lshr", bits.shift_right), ("ashr", bits.shift_right_signed)):
        yield Routine(f"__{name}{mode}3", width, (width, 32), shift)
    yield Routine(f"__clz{mode}2", 32, (width,), lambda x, a: computed(bits.leading_zeros(a), 32, a))
    yield Routine(f"__ctz{mode}2", 32, (width,), lambda x, a: computed(bits.trailing_zeros(a), 32, a))
    yield Routine(f"__popcount{mode}2", 32, (width,), lambda x, a: computed(bits.ones_in(a), 32, a))


def _on_floats(mode: str, width: int) -> Iterator[Routine]:
    pair = (width, width)
    for name in ("add", "sub", "mul", "div"):
        yield Routine(f"__{name}{mode}3", width, pair, floats.BINARY[f"F{name.upper()}"])
    for name, if_unordered in (("eq", 1), ("ne", 1), ("lt", 1), ("le", 1), ("gt", -1), ("ge", -1)):
        yield Routine(f"__{name}{mode}2", 32, pair, _ordering(if_unordered))
    yield Routine(f"__unord{mode}2", 32, pair, lambda x, a, b: computed(_unordered(x, a, b), 32, a, b))
    yield Routine(f"__powi{mode}2", width, (width, 32), floats.power)
    for letters, format in (("hf", F16), ("bf", BF16)):
        yield from _narrow_floats(mode, width, letters, format)


def _narrow_floats(mode: str, width: int, letters: str, format: Format) -> Iterator[Routine]:
    def truncate(x: Step, a: Value) -> Value:
        return floats.encoded(x, floats.floats_in(x, a), format).depending_on(a)

    yield Routine(f"__trunc{mode}{letters}2", 16, (width,), truncate)
    yield Routine(
        f"__extend{letters}{mode}2", width, (16,), lambda x, a: floats.as_float(x, format.decode(a.data), width, a)
    )


def _unordered(x: Step, a: Value, b: Value) -> Array:
    either: Array = np.isnan(floats.floats_in(x, a)) | np.isnan(floats.floats_in(x, b))
    return either


def _ordering(if_unordered: int) -> Behaviour:
    def behaviour(x: Step, a: Value, b: Value) -> Value:
        left, right = floats.floats_in(x, a), floats.floats_in(x, b)
        order = (left > right).astype(np.int64) - (left < right)
        return computed(np.where(_unordered(x, a, b), if_unordered, order), 32, a, b)

    return behaviour


def _conversions(mode: str, width: int, letters: str, size: int) -> Iterator[Routine]:
    yield Routine(f"__fix{mode}{letters}", size, (width,), lambda x, a: floats.to_integer(x, a, size, signed=True))
    yield Routine(f"__fixuns{mode}{letters}", size, (width,), lambda x, a: floats.to_integer(x, a, size, signed=False))
    yield Routine(f"__float{letters}{mode}", width, (size,), lambda x, a: floats.from_integer(x, a, width, signed=True))
    yield Routine(
        f"__floatun{letters}{mode}", width, (size,), lambda x, a: floats.from_integer(x, a, width, signed=False)
    )


def _libm(suffix: str, width: int) -> Iterator[Routine]:
    for name, opcode in _LIBM.items():
        is_unary = opcode in floats.UNARY
        yield Routine(
            name + suffix, width, (width,) * (2 - is_unary), (floats.UNARY if is_unary else floats.BINARY)[opcode]
        )
    for name, operation in _PLAIN_LIBM.items():
        yield Routine(name + suffix, width, (width,) * (1 + (name == "hypot")), floats.computing(operation))
    yield Routine(f"fma{suffix}", width, (width,) * 3, floats.fused_multiply_add)
    yield Routine(f"ldexp{suffix}", width, (width, 32), floats.scale)
    yield Routine(f"modf{suffix}", width, (width, ADDRESS), _store_whole_part)
    yield Routine(f"fabs{suffix}", width, (width,), floats.magnitude)
    yield Routine(f"copysign{suffix}", width, (width, width), floats.copy_sign)
    for prefix, size in (("l", 32), ("ll", 64)):
        for name, rounding in (("round", floats.round_half_away), ("rint", np.rint)):
            yield Routine(
                prefix + name + suffix,
                size,
                (width,),
                partial(floats.to_integer, bits=size, signed=True, rounding=rounding),
            )


def _store_whole_part(x: Step, a: Value, address: Value) -> Value:
    fraction, whole = floats.fraction_and_whole(x, a)
    x.store(address, whole)
    return fraction
