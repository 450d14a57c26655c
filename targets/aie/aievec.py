"""Operations of MLIR's `aievec` dialect. MIR calls them as intrinsics: `G_INTRINSIC intrinsic(@aievec.mul_elem)`."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic
from gisel.generic import constraints as must
from gisel.mir.types import S8, S16, S32, S64, vector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

# MIR's types do not tell floats from integers, so the operation's last operand does.
INTEGER, FLOAT = 0, 1

MUL_ELEM_ROWS = {
    "32xi8 -> 32xi32": (INTEGER, vector(32, S8), vector(32, S32)),
    "32xi16 -> 32xi32": (INTEGER, vector(32, S16), vector(32, S32)),
    "16xi32 -> 16xi64": (INTEGER, vector(16, S32), vector(16, S64)),
    "16xbf16 -> 16xf32": (FLOAT, vector(16, S16), vector(16, S32)),
    "16xf32 -> 16xf32": (FLOAT, vector(16, S32), vector(16, S32)),
}

F32_SLACK = 2.0**-29
"""How far, relative to the product of two floats, the number that is finally rounded may be from it."""
F32_LEAST_FACTOR, F32_LEAST_PRODUCT = 2.0**-103, 2.0**-79
"""Below these a bf16 part, or the product of two, may be subnormal, and no bound is promised."""


def declarations(target: Target) -> Iterator[Declaration]:
    constraints = must.listing_rows(
        "is_float",
        MUL_ELEM_ROWS,
        must.same_type("lhs", "rhs"),
        must.same_shape("lhs", "rhs", "dst"),
        must.one_of_rows("is_float", MUL_ELEM_ROWS, "lhs", "dst"),
    )
    yield intrinsic("aievec.mul_elem", "dst:T0 = lhs:T1 rhs:T2 is_float:imm", 0, *constraints)
