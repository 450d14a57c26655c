"""The chains of the integer opcodes that are mostly built from others."""

from gisel.generic import opcodes as g
from gisel.legalize.conditions import is_scalar
from gisel.legalize.rules import Legality
from gisel.mir.types import S32, S64


def define(rules: Legality) -> None:
    rules(g.G_UADDO, g.G_USUBO, g.G_UADDE, g.G_USUBE, g.G_SADDO, g.G_SSUBO, g.G_SADDE, g.G_SSUBE).lower()
    rules(g.G_UADDSAT, g.G_USUBSAT, g.G_SADDSAT, g.G_SSUBSAT, g.G_UMULH, g.G_SMULH).lower()
    rules(g.G_SMIN, g.G_SMAX, g.G_UMIN, g.G_UMAX).widen_to_pow2(32).lower()
    rules(g.G_ABS).legal_for(S32).widen_to_pow2().min_scalar(S32).lower_if(is_scalar())
    rules(g.G_SDIV, g.G_UDIV, g.G_SREM, g.G_UREM).libcall_for(S32, S64).widen_to_pow2().min_scalar(S32)
