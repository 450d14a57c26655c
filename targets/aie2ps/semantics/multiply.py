"""The shapes of AIE2PS's products. Its bmodes are not those of AIE2P, and the conf word gives each float's format."""

from collections.abc import Iterator, Sequence

from gisel.describe.target import Target
from gisel.emulate.floats import BF16, F16, Format
from gisel.emulate.meanings import Meaning
from gisel.emulate.step import Step
from gisel.emulate.values import Value

from ...aie.semantics.accumulators import arithmetic
from ...aie.semantics.conf import FLOAT_32, INTEGER_32, INTEGER_64, Conf
from ...aie.semantics.products import (
    I8,
    I16,
    I32,
    Element,
    Lanes,
    Shapes,
    Side,
    convolution,
    elementwise,
    float_lanes,
    matrix,
)
from ...aie.semantics.rounding import opaque_where
from .block_float import MX6, MX9
from .small_floats import BF8, FP8, VARIANT_REGISTERS


def _halves(x: Step, factor: Value, conf: Conf, side: Side) -> Lanes:
    return float_lanes(factor, BF16).where(conf.has(side.bfloat), float_lanes(factor, F16))


def _bytes(x: Step, factor: Value, conf: Conf, side: Side) -> Lanes:
    def decoded(format: Format) -> Lanes:
        lanes, variant = factor.as_lanes(8), x.read(VARIANT_REGISTERS[format])
        known = opaque_where(x, variant.data != 0, "a variant of an 8-bit float", lanes, lanes, variant)
        return float_lanes(known.depending_on(lanes).depending_on_all(variant), format)

    return decoded(BF8).where(conf.has(side.bfloat), decoded(FP8))


_FLOAT_16, _FLOAT_8 = Element(16, _halves), Element(8, _bytes)
_SHAPES: Shapes = {
    (INTEGER_32, 0, 0): matrix(I8, I8, 8, 8, 8),
    (INTEGER_32, 0, 1): elementwise(I8, 64),
    (INTEGER_32, 0, 2): convolution(I8, 8, 8, channels=8),
    (INTEGER_32, 0, 4): convolution(I8, 64, 8),
    (INTEGER_32, 0, 6): matrix(I8, I8, 4, 8, 16),
    (INTEGER_32, 1, 0): matrix(I16, I16, 8, 2, 8),
    (INTEGER_32, 1, 1): elementwise(I16, 64),
    (INTEGER_64, 0, 0): matrix(I32, I16, 4, 2, 8),
    (INTEGER_64, 1, 0): matrix(I16, I16, 4, 4, 8),
    (INTEGER_64, 1, 1): convolution(I16, 4, 4, channels=8),
    (INTEGER_64, 1, 2): elementwise(I16, 32),
    (INTEGER_64, 1, 3): convolution(I16, 32, 4),
    (FLOAT_32, 2, 0): matrix(_FLOAT_8, _FLOAT_8, 8, 8, 8),
    (FLOAT_32, 3, 1): elementwise(_FLOAT_16, 64),
    (FLOAT_32, 3, 2): matrix(_FLOAT_16, _FLOAT_16, 4, 8, 8),
}


def _joined(parts: Sequence[Value]) -> Value:
    return (MX9 if parts[0].bits == MX9.parts[0] else MX6).joined(parts)


def meanings(target: Target) -> Iterator[Meaning]:
    return arithmetic(target, _SHAPES, _joined, without_shape="_Q|bfp1|BFP")
