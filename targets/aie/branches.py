"""The jumps that the late passes add and turn round."""

from gisel.describe.branches import Branches
from gisel.describe.target import Target


def build(target: Target) -> Branches:
    return Branches(target, "PseudoJ_jump_imm", [("PseudoJZ", "PseudoJNZ")])
