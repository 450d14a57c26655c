"""`aie-duplicate-PHI-elimination`. Two names for one pointer would keep its accesses from sharing a step."""

from __future__ import annotations

from gisel.describe.rule import Rule
from gisel.generic.opcodes import G_PHI
from gisel.generic.queries import can_replace
from gisel.optimize.editor import Editor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.describe.context import Context
    from gisel.mir.function import Function
    from gisel.mir.registers import Reg

REPEATED_POINTER_PHI = Rule("repeated_pointer_phi")


def run(function: Function, context: Context) -> None:
    """The later PHI loses its readers, and the legalizer erases it."""
    editor = Editor(function, context)
    for block in function.blocks:
        seen: dict[object, Reg] = {}
        phi = block.first
        while phi is not None and phi.opcode is G_PHI:
            pointer = phi.reg(0)
            first = seen.setdefault(tuple(phi.operands[1:]), pointer) if pointer.type.is_pointer else pointer
            if first is not pointer and can_replace(pointer, first) and editor.begin(REPEATED_POINTER_PHI, phi):
                pointer.replace_uses_with(first)
                editor.end(REPEATED_POINTER_PHI)
            phi = phi.next
