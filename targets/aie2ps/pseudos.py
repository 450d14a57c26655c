"""AIE2PS's moves, and the setup of its hardware loops."""

from gisel.describe.target import Target
from gisel.emit.expansion.table import Expansions
from gisel.emit.frames.editor import Editor
from gisel.mir.operands import Operand

from ..aie.pseudos import expansions, half_moves, moves


def build(target: Target) -> Expansions:
    def set_bounds(e: Editor, first: Operand, last: Operand) -> None:
        e.emit(target.opcodes["MOVXM_lng_cg_ls_abs"], [], first)
        e.emit(target.opcodes["MOVXM_lng_cg_le_abs"], [], last)

    own = [
        *moves(target, "sc_r r_sc", "MOV_alu_mv_mv_mv_"),
        *half_moves(target, "e"),
        *half_moves(target, "g"),
        *moves(target, "w x cm ee gg f ff eg eg2 egw egx few fex", "VMOV_alu_mv_mv_mv_"),
        *moves(target, "f_to_l l_to_f eg2_to_w w_to_eg2", "VMOV_alu_mv_mv_mv_"),
        *moves(target, "VMOV_D_vmov"),
    ]
    return expansions(target, own, add="ADDM_NC_mv_add_ri", set_count="ADD_NC_add_lc_ri", set_bounds=set_bounds)
