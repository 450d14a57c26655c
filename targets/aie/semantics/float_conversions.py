"""Conversions between float formats and to fixed point, and the non-linear functions."""

from collections.abc import Callable, Iterator

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.arrays import Array
from gisel.emulate.floats import BF16, F32, Format, Rounding
from gisel.emulate.generic.floats import encoded
from gisel.emulate.meanings import Meaning, documented, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, computed, constant

from .converting import Conversion, narrowing, widening
from .names import named
from .rounding import SHIFT_BITS, is_to_nearest, opaque_where, rounding_mode, to_whole

_API = "AMD's API"
_FIXED_POINT = "AMD's API; a tie is taken to round to even"
_FLOOR = "its name, and how AMD's API uses it"
APPROXIMATE = "the hardware approximates this function; the value is the correctly rounded one"
_SCALAR_FUNCTIONS: dict[tuple[str, str], Callable[[Array], Array]] = {
    ("INV", ".inv"): np.reciprocal,
    ("INVSQRT", ".invsqrt"): lambda floats: 1 / np.sqrt(floats),
    ("SQRT", ".sqrtf"): np.sqrt,
}


def meanings(target: Target) -> Iterator[Meaning]:
    yield documented(".v16accfloat.to.v16bf16 .v32accfloat.to.v32bf16", to_bfloat, _API)
    yield from narrowing(target, "CONV_bf16_fp32.*", to_bfloat, documented, _API)
    yield documented(".v16bf16.to.v16accfloat .v32bf16.to.v32accfloat", from_bfloat, _API)
    yield from widening(target, "CONV_fp32_bf16.*", from_bfloat, 2, documented, _API)

    yield inferred(".v16bf16.to.v16i32 " + named(target, "VFLOOR_s32_bf16(.*_w)?"), floored, _FLOOR)
    yield inferred(named(target, "VFLOOR_s32_bf16.*_bm"), _half_floored, _FLOOR)
    yield inferred(".fx2flt MOV_alu_mv_alu_fx2flt", _from_fixed, _FIXED_POINT)
    yield inferred(".flt2fx MOV_alu_mv_alu_flt2fx", _to_fixed, _FIXED_POINT)

    yield inferred(".exp2 " + named(target, "VEXP2(_bf16)?"), function(np.exp2, BF16), APPROXIMATE)
    yield inferred(".tanh VTANH", function(np.tanh, BF16), APPROXIMATE)
    for (mnemonic, intrinsic), compute in _SCALAR_FUNCTIONS.items():
        yield inferred(intrinsic, function(compute, F32), APPROXIMATE)
        for name in named(target, f"{mnemonic}_.*").split():
            operands = [slot.name for slot in target.opcodes[name].inputs]
            yield inferred(name, _with_fixed_point(function(compute, F32), operands), APPROXIMATE)


def note_subnormals(x: Step, format: Format, floats: Array) -> None:
    if format.is_subnormal(floats).any():
        x.rests_on("subnormal floats are kept, though AIE2 flushes them")


def narrowed(x: Step, accumulator: Value, format: Format) -> Value:
    """Rounds f32 lanes as `crRnd` says. Where the core has `crFPConvSat`, it turns overflow into the largest number."""
    source, mode = accumulator.as_lanes(32), rounding_mode(x)
    can_saturate = "crfpconvsat" in x.machine.semantics.target.registers.physical
    saturates = x.read("crfpconvsat").extended(1) if can_saturate else constant(0, 1)
    floats = np.broadcast_arrays(F32.decode(source.data), mode.data)[0]
    note_subnormals(x, format, floats)
    result = encoded(x, floats, format, to_whole(mode))
    overflows = np.isinf(format.decode(result.data)) & (saturates.data != 0)
    result = choose(overflows, computed(result.data - 1, format.bits), result)
    is_far = np.isfinite(floats) & (abs(floats) >= 2.0 ** (format.bias + 1))
    unknown = np.where(saturates.data != 0, np.isinf(floats), is_far & ~is_to_nearest(mode))
    what = "a saturated infinity, or an overflow in a directed rounding,"
    result = opaque_where(x, unknown, what, result, source, mode, saturates)
    return result.depending_on(source).depending_on_all(mode, saturates)


def to_bfloat(x: Step, accumulator: Value) -> Value:
    return narrowed(x, accumulator, BF16)


def from_bfloat(x: Step, vector: Value) -> Value:
    return vector.as_lanes(16).extended(32).moved(lambda lanes: lanes << 16)


def _binary_point(shift: Value) -> Value:
    return shift.extended(SHIFT_BITS).extended(32, signed=True)


def _fixed(x: Step, source: Value, format: Format, shift: Value, rounding: Rounding) -> Value:
    point = _binary_point(shift)
    whole = rounding(np.ldexp(format.decode(source.data), point.signed))
    fits = (whole >= -(2.0**31)) & (whole < 2.0**31)
    result = computed(np.where(fits, whole, 0).astype(np.int64), 32)
    result = opaque_where(x, ~fits, "a float that does not fit its integer", result, source, point)
    return result.depending_on(source).depending_on_all(point)


def floored(x: Step, vector: Value, shift: Value) -> Value:
    return _fixed(x, vector.as_lanes(16), BF16, shift, np.floor)


def _half_floored(x: Step, accumulator: Value, half: Value, shift: Value) -> Value:
    return floored(x, choose(half.data == 0, *accumulator.split(256)), shift)


def _to_fixed(x: Step, number: Value, shift: Value) -> Value:
    return _fixed(x, number, F32, shift, np.rint)


def _from_fixed(x: Step, number: Value, shift: Value) -> Value:
    point = _binary_point(shift)
    return encoded(x, np.ldexp(number.signed.astype(np.float64), -point.signed), F32).depending_on(number, point)


def function(compute: Callable[[Array], Array], format: Format) -> Conversion:
    """Of each f32 lane."""

    def behaviour(x: Step, operand: Value) -> Value:
        x.rests_on(f"the hardware approximates {x.instr.operation.name}, and may differ from its exact value")
        source = operand.as_lanes(32)
        return encoded(x, compute(F32.decode(source.data)), format).depending_on(source)

    return behaviour


def _with_fixed_point(compute: Conversion, operands: list[str]) -> Conversion:
    def behaviour(x: Step, *inputs: Value) -> Value:
        given = dict(zip(operands, inputs, strict=True))
        result = compute(x, _from_fixed(x, given["src"], given["src_shift"]) if "src_shift" in given else given["src"])
        return _to_fixed(x, result, given["dst_shift"]) if "dst_shift" in given else result

    return behaviour
