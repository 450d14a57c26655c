"""AIE2P's own scalar intrinsics and locks."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic
from gisel.mir.opcode import LOADS, SIDE_EFFECTS, STORES

from ...aie.intrinsics.control import LOCKS
from ...aie.intrinsics.words import prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@prefixed
def declarations() -> Iterator[Declaration]:
    # One 32-bit half of a 64-bit value.
    yield intrinsic("ext.I32.I64", "result:i32 = src:v2i32 index:i32")
    yield intrinsic("set.I64.I32", "result:v2i32 = value:i32 index:i32")
    yield intrinsic("upd.I64.I32", "result:v2i32 = src:v2i32 value:i32 index:i32")
    # The pointer names the buffer that the lock guards, so that accesses to it stay on their side of the call.
    for name, inputs in LOCKS.items():
        yield intrinsic(f"{name}.ptr", f"= ptr:ptr {inputs}", LOADS | STORES | SIDE_EFFECTS)
