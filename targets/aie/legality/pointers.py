"""The chains of addresses. Pointers and their offsets have 20 bits."""

from gisel.generic import opcodes as g
from gisel.legalize.rules import Legality

from .types import P0, S20


def define(rules: Legality) -> None:
    rules(g.G_FRAME_INDEX, g.G_GLOBAL_VALUE).legal_for(P0)
    rules(g.G_PTRTOINT).legal_for((S20, P0)).widen_to_pow2().clamp_scalar(S20)
    for opcode, integer in ((g.G_INTTOPTR, "src"), (g.G_PTR_ADD, "offset")):
        rules(opcode).legal_for((P0, S20)).widen_to_pow2(of=integer).clamp_scalar(S20, of=integer)
