"""Addresses, loads, stores and fences. Addresses are absolute, as in the `medlow` code model."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.select.patterns import accesses, const, op, pattern, relocated, variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.select.patterns import Pattern

base, k, value, ordering = variables("base k value ordering")

_ADDRESSES = (
    (g.G_FRAME_INDEX(base), 0),
    (g.G_PTR_ADD(g.G_FRAME_INDEX(base), const(k)), k),
    (g.G_PTR_ADD(base, const(k)), k),
    (base, 0),
)
_LOADS = (
    (g.G_LOAD, {8: op.LBU, 16: op.LH, 32: op.LW}),
    (g.G_SEXTLOAD, {8: op.LB, 16: op.LH}),
    (g.G_ZEXTLOAD, {8: op.LBU, 16: op.LHU}),
)
_STORES = {8: op.SB, 16: op.SH, 32: op.SW}

# LLVM's numbers for orderings and scopes, and the sets of accesses that a FENCE orders.
_ACQUIRE, _RELEASE, _ACQUIRE_RELEASE = 4, 5, 6
_ONE_THREAD = 0
_WRITES, _READS, _BOTH = 1, 2, 3


def patterns(target: Target) -> Iterator[Pattern]:
    yield pattern(g.G_FRAME_INDEX(base), op.ADDI(base, 0))
    for generic in (g.G_GLOBAL_VALUE, g.G_JUMP_TABLE, g.G_CONSTANT_POOL):
        yield pattern(generic(base), op.ADDI(op.LUI(relocated(base, "riscv-hi")), relocated(base, "riscv-lo")))

    for address, offset in _ADDRESSES:
        for generic, loads in _LOADS:
            for bits, load in loads.items():
                yield pattern(generic(address), load(base, offset), where=accesses(bits))
        for bits, store in _STORES.items():
            yield pattern(g.G_STORE(value, address), store(value, base, offset), where=accesses(bits))

    yield pattern(g.G_FENCE(k, _ONE_THREAD), op.MEMBARRIER())
    yield pattern(g.G_FENCE(_ACQUIRE, k), op.FENCE(_READS, _BOTH))
    yield pattern(g.G_FENCE(_RELEASE, k), op.FENCE(_BOTH, _WRITES))
    yield pattern(g.G_FENCE(_ACQUIRE_RELEASE, k), op.FENCE_TSO())
    yield pattern(g.G_FENCE(ordering, k), op.FENCE(_BOTH, _BOTH))
