"""Scalar arithmetic, moves, control flow, loads and stores, and pointer arithmetic."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, instruction
from gisel.mir.opcode import LOADS, STORES

from ...aie.instructions import scalar as shared
from ...aie.instructions.addressing import addressed, on_stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target


def declarations(target: Target) -> Iterator[Declaration]:
    yield from shared.arithmetic("eR")
    yield instruction("ADD_NC_mv_add_ri", "dst:mMvSclDst = a:eR b:simm8")
    yield instruction("ADD_NC_mv_add_rr", "dst:mMvSclDst = a:eR b:eR")
    yield instruction("DIVS", "dst:eR next_state:mR31_divs = state:mR31_divs a:eR b:eR", ties="next_state=state")
    yield from shared.float_functions("eR", ("mRx", "mRx_mOptConv", "mOptConvDel_mRx", "mOptConvDel_mRx_mOptConv"))
    yield from shared.moves(
        ("MOVX_alu_cg", "mAluCg", "simm11"),
        ("MOV_alu_mv_mv_mv_cg", "mMvSclDstCg", "simm11"),
        ("MOVXM", "mMvSclDstCg", "any"),
        ("MOVX_mvx_cr_imm", "mCRm", "uimm5"),
        ("MOVX_mvx_cr_r", "mCRm", "eR"),
        ("MOV_OR", "eR", "eR"),
    )
    yield from shared.control_flow()
    yield from shared.pointer_arithmetic()
    yield from shared.narrow_accesses("eR")
    yield from addressed("LDA{dims}_dms_lda{mode}", "dst:mLdaScl", "", 4, LOADS)
    yield from addressed("ST{dims}_dms_sts{mode}", "", "src:mSclSt", 4, STORES)
    yield on_stack("LDA_dms_lda_spill", "dst:mLdaScl", "", LOADS)
    yield on_stack("ST_dms_sts_spill", "", "src:mSclSt", STORES)
