"""Intrinsics on scalars, and those that use streams or tile memory."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic
from gisel.mir.opcode import HIDDEN_STATE, LOADS, SIDE_EFFECTS, STORES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

_CASCADE = LOADS | STORES | HIDDEN_STATE
_ROWS: tuple[tuple[str, str, int], ...] = (
    # One 32-bit half of a 64-bit value.
    ("ext.I32.I64", "result:i32 = src:v2i32 index:i32", 0),
    ("set.I64.I32", "result:v2i32 = value:i32 index:i32", 0),
    ("upd.I64.I32", "result:v2i32 = src:v2i32 value:i32 index:i32", 0),
    # Fixed point to and from floating point, and the non-linear functions.
    ("fx2flt", "result:f32 = src:i32 shift:i32", 0),
    ("flt2fx", "result:i32 = src:f32 shift:i32", 0),
    *((name, "result:f32 = src:f32", 0) for name in ("inv", "invsqrt", "sqrtf")),
    # Events, and the tile's memory-mapped registers.
    ("event", "= number:i32", SIDE_EFFECTS),
    ("read.tm", "value:i32 = ptr:ptr", LOADS | STORES),
    ("write.tm", "= value:i32 ptr:ptr", STORES),
    # Scalar streams; the nb forms do not block.
    *((f"get.ss{nb}", "value:i32 status:i32 =", SIDE_EFFECTS) for nb in ("", ".nb")),
    ("put.ms", "= value:i32 last:i32", SIDE_EFFECTS),
    ("put.ms.nb", "status:i32 = value:i32 last:i32", SIDE_EFFECTS),
    # The cascade stream between neighbouring cores.
    ("scd.read.vec", "data:v16i32 = enable:i32", _CASCADE),
    ("scd.read.acc32", "data:v16i32@acc = enable:i32", _CASCADE),
    *((f"scd.expand.{half}", "data:v32i32@acc = enable:i32", _CASCADE) for half in ("lo", "hi")),
    ("mcd.write.vec", "= data:v16i32 enable:i32", _CASCADE),
    ("mcd.write.acc32", "= data:v8i64@acc enable:i32", _CASCADE),
)


def declarations(target: Target) -> Iterator[Declaration]:
    return (intrinsic(f"llvm.{target.name}.{name}", signature, traits) for name, signature, traits in _ROWS)
