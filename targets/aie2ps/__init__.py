"""AMD's AIE2PS."""

from ..aie.target import core
from . import instructions, intrinsics
from .registers import BANKS, REGISTERS

TARGET = core(__name__, REGISTERS, BANKS, instructions.TABLES, intrinsics.TABLES)
