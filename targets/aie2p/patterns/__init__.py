"""AIE2P's selection patterns."""

from gisel.describe.target import Target
from gisel.select.table import PatternTable

_MODULES = (
    "..aie.patterns.scalar",
    "..aie.patterns.scalar_memory",
    "..aie.patterns.indexed",
    "..aie.patterns.loops",
    ".patterns.multiply",
    ".patterns.fifo",
    ".patterns.block_float",
)


def build(target: Target) -> PatternTable:
    return PatternTable(target, _MODULES, "llvm.aie2p.", {"MOV_control": "MOV_scalar_imm11_pseudo"})
