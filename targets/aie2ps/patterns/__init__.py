"""AIE2PS's selection patterns: the shared ones under its own spellings, and those of its additions."""

from gisel.describe.target import Target
from gisel.select.table import PatternTable

from ...aie.patterns.address_masks import ABSORB_ADDRESS_MASK

_MODULES = (
    "..aie.patterns.scalar",
    "..aie.patterns.scalar_memory",
    "..aie.patterns.indexed",
    "..aie.patterns.loops",
    ".patterns.scalar",
    "..aie.patterns.vector_parts",
    "..aie.patterns.vector_alu",
    "..aie.patterns.lanes",
    "..aie.patterns.wide_scalars",
    "..aie.patterns.system",
    "..aie.patterns.conversions",
    ".patterns.vector",
    ".patterns.vector_memory",
    ".patterns.multiply",
    ".patterns.fifo",
    ".patterns.block_float",
)
_MODES = ("idx", "idx_imm", "pstm_nrm", "pstm_nrm_imm")
_SPELLINGS = {
    "MOV_control": "MOVX_mvx_cr_imm",
    "MOV_status": "MOV_alu_mv_mv_mv_sc_cg",
    **{f"{name.upper()}_mRx": f"{name.upper()}_nlf_{name}" for name in ("inv", "invsqrt", "sqrt")},
    "VFLOOR": "VFLOOR_s32_bf16",
    "VEXP2": "VEXP2_bf16",
    **{f"VMOV_lda_mv_scd_{form}": f"VMOV_alu_mv_alu_mv_scd_{form}" for form in ("x", "bm", "dm_reg", "dm_dyn")},
    **{f"VABS_GTZ_{bits}_vaddSign{sign}": f"VABS_GTZ{bits}_vaddSign{sign}" for bits in (8, 16, 32) for sign in (0, 1)},
    "MOVXM": "MOVXM_lng_cg",
    "ADD_NC_mv_add_ri": "ADDM_NC_mv_add_ri",
    **{f"LDA_dms_lda_{mode}": f"LDA_dms_lda_scalar_ld_{mode}" for mode in _MODES},
    **{f"ST_dms_sts_{mode}": f"ST_dms_sts_scalar_st_{mode}" for mode in _MODES},
    **{name: f"{name}_scalar" for dims in ("2D", "3D") for name in (f"LDA_{dims}_dms_lda", f"ST_{dims}_dms_sts")},
}


def build(target: Target) -> PatternTable:
    return PatternTable(target, _MODULES, "llvm.aie2ps.", _SPELLINGS, [ABSORB_ADDRESS_MASK])
