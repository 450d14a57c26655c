"""Intrinsics on block floating-point vectors, which are passed as mantissas and shared exponents."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic

from ...aie.intrinsics.multiply import products
from ...aie.intrinsics.words import READS_CONTROL, prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


BLOCK = "data:v64i8 exponents:v8i8"
_LHS, _RHS, _SRC = (f"{name}:v64i8 {name}_exponents:v8i8" for name in ("lhs", "rhs", "src"))
_WIDE_RHS = "rhs0:v64i8 rhs1:v64i8 rhs0_exponents:v8i8 rhs1_exponents:v8i8"


@prefixed
def declarations() -> Iterator[Declaration]:
    yield intrinsic("vshuffle.576.bfp16", f"{BLOCK} = {_LHS} {_RHS} mode:i32")
    for lanes in (8, 16):
        yield intrinsic(f"v64accfloat.to.v64bfp16ebs{lanes}", f"{BLOCK} = src:v64f32@acc", READS_CONTROL)
    yield intrinsic("v64bfp16ebs8.to.v64bfp16ebs16", f"{BLOCK} = {_SRC}", READS_CONTROL)
    # The accumulator holds floats, though its type says integers.
    for bits, rhs in ((576, _RHS), (1152, _WIDE_RHS)):
        yield from products(f"BFP576.BFP{bits}.ACC2048", f"{_LHS} {rhs}", "v64i32", READS_CONTROL)
