"""AMD's AIE2P."""

from ..aie.target import core
from . import instructions, intrinsics
from .registers import BANKS, REGISTERS

TARGET = core(__name__, REGISTERS, BANKS, instructions.TABLES, intrinsics.TABLES, ["aie-postlegalizer-final-combiner"])
