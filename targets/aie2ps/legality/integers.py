"""Where AIE2PS's integers differ: it has a scalar minimum and maximum."""

from gisel.generic.opcodes import G_SMAX, G_SMIN, G_UMAX, G_UMIN
from gisel.legalize.rules import Legality
from gisel.mir.types import S32


def define(rules: Legality) -> None:
    rules(G_SMIN, G_SMAX, G_UMIN, G_UMAX).legal_for(S32).widen_to_pow2(32).min_scalar(S32).lower()
