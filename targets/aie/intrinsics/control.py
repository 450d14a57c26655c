"""Intrinsics for locks, events, and the control and status registers."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic
from gisel.mir.opcode import HIDDEN_STATE, SIDE_EFFECTS, STORES

from .words import READS_CONTROL, prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


LOCKS = {
    f"{action}{form}": f"lock:i32 value:i32 {condition}"
    for action in ("acquire", "release")
    for form, condition in (("", ""), (".cond", "condition:i32"))
}


@prefixed
def declarations() -> Iterator[Declaration]:
    yield from (intrinsic(name, f"= {inputs}", SIDE_EFFECTS) for name, inputs in LOCKS.items())
    yield intrinsic("event", "= number:i32", SIDE_EFFECTS)
    yield intrinsic("done", "=", SIDE_EFFECTS)
    yield intrinsic("sched.barrier", "=", SIDE_EFFECTS)
    yield intrinsic("get.coreid", "id:i32 =")
    for kind in ("ctrl", "status"):
        yield intrinsic(f"get.{kind}.reg", "value:i32 = index:i32", READS_CONTROL)
        yield intrinsic(f"set.{kind}.reg", "= index:i32 value:i32", STORES | HIDDEN_STATE)
