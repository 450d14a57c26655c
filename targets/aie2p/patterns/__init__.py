"""AIE2P's selection patterns."""

from gisel.describe.target import Target
from gisel.select.table import PatternTable

from ...aie.patterns.address_masks import ABSORB_ADDRESS_MASK

_MODULES = (
    "..aie.patterns.scalar",
    "..aie.patterns.scalar_memory",
    "..aie.patterns.indexed",
    "..aie.patterns.loops",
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
_SPELLINGS = {
    "MOV_control": "MOV_scalar_imm11_pseudo",
    "MOV_status": "MOV_scalar_imm11_pseudo",
    "VFLOOR": "VFLOOR_s32_bf16_mv_float_to_int_w",
}


def build(target: Target) -> PatternTable:
    return PatternTable(target, _MODULES, "llvm.aie2p.", _SPELLINGS, [ABSORB_ADDRESS_MASK])
