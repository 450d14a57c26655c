"""The meanings that only AIE2P has."""

from gisel.describe.target import Target
from gisel.emulate.meanings import Semantics

from ...aie.semantics import semantics


def build(target: Target) -> Semantics:
    return semantics(target, ("fifo_loads", "block_float", "multiply", "fifo_stores"))
