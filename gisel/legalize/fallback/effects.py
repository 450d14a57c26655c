"""The fallback chains of traps, fences and atomic updates: calls of the functions that LLVM names for them."""

from __future__ import annotations

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ..conditions import is_scalar, size_is
from ..rewriter import Declined, Rewriter
from .table import Fallback, table_of

_ROUTINES = {
    g.G_ATOMIC_CMPXCHG: "val_compare_and_swap",
    g.G_ATOMICRMW_XCHG: "lock_test_and_set",
    **{
        opcode: f"fetch_and_{opcode.name.removeprefix('G_ATOMICRMW_').lower()}"
        for opcode in (
            *(g.G_ATOMICRMW_ADD, g.G_ATOMICRMW_SUB, g.G_ATOMICRMW_AND, g.G_ATOMICRMW_NAND, g.G_ATOMICRMW_OR),
            *(g.G_ATOMICRMW_XOR, g.G_ATOMICRMW_MAX, g.G_ATOMICRMW_MIN, g.G_ATOMICRMW_UMAX, g.G_ATOMICRMW_UMIN),
        )
    },
}
_SIGNED = (g.G_ATOMICRMW_MAX, g.G_ATOMICRMW_MIN)


def define(rules: Fallback) -> None:
    rules(g.G_TRAP, g.G_DEBUGTRAP, g.G_UBSANTRAP).custom(call_abort)
    rules(g.G_FENCE).custom(call_synchronize)
    rules(*_ROUTINES).custom_if(is_scalar() & size_is(8, 16, 32, 64), call_sync_routine)
    rules(g.G_ATOMIC_CMPXCHG_WITH_SUCCESS).custom(swap_and_compare)


def call_abort(b: Rewriter, instr: Instr) -> None:
    b.call_runtime("abort", None, [])


def call_synchronize(b: Rewriter, instr: Instr) -> None:
    b.call_runtime("__sync_synchronize", None, [])


def call_sync_routine(b: Rewriter, instr: Instr) -> None:
    (address, *values), type, word = instr.sources, instr.type(0), table_of(b).word
    if instr.memory and instr.memory[0].type.bits != type.bits:
        raise Declined("it extends or truncates")
    if type.bits < word.bits:
        values = [b.op(g.G_SEXT if instr.opcode in _SIGNED else g.G_ZEXT, word, value) for value in values]
    b.call_runtime(f"__sync_{_ROUTINES[instr.opcode]}_{type.size_in_bytes}", instr.reg(0), [address, *values])


def swap_and_compare(b: Rewriter, instr: Instr) -> None:
    old, success = instr.results
    b.insert(g.G_ATOMIC_CMPXCHG, [old], instr.sources, 0, instr.memory)
    b.icmp("eq", old, instr.named("expected"), success)
