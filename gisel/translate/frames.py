"""What a function may ask about its own activation. For an outer one the answer is null, as LLVM allows."""

from __future__ import annotations

from ..calls.convention import Convention
from ..generic import opcodes as g
from ..mir.memory import StackObject
from .state import Handler, Translation
from .types import Refusal
from .values import Instruction


def _return_address(t: Translation, instr: Instruction) -> None:
    if instr.operands[0].number:
        t.b.constant(t.result(instr), 0)
        return
    links = t.target.opcodes[t.target.table("calls", Convention).return_].implicit_uses
    if len(links) != 1:
        raise Refusal(f"'llvm.returnaddress' is not supported, as {t.target.name} returns through no one register")
    # Before a call overwrites it.
    with t.in_prologue():
        t.prologue.live_ins += links
        t.b.insert(g.COPY, [t.result(instr)], links)


def _frame_address(t: Translation, instr: Instruction) -> None:
    """The stack pointer as the function found it."""
    if instr.operands[0].number:
        t.b.constant(t.result(instr), 0)
        return
    fixed = t.function.fixed_stack
    fixed.append(StackObject(len(fixed), 0, t.target.table("calls", Convention).stack.alignment, True, 0))
    t.b.op(g.G_FRAME_INDEX, t.result(instr), fixed[-1])


HANDLERS: dict[str, Handler] = {"returnaddress": _return_address, "frameaddress": _frame_address}
