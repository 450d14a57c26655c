"""Intrinsics on block floating-point vectors, which are passed as mantissas and shared exponents."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target


def declarations(target: Target) -> Iterator[Declaration]:
    yield intrinsic(
        "llvm.aie2p.vshuffle.576.bfp16",
        "data:v64i8 exponents:v8i8 = lhs:v64i8 lhs_exponents:v8i8 rhs:v64i8 rhs_exponents:v8i8 mode:i32",
    )
