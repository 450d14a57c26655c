"""AIE2PS's own comparisons and conversions, mostly of the float formats that it adds."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic

from ...aie.intrinsics.convert import float_conversions
from ...aie.intrinsics.vector_alu import float_comparisons
from ...aie.intrinsics.words import READS_CONTROL, prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@prefixed
def declarations() -> Iterator[Declaration]:
    yield from float_comparisons("bfloat16", "v32bf16", "i32")
    yield from float_comparisons("float16", "v32f16", "i32")
    for lanes in (16, 32):
        yield from float_conversions(lanes, f"v{lanes}float16", f"v{lanes}f16")
    # LLVM has no 8-bit float type, so these lanes are typed as integers.
    for format in ("float8", "bfloat8"):
        yield from float_comparisons(format, "v64i8", "v2i32")
        yield intrinsic(f"v32accfloat.to.v32{format}", "result:v32i8 = src:v32f32@acc shift:i32", READS_CONTROL)
    yield intrinsic("exp2.bf20", "result:v16f32@acc = src:v16f32@acc")
