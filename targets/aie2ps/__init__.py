"""AMD's AIE2PS."""

from ..aie.target import core
from . import instructions, intrinsics
from .registers import BANKS, REGISTERS

TARGET = core(__name__, REGISTERS, BANKS, instructions.TABLES, intrinsics.TABLES)
# In LLVM any target can name any intrinsic, and code for this core does call some by AIE2P's names.
TARGET.intrinsics.aliases["llvm.aie2p."] = "llvm.aie2ps."
