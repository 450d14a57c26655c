"""The intrinsics of every target that reach MIR as calls, rather than as generic opcodes of their own."""

from __future__ import annotations

from ..describe.opcodes import Declaration, intrinsic
from ..mir.opcode import HIDDEN_STATE, LOADS, SIDE_EFFECTS, STORES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..describe.target import Target


def declarations(target: Target) -> Iterator[Declaration]:
    anything = LOADS | STORES | SIDE_EFFECTS
    yield intrinsic("llvm.set.loop.iterations", "= count:T0", anything)
    yield intrinsic("llvm.start.loop.iterations", "remaining:T0 = count:T0", anything)
    yield intrinsic("llvm.test.set.loop.iterations", "enter:i1 = count:T0", anything)
    yield intrinsic("llvm.test.start.loop.iterations", "remaining:T0 enter:i1 = count:T0", anything)
    yield intrinsic("llvm.loop.decrement", "again:T1 = step:T0", anything)
    yield intrinsic("llvm.loop.decrement.reg", "remaining:T0 = count:T0 step:T0", anything)
    yield intrinsic("llvm.assume", "= condition:i1", STORES | HIDDEN_STATE)
    yield intrinsic("llvm.va_copy", "= to:T0 source:T0", anything)
    yield intrinsic("llvm.returnaddress", "address:T0 = depth:imm")
    yield intrinsic("llvm.frameaddress", "address:T0 = depth:imm")
