"""AIE2PS's integer and float multiplies. The second factor may be one scalar for all lanes."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic

from ...aie.intrinsics.multiply import products, sums
from ...aie.intrinsics.words import READS_CONTROL, prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


# The name, the factors, the accumulator, and the factors of mul and negmul where those differ.
_INTEGERS = (
    ("I512.I512.ACC1024", "lhs:v32i16 rhs:v32i16", "v32i32", ""),
    ("I512.I512.ACC2048", "lhs:v32i16 rhs:v32i16", "v64i32", "lhs:v64i8 rhs:v64i8"),
    ("I512.I1024.ACC2048", "lhs:v32i16 rhs:v64i16", "v64i32", ""),
    ("I1024.I512.ACC2048", "lhs:v64i16 rhs:v32i16", "v64i32", ""),
    ("I1024.I1024.ACC2048", "lhs:v64i16 rhs:v64i16", "v64i32", ""),
    ("I512.char.ACC2048", "lhs:v32i16 rhs:i32", "v64i32", "lhs:v64i8 rhs:i32"),
    ("I512.short.ACC2048", "lhs:v32i16 rhs:i32", "v64i32", ""),
    ("I1024.short.ACC2048", "lhs:v64i16 rhs:i32", "v64i32", ""),
)
# The 16-bit floats, as a name spells them and as a type does. Any two can be multiplied.
_FORMATS = (("bf16", "bf16"), ("fp16", "f16"))
# The lanes of the two factors; one lane is a scalar. The accumulator has as many lanes as the first.
_FLOAT_LANES = ((32, 1), (32, 32), (32, 64), (64, 1), (64, 64))


@prefixed
def declarations() -> Iterator[Declaration]:
    yield intrinsic("clr.ACC1024l.conf", "result:v32i32@acc =")
    yield intrinsic("clr.ACC2048.conf", "result:v32i64@acc =")
    yield from sums(1024)
    yield from sums(2048)
    for shape, factors, acc, mul_factors in _INTEGERS:
        yield from products(shape, factors, acc, mul_factors=mul_factors)
    yield from products("fp8.I512.fp8.I512.ACC2048.bf", "lhs:v64i8 rhs:v64i8", "v64f32", READS_CONTROL)
    for lanes, rhs_lanes in _FLOAT_LANES:
        for lhs_name, lhs in _float_factors(lanes):
            for rhs_name, rhs in _float_factors(rhs_lanes):
                shape = f"{lhs_name}.{rhs_name}.ACC{32 * lanes}.bf"
                yield from products(shape, f"lhs:{lhs} rhs:{rhs}", f"v{lanes}f32", READS_CONTROL)


def _float_factors(lanes: int) -> list[tuple[str, str]]:
    """The part of the name, and the type, of a factor in each format."""
    return [(f"{name}.I{16 * lanes}", f"v{lanes}{lane}") if lanes > 1 else (name, lane) for name, lane in _FORMATS]
