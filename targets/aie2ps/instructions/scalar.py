"""Scalar arithmetic, moves, control flow, loads and stores, and pointer arithmetic."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, instruction

from ...aie.instructions import scalar as shared
from .addressing import loads, stores

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

GPR = "mLockId_reg"
"""All of r0-31. Peano has one such class for each port. Any two of them, or one and eR, narrow to this one."""

_FLOAT_FORMS = ("nlf_{}", "nlf_{}_mOptConv", "nlf_{}_mOptConvDel_mS3", "nlf_{}_mOptConvDel_mS3_mOptConv")


def declarations(target: Target) -> Iterator[Declaration]:
    yield from shared.arithmetic(GPR)
    yield from (instruction(name, f"dst:{GPR} = a:{GPR} b:mRy8") for name in ("MAX", "MAXU", "MIN", "MINU"))
    yield instruction("ADDM_NC_mv_add_ri", f"dst:mMvSclDst = a:{GPR} b:simm8")
    yield instruction("ADDM_NC_mv_add_rr", f"dst:mMvSclDst = a:{GPR} b:{GPR}")
    division_step = f"dst:{GPR} next_state:mR31_divs = state:mR31_divs a:{GPR} b:{GPR}"
    yield instruction("DIVS", division_step, ties="dst=a next_state=state")
    yield from shared.float_functions(GPR, _FLOAT_FORMS)
    yield from shared.moves(
        ("MOVX_alu_cg_or", "mAluCg", "simm11"),
        ("MOV_alu_mv_mv_mv_cg_or", "mMvSclDstCg", "simm11"),
        ("MOVXM_lng_cg", "mMvSclDstCg", "any"),
        ("MOV_OR", GPR, GPR),
        ("MOVX_mvx_cr_imm", "mCRx", "uimm5"),
        ("MOVX_mvx_cr_r", "mCRx", GPR),
        ("MOV_alu_mv_mv_mv_sc_cg", "mSCm", "simm8"),
        ("MOV_alu_mv_mv_mv_sc_r", "mSCm", GPR),
        ("MOV_alu_mv_mv_mv_r_sc", GPR, "mSCm"),
    )
    yield from shared.control_flow()
    yield from shared.narrow_accesses(GPR)
    yield from loads("LDA", "dms_lda_scalar", "mLdaScl", 4)
    yield from loads("LDA", "dml_lda_scalar_L", "eL", 8)
    yield from stores("ST", "dms_sts_scalar", "mSclSt", 4)
    yield from stores("ST", "dml_sts_scalar", "mlSts", 8)
    yield from shared.pointer_arithmetic()
