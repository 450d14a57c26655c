"""`aie-addrspace-flattening`. The address spaces only label the banks of one memory, so all pointers become `p0`.

Memory operands keep their labels.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from gisel.generic import opcodes as g
from gisel.mir.types import pointer

if TYPE_CHECKING:
    from gisel.describe.context import Context
    from gisel.mir.function import Function


def run(function: Function, context: Context) -> None:
    labelled = [reg for reg in function.regs if reg.type.element.is_pointer and reg.type.element.address_space]
    if not labelled:
        return
    for reg in labelled:
        reg.type = reg.type.with_element(pointer(0, reg.type.lane_bits))
    for instr in function.instructions():
        if instr.opcode is g.G_ADDRSPACE_CAST:
            instr.set_opcode(g.COPY)
