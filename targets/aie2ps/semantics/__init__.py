"""The meanings that only AIE2PS has."""

from gisel.describe.target import Target
from gisel.emulate.meanings import Semantics

from ...aie.semantics import semantics


def build(target: Target) -> Semantics:
    return semantics(target, ("small_floats", "block_float", "multiply", "fifo", "split"))
