"""Intrinsics that move lanes: shuffles, shifts, inserts, broadcasts and gathers."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic
from gisel.mir.opcode import LOADS

from .words import prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@prefixed
def declarations() -> Iterator[Declaration]:
    yield intrinsic("vshuffle", "result:v16i32 = lhs:v16i32 rhs:v16i32 mode:i32")
    for kind, vector in (("I512", "v16i32"), ("bf512", "v32bf16")):
        yield intrinsic(f"vshift.{kind}.{kind}", f"result:{vector} = lhs:{vector} rhs:{vector} step:i32 shift:i32")
    for bits, value in ((32, "v2bf16"), (64, "v4bf16")):
        yield intrinsic(f"vinsert{bits}.bf512", f"result:v32bf16 = src:v32bf16 index:i32 value:{value}")
        yield intrinsic(f"vbroadcast{bits}.bf512", f"result:v32bf16 = value:{value}")
    yield intrinsic("vextract.broadcast128.I512", "result:v16i32 = src:v16i32 index:i32")
    for bits, value in ((8, "i32"), (16, "i32"), (32, "i32"), (64, "v2i32")):
        yield intrinsic(f"vbcst.shuffle{bits}", f"result:v16i32 = value:{value} mode:i32")
    for bits in (16, 32, 64):
        for half in ("lo", "hi"):
            yield intrinsic(f"load.4x{bits}.{half}", "data:v8i32 = addresses:v8i32", LOADS)
