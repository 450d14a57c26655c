"""What the operations of the `aievec` dialect compute, however they are lowered."""

from collections.abc import Iterator

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.floats import F32
from gisel.emulate.generic.floats import encoded
from gisel.emulate.meanings import Meaning, documented
from gisel.emulate.step import Step
from gisel.emulate.values import Value, computed

from ..aievec import F32_LEAST_FACTOR, F32_LEAST_PRODUCT, F32_SLACK, FLOAT
from .float_conversions import note_subnormals


def meanings(target: Target) -> Iterator[Meaning]:
    yield documented("aievec.mul_elem", _mul_elem, "MLIR-AIE's definition of the operation")


def _mul_elem(x: Step, lhs: Value, rhs: Value, is_float: int) -> Value:
    if is_float != FLOAT:
        return computed(lhs.signed.astype(np.int64) * rhs.signed, x.lane_bits(), lhs, rhs)
    left, right = (x.float_format(factor.lane_bits).decode(factor.data) for factor in (lhs, rhs))
    exact = left * right
    for each in (left, right, exact):
        note_subnormals(x, F32, each)
    product = encoded(x, exact, F32).depending_on(lhs, rhs)
    if lhs.lane_bits < F32.bits or not x.machine.tracks_undefined:
        return product
    # A lowering may miss the exact product by the slack before it rounds, and by any amount where its parts underflow.
    product = product.undefined_in(F32.encode(exact * (1 - F32_SLACK)) ^ F32.encode(exact * (1 + F32_SLACK)))
    is_tiny = (np.minimum(abs(left), abs(right)) < F32_LEAST_FACTOR) | (abs(exact) < F32_LEAST_PRODUCT)
    return x.loosened(product, is_tiny & (exact != 0))
