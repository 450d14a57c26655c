"""AIE2PS's selection patterns: the shared ones under its own spellings, and those of its additions."""

from gisel.describe.target import Target
from gisel.select.table import PatternTable

_MODULES = (
    "..aie.patterns.scalar",
    "..aie.patterns.scalar_memory",
    ".patterns.scalar",
)
_SPELLINGS = {
    "MOVXM": "MOVXM_lng_cg",
    "LDA_dms_lda_idx_imm": "LDA_dms_lda_scalar_ld_idx_imm",
    "ST_dms_sts_idx_imm": "ST_dms_sts_scalar_st_idx_imm",
}


def build(target: Target) -> PatternTable:
    return PatternTable(target, _MODULES, "llvm.aie2ps.", _SPELLINGS)
