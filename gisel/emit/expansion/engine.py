"""The `postrapseudos` pass: leaves only instructions that the scheduler can place."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...describe.rule import Rule
from ...generic import opcodes as g
from ...mir.function import Function
from ...mir.opcode import META
from ..frames.editor import Editor
from .copies import expand_copy
from .loops import expand_counted_loops, expand_hardware_loops
from .table import expansions_of

if TYPE_CHECKING:
    from ...describe.context import Context

ERASE_MARKER = Rule("erase_marker")
_MARKERS = {g.IMPLICIT_DEF, g.KILL, g.FAKE_USE, g.LIFETIME_START, g.LIFETIME_END, g.CFI_INSTRUCTION}


def run(function: Function, context: Context) -> None:
    e, table = Editor(function, context), expansions_of(context.target)
    for instr in function.instructions():
        if rule := table.pseudos.get(instr.opcode):
            with e.applying(rule, instr), e.replacing(instr):
                rule.expand(e, instr)
    # A copy through the stack may leave simpler copies, for the registers that no access moves.
    while copies := [instr for instr in function.instructions() if instr.opcode is g.COPY]:
        for instr in copies:
            expand_copy(e, instr)
    # Until here an IMPLICIT_DEF has told that what its register held before is dead.
    for instr in function.instructions():
        if instr.opcode in _MARKERS or instr.opcode.has(META):
            with e.applying(ERASE_MARKER, instr):
                instr.erase()
    if table.hardware_loop:
        expand_hardware_loops(e, table.hardware_loop, function.instructions())
    if table.counted_loop:
        expand_counted_loops(e, table.counted_loop, function.instructions())
