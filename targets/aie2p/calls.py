"""What AIE2P's calling convention adds: masks, and block floats with their exponents."""

from gisel.calls.convention import Convention, Row, Struct
from gisel.describe.target import Target
from gisel.mir.types import S128

from ..aie.calls import EVEN_FIRST, convention, together


def build(target: Target) -> Convention:
    structs = [
        Struct("v64bfp16ebs8 v64bfp16ebs16", together("x e", EVEN_FIRST)),
        Struct("v128bfp16ebs8 v128bfp16ebs16", together("x e", (0, 4, 8, 2, 6, 10), 2)),
    ]
    return convention(target, 5, [Row([S128], "q0 q2 q1 q3")], structs)
