"""The chains of the integer opcodes that are mostly built from others."""

from gisel.generic import opcodes as g
from gisel.legalize.conditions import is_scalar, size_above
from gisel.legalize.rules import Legality
from gisel.mir.types import S16, S32, S64


def define(rules: Legality) -> None:
    _define_sums_and_products(rules)
    _define_bit_operations(rules)


def _define_sums_and_products(rules: Legality) -> None:
    rules(g.G_UADDO, g.G_USUBO, g.G_UADDE, g.G_USUBE, g.G_SADDO, g.G_SSUBO, g.G_SADDE, g.G_SSUBE).lower()
    rules(g.G_UADDSAT, g.G_USUBSAT, g.G_SADDSAT, g.G_SSUBSAT).lower()
    rules(g.G_UMULH, g.G_SMULH).lower_if(is_scalar())
    rules(g.G_SMIN, g.G_SMAX, g.G_UMIN, g.G_UMAX).widen_to_pow2(32).lower()
    rules(g.G_ABS).legal_for(S32).widen_to_pow2().min_scalar(S32).lower_if(is_scalar())
    rules(g.G_SDIV, g.G_UDIV, g.G_SREM, g.G_UREM).libcall_for(S32, S64).widen_to_pow2().min_scalar(S32)
    rules(g.G_SDIVREM, g.G_UDIVREM).widen_to_pow2().min_scalar(S32).lower()


def _define_bit_operations(rules: Legality) -> None:
    for chain in (
        rules(g.G_CTLZ, g.G_CTPOP).legal_for((S32, S32)),
        rules(g.G_CTLZ_ZERO_UNDEF, g.G_CTTZ, g.G_CTTZ_ZERO_UNDEF).lower_for((S32, S32)),
    ):
        chain.clamp_scalar(S32).min_scalar(S32, of="src").widen_to_pow2(of="src").max_scalar(S32, of="src")
    rules(g.G_BITREVERSE).lower_for(S16, S32).min_scalar(S32).widen_to_pow2().max_scalar(S32)
    rules(g.G_BSWAP).lower_if(~size_above(64)).widen_to_pow2().max_scalar(S32)
    rules(g.G_FSHL, g.G_FSHR, g.G_ROTL, g.G_ROTR).lower()
