"""AIE2P's integer and bf16 multiplies. A name gives the sizes of the factors and of the accumulator."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration

from ...aie.intrinsics.multiply import products, sums
from ...aie.intrinsics.words import READS_CONTROL, prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@prefixed
def declarations() -> Iterator[Declaration]:
    yield from sums(2048)
    yield from products("I512.I512.ACC1024", "lhs:v32i16 rhs:v32i16", "v16i64")
    for lhs in (512, 1024):
        for rhs in (512, 1024):
            yield from products(f"I{lhs}.I{rhs}.ACC2048", f"lhs:v{lhs // 32}i32 rhs:v{rhs // 16}i16", "v32i64")
    for bits, acc in ((512, 512), (512, 1024), (512, 2048), (1024, 2048)):
        factors = f"lhs:v{bits // 16}bf16 rhs:v{bits // 16}bf16"
        yield from products(f"I{bits}.I{bits}.ACC{acc}.bf", factors, f"v{acc // 32}f32", READS_CONTROL)
