"""AIE2P's own lane moves, comparisons and conversions."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic

from ...aie.intrinsics.convert import float_conversions
from ...aie.intrinsics.vector_alu import float_comparisons
from ...aie.intrinsics.words import prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@prefixed
def declarations() -> Iterator[Declaration]:
    # One 32-bit half of a 64-bit vector.
    yield intrinsic("ext.I32.I64", "result:i32 = src:v2i32 index:i32")
    yield intrinsic("set.I64.I32", "result:v2i32 = value:i32 index:i32")
    yield intrinsic("upd.I64.I32", "result:v2i32 = src:v2i32 value:i32 index:i32")

    yield intrinsic("vextract.broadcast32.bf512", "result:v32bf16 = src:v32bf16 index:i32")
    yield intrinsic("vinsert32.accfloat", "result:v8i64@acc = src:v8i64@acc index:i32 value:f32")
    yield intrinsic("vbroadcast.zero.acc1024", "result:v16i64@acc =")

    yield from float_comparisons("bf16", "v32bf16", "i32")
    for lanes in (8, 16):
        yield from float_conversions(2 * lanes, f"v{lanes}float", f"v{lanes}f32")
