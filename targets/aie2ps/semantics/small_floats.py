"""The conversions that AIE2PS adds: those of fp16 and of the two 8-bit floats."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.floats import F16, F32, Format
from gisel.emulate.generic.floats import encoded
from gisel.emulate.meanings import Meaning, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value

from ...aie.semantics.converting import narrowing, widening
from ...aie.semantics.float_conversions import APPROXIMATE, floored, function, narrowed, to_bfloat
from ...aie.semantics.rounding import SHIFT_BITS, opaque_where, rounding_mode

FP8, BF8 = Format(4, 3), Format(5, 2)
VARIANT_REGISTERS = {FP8: "crfp8conf", BF8: "crbf8conf"}
"""Each chooses its format's variant. That of IEEE is 0; no source describes the two others."""
_EVIDENCE = "the format's name, and the control registers that the instruction reads"


def meanings(target: Target) -> Iterator[Meaning]:
    to_half = partial(narrowed, format=F16)
    yield inferred(".v16accfloat.to.v16float16 .v32accfloat.to.v32float16", to_half, _EVIDENCE)
    yield from narrowing(target, "CONV_fp16_fp32.*", to_half, inferred, _EVIDENCE)
    yield inferred(".v16float16.to.v16accfloat .v32float16.to.v32accfloat", _from_half, _EVIDENCE)
    yield from widening(target, "CONV_fp32_fp16.*", _from_half, 2, inferred, _EVIDENCE)
    for short_name, name, format in (("fp8", "float8", FP8), ("bf8", "bfloat8", BF8)):
        convert = partial(_to_byte, format=format)
        yield inferred(f".v32accfloat.to.v32{name}", convert, _EVIDENCE)
        yield from narrowing(target, f"CONV_{short_name}_fp32.*", convert, inferred, _EVIDENCE)
    yield inferred("VCONV_s32_bf16_fp32", lambda x, source, shift: floored(x, to_bfloat(x, source), shift), _EVIDENCE)
    yield inferred(".exp2.bf20 VEXP2_fp32", function(np.exp2, F32), APPROXIMATE)


def _from_half(x: Step, vector: Value) -> Value:
    source = vector.as_lanes(16)
    return encoded(x, F16.decode(source.data), F32).depending_on(source)


def _to_byte(x: Step, accumulator: Value, shift: Value, format: Format) -> Value:
    source, shift, variant = accumulator.as_lanes(32), shift.extended(SHIFT_BITS), x.read(VARIANT_REGISTERS[format])
    settings = (shift, variant, rounding_mode(x), x.read("crfpconvsat").extended(1))
    unknown = (shift.data != 0) | (variant.data != 0)
    what = f"scaling to e{format.exponent_bits}m{format.fraction_bits}, or a variant of it,"
    result = opaque_where(x, unknown, what, narrowed(x, source, format), source, *settings)
    return result.depending_on(source).depending_on_all(*settings)
