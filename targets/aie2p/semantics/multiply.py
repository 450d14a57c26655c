"""The shapes of AIE2P's products."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.emulate.floats import BF16
from gisel.emulate.meanings import Meaning
from gisel.emulate.step import Step
from gisel.emulate.values import Value

from ...aie.semantics.accumulators import arithmetic
from ...aie.semantics.conf import FLOAT_32, INTEGER_32, INTEGER_64, Conf
from ...aie.semantics.products import I8, I16, I32, Element, Lanes, Shapes, Side, elementwise, float_lanes, matrix
from .block_float import BFP16, bfp16_floats


def _bfp16(x: Step, factor: Value, conf: Conf, side: Side) -> Lanes:
    return Lanes(*bfp16_floats(factor, conf.has(side.signed)))


_BF16 = Element(16, lambda x, factor, conf, side: float_lanes(factor, BF16))
_BFP16 = Element(8, _bfp16, register_bits=576)
_SHAPES: Shapes = {
    (INTEGER_32, 1, 0): matrix(I8, I8, 8, 8, 8),
    (INTEGER_32, 1, 1): elementwise(I8, 64),
    (INTEGER_32, 2, 0): matrix(I16, I8, 8, 4, 8),
    (INTEGER_32, 3, 0): matrix(I16, I16, 8, 2, 8),
    (INTEGER_32, 3, 1): elementwise(I16, 64),
    (INTEGER_64, 0, 0): matrix(I32, I16, 4, 2, 8),
    (INTEGER_64, 2, 0): matrix(I16, I8, 4, 8, 8),
    (INTEGER_64, 3, 0): matrix(I16, I16, 4, 4, 8),
    (INTEGER_64, 3, 2): elementwise(I16, 32),
    (FLOAT_32, 1, 0): matrix(_BFP16, _BFP16, 8, 8, 8, transposed=True),
    (FLOAT_32, 3, 1): elementwise(_BF16, 64),
}


def meanings(target: Target) -> Iterator[Meaning]:
    return arithmetic(target, _SHAPES, BFP16.joined, without_shape="_Q|_EY|BFP1152")
