"""Intrinsics for locks, events, and the control and status registers."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic
from gisel.mir.opcode import HIDDEN_STATE, LOADS, SIDE_EFFECTS, STORES

from .words import READS_CONTROL, prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@prefixed
def declarations() -> Iterator[Declaration]:
    for action in ("acquire", "release"):
        for form, inputs in (("", "lock:i32 value:i32"), (".cond", "lock:i32 value:i32 condition:i32")):
            yield intrinsic(f"{action}{form}", f"= {inputs}", SIDE_EFFECTS)
            # The pointer names the buffer that the lock guards, so accesses to it stay on their side of the call.
            yield intrinsic(f"{action}{form}.ptr", f"= ptr:ptr {inputs}", LOADS | STORES | SIDE_EFFECTS)
    yield intrinsic("event", "= number:i32", SIDE_EFFECTS)
    yield intrinsic("done", "=", SIDE_EFFECTS)
    yield intrinsic("sched.barrier", "=", SIDE_EFFECTS)
    # Inferred from how Peano selects it: a constant that must be neither merged nor dropped, as a later pass sets it.
    yield intrinsic("loop.version.threshold", "threshold:i32 = initial:imm", SIDE_EFFECTS)
    yield intrinsic("get.coreid", "id:i32 =")
    for kind in ("ctrl", "status"):
        yield intrinsic(f"get.{kind}.reg", "value:i32 = index:i32", READS_CONTROL)
        yield intrinsic(f"set.{kind}.reg", "= index:i32 value:i32", STORES | HIDDEN_STATE)
