"""Translates one function: its parameters, its blocks in reverse post-order, and last the inputs of its PHIs."""

from __future__ import annotations

import re

from ..calls.convention import CannotPass
from ..errors import Error
from ..mir.function import Function
from ..mir.registers import Reg
from . import branches, calls, intrinsics, memory, operations, switches
from .module import IRModule
from .state import Handler, Translation
from .types import Refusal
from .values import Instruction


def translate(ir: IRModule, function: Function, opt_level: int) -> None:
    """Fills an empty function with the code of its namesake."""
    with ir.blaming(function.line):
        t = Translation(ir, function, opt_level, _HANDLERS)
    function.alignment = max(ir.target.function_alignment, int(t.definition.attributes.get("align", 1)))
    function.properties.add("tracksRegLiveness")
    try:
        calls.translate_parameters(t)
        for label in t.graph.order:
            t.label = label
            _translate_block(t)
        branches.complete_phis(t)
    except (Refusal, CannotPass) as refusal:
        raise Error(str(refusal), ir.source, t.b.line) from None
    _join_prologue(t)
    branches.lay_out(t)


def _translate_block(t: Translation) -> None:
    t.b.at(t.blocks[t.label], None)
    for instr in t.body[t.label]:
        t.b.line = instr.line
        t.translate(instr)
        # A tail call ends its block.
        if t.block.first_terminator() is not None:
            break


def _join_prologue(t: Translation) -> None:
    entry = t.function.blocks[0]
    for instr in reversed(t.prologue.instructions()):
        entry.move(instr, entry.first)
    entry.live_ins = sorted(set(t.prologue.live_ins), key=_by_name)


def _by_name(reg: Reg) -> list[str | int]:
    """LLVM's order of registers."""
    return [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", reg.name)]


def _call(t: Translation, instr: Instruction) -> None:
    if instr.operands[-1].kind == "asm":
        memory.translate_empty_assembly(t, instr)
    elif not intrinsics.translate_intrinsic(t, instr):
        calls.translate_call(t, instr)


_HANDLERS: dict[str, Handler] = {
    **operations.HANDLERS,
    **memory.HANDLERS,
    **branches.HANDLERS,
    "switch": switches.translate_switch,
    "indirectbr": switches.translate_indirect_branch,
    "call": _call,
    "ret": calls.translate_return,
    "va_arg": calls.translate_next_argument,
}
