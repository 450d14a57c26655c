"""Intrinsics on scalars and addresses, and those that use streams or tile memory."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic
from gisel.mir.opcode import HIDDEN_STATE, LOADS, SIDE_EFFECTS, STORES

from .words import prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


_CASCADE = LOADS | STORES | HIDDEN_STATE


@prefixed
def declarations() -> Iterator[Declaration]:
    yield intrinsic("clb", "count:i32 = src:i32")
    # One step of a division. `quotient` starts as the dividend, which is shifted out as the quotient is shifted in.
    yield intrinsic("divs", "next_remainder:i32 next_quotient:i32 = quotient:i32 remainder:i32 divisor:i32")
    yield intrinsic("fx2flt", "result:f32 = src:i32 shift:i32")
    yield intrinsic("flt2fx", "result:i32 = src:f32 shift:i32")
    yield from (intrinsic(name, "result:f32 = src:f32") for name in ("inv", "invsqrt", "sqrtf"))

    # The increments come before the sizes here, and after them in the FIFO intrinsics.
    yield intrinsic("add.2d", "next_ptr:ptr next_count1:i20 = ptr:ptr offset:i20 inc1:i20 size1:i20 count1:i20")
    yield intrinsic(
        "add.3d",
        "next_ptr:ptr next_count1:i20 next_count2:i20"
        " = ptr:ptr offset:i20 inc1:i20 inc2:i20 size1:i20 count1:i20 size2:i20 count2:i20",
    )

    # The tile's memory-mapped registers. Reading one may change it.
    yield intrinsic("read.tm", "value:i32 = ptr:ptr", LOADS | STORES)
    yield intrinsic("write.tm", "= value:i32 ptr:ptr", STORES)

    # Scalar streams; the nb forms do not block.
    yield from (intrinsic(name, "value:i32 status:i32 =", SIDE_EFFECTS) for name in ("get.ss", "get.ss.nb"))
    yield intrinsic("put.ms", "= value:i32 last:i32", SIDE_EFFECTS)
    yield intrinsic("put.ms.nb", "status:i32 = value:i32 last:i32", SIDE_EFFECTS)

    # The cascade stream between neighbouring cores.
    yield intrinsic("mcd.write.vec", "= data:v16i32 enable:i32", _CASCADE)
    yield intrinsic("mcd.write.acc32", "= data:v8i64@acc enable:i32", _CASCADE)
    yield intrinsic("scd.read.vec", "data:v16i32 = enable:i32", _CASCADE)
    yield intrinsic("scd.read.acc32", "data:v16i32@acc = enable:i32", _CASCADE)
    yield from (intrinsic(f"scd.expand.{half}", "data:v32i32@acc = enable:i32", _CASCADE) for half in ("lo", "hi"))
    yield intrinsic("scd.ACC2048", "data:v64i32@acc = enable:i32 part:i32", SIDE_EFFECTS)
    for bits in (1024, 2048):
        name = f"scd.expand.ACC{bits}"
        yield intrinsic(name, f"data:v{bits // 32}i32@acc = enable:i32 part:i32", SIDE_EFFECTS)
        # Peano types this form's counter as a pointer going in, and as a number coming out.
        yield intrinsic(f"{name}.incr", f"data:v{bits // 64}i64@acc next_part:i32 = enable:i32 part:ptr", SIDE_EFFECTS)
