"""AIE2P's moves, and the setup of its hardware loops."""

from gisel.describe.target import Target
from gisel.emit.expansion.table import Expansions
from gisel.emit.frames.editor import Editor
from gisel.mir.operands import Operand

from ..aie.pseudos import expansions, half_moves, moves


def build(target: Target) -> Expansions:
    def set_bounds(e: Editor, first: Operand, last: Operand) -> None:
        e.emit(target.opcodes["MOVXM"], [target.registers.physical["ls"]], first)
        e.emit(target.opcodes["MOVXM"], [target.registers.physical["le"]], last)

    own = [
        *half_moves(target, "e"),
        *moves(target, "q w x cm ex qx qex q_to_w w_to_q", "VMOV_alu_mv_mv_"),
        *moves(target, "VMOV_D"),
    ]
    return expansions(target, own, add="ADD_NC_mv_add_ri", set_count="ADD_NC_mv_add_ri", set_bounds=set_bounds)
