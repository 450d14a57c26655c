"""Lane-wise arithmetic and comparison. Most operations also give a mask, with a bit for each lane."""

from collections.abc import Callable, Iterator
from operator import methodcaller

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.arrays import Array
from gisel.emulate.floats import BF16, F16, Format
from gisel.emulate.generic.bits import and_, or_
from gisel.emulate.generic.integers import add, subtract
from gisel.emulate.meanings import Behaviour, Meaning, Results, documented, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, computed, constant

from .lanes import lane_mask, selected

_PATTERNS = "Peano's patterns"
_PROBED = "its name, and an emulator that was compared with AIE2 hardware"
_FLOATS = "its name, and Peano's use of the bf16 forms for ordered comparisons, which a NaN makes false"

# A rule takes the lanes as integers, and gives the result, if there is one, and then the truths for the mask.
_Rule = Callable[..., tuple[Array, ...]]
_WITH_SIGN: dict[str, _Rule] = {
    "VLT": lambda a, b: (a < b,),
    "VGE": lambda a, b: (a >= b,),
    "VMAX_LT": lambda a, b: (np.maximum(a, b), a < b),
    "VMIN_GE": lambda a, b: (np.minimum(a, b), a >= b),
    "VSUB_LT": lambda a, b: (a - b, a < b),
    "VSUB_GE": lambda a, b: (a - b, a >= b),
    "VMAXDIFF_LT": lambda a, b: (np.maximum(a - b, 0), a < b),
    "VABS_GTZ": lambda a: (abs(a), a > 0),
}
_ALWAYS_SIGNED: dict[str, _Rule] = {
    "VEQZ": lambda a: (a == 0,),
    "VNEG_GTZ": lambda a: (-a, a > 0),
    "VBNEG_LTZ": lambda a: (~a, a < 0),
}

# By the end of an instruction's name: the format, and how the intrinsics of the two cores spell it.
_FORMATS = {
    "bf16": (BF16, "bf16 bfloat16"),
    "fp16": (F16, "float16"),
    "bf8": (Format(5, 2), "bfloat8"),
    "fp8": (Format(4, 3), "float8"),
}


def meanings(target: Target) -> Iterator[Meaning]:
    yield documented("VBAND", _in_lanes(32, and_), _PATTERNS)
    yield documented("VBOR", _in_lanes(32, or_), _PATTERNS)
    for bits in (8, 16, 32):
        yield from _integer_meanings(bits)
    for suffix, (format, spellings) in _FORMATS.items():
        for name in ("VLT", "VGE", "VMAX_LT", "VMIN_GE"):
            intrinsics = " ".join(_intrinsic(name, spelling) for spelling in spellings.split())
            yield inferred(f"{name}_{suffix} {intrinsics}", _comparing_floats(name, format), _FLOATS)


def _integer_meanings(bits: int) -> Iterator[Meaning]:
    yield documented(f"VADD_{bits}", _in_lanes(bits, add), _PATTERNS)
    yield documented(f"VSUB_{bits}", _in_lanes(bits, subtract), _PATTERNS)
    yield documented(f"VSEL_{bits} .vsel{bits}", lambda x, a, b, mask: selected(a.as_lanes(bits), b, mask), _PATTERNS)
    yield inferred(f"VADDSUB_{bits} .vaddsub{bits}", _adding_or_subtracting(bits), _PROBED)
    for name, rule in _ALWAYS_SIGNED.items():
        names = f"{name}_{bits} {name}_s{bits} {_intrinsic(name, bits)}"
        yield inferred(names, _signed_by(lambda x: constant(1, 1), rule, bits), _PROBED)
    for name, rule in _WITH_SIGN.items():
        yield inferred(_intrinsic(name, bits), _signed_by_operand(rule, bits), _PROBED)
        for sign in ("vaddSign0", "vaddSign1"):
            names = f"{name}_{bits}_{sign} {name}{bits}_{sign}"
            yield inferred(names, _signed_by(methodcaller("read", sign.lower()), rule, bits), _PROBED)


def _intrinsic(name: str, suffix: int | str) -> str:
    return f".{name.lower().replace('_', '.')}{suffix}"


def _in_lanes(bits: int, operation: Behaviour) -> Behaviour:
    return lambda x, a, b: operation(x, a.as_lanes(bits), b.as_lanes(bits))


def _adding_or_subtracting(bits: int) -> Behaviour:
    def behaviour(x: Step, a: Value, b: Value, mask: Value) -> Value:
        a, b = a.as_lanes(bits), b.as_lanes(bits)
        return selected(add(x, a, b), subtract(x, a, b), mask)

    return behaviour


def _signed_by(sign_of: Callable[[Step], Value], rule: _Rule, bits: int) -> Behaviour:
    return lambda x, *vectors: _applied(x, rule, bits, vectors, sign_of(x))


def _signed_by_operand(rule: _Rule, bits: int) -> Behaviour:
    return lambda x, *inputs: _applied(x, rule, bits, inputs[:-1], inputs[-1])


def _applied(x: Step, rule: _Rule, bits: int, vectors: tuple[Value, ...], sign: Value) -> Results:
    lanes, sign = [vector.as_lanes(bits) for vector in vectors], sign.extended(1)
    *results, truths = rule(*(each.numbers(sign.data != 0) for each in lanes))
    mask = lane_mask(computed(truths, 1, *lanes, sign), x.bits(-1))
    return [*(computed(result, bits, *lanes, sign) for result in results), mask]


def _comparing_floats(name: str, format: Format) -> Behaviour:
    """The maximum and the minimum take the lane of `b` where their comparison holds. Beside a NaN that is not known."""
    holds = np.less if name.endswith("LT") else np.greater_equal

    def behaviour(x: Step, a: Value, b: Value) -> Results:
        a, b = a.as_lanes(format.bits), b.as_lanes(format.bits)
        left, right = format.decode(a.data), format.decode(b.data)
        truths = computed(holds(left, right), 1, a, b)
        if format.bits == 8:
            truths = truths.undefined_where(_is_configurable(a, format) | _is_configurable(b, format))
        mask = lane_mask(truths, x.bits(-1))
        if len(x.operation.results) == 1:
            return mask
        picked = choose(truths.data != 0, b, a).depending_on(truths)
        return [picked.undefined_where(np.isnan(left) | np.isnan(right)), mask]

    return behaviour


def _is_configurable(a: Value, format: Format) -> Array:
    """A control register decides what an 8-bit float's top exponent and negative zero stand for."""
    return np.asarray((a.data & 0x7F >= format.infinity) | (a.data == 0x80))
