"""The chains of integer opcodes. The machine computes in words; only divisions of two words are calls."""

from gisel.generic import opcodes as g
from gisel.legalize.conditions import Condition, is_scalar
from gisel.legalize.query import Query
from gisel.legalize.rules import Chain, Legality
from gisel.mir.types import S8, S16, S32, S64, Type

from . import P0

_SOURCE_IS_WIDER = Condition("src is wider", lambda query: query.type("src").bits > query.type().bits)
_SOURCE_IS_NARROWER = Condition("src is narrower", lambda query: query.type("src").bits < query.type().bits)


def define(rules: Legality) -> None:
    _define_values(rules)
    _define_instructions(rules)
    _define_expansions(rules)


def _in_words(chain: Chain, of: str = "") -> Chain:
    return chain.widen_to_pow2(of=of).clamp_scalar(S32, of=of)


def _define_values(rules: Legality) -> None:
    _in_words(rules(g.G_CONSTANT, g.G_IMPLICIT_DEF, g.G_CONSTANT_FOLD_BARRIER, g.G_PHI).legal_for(S32, P0))
    # An s16 may stay as it is wherever it could be a half float.
    rules(g.G_FREEZE).legal_for(S16, S32, P0).widen_to_pow2().clamp_scalar(S16, S32)
    rules(g.G_ANYEXT, g.G_ZEXT, g.G_SEXT).legal_for((S32, S16)).max_scalar(S32)
    rules(g.G_TRUNC).legal_if(is_scalar())
    for opcode, whole in ((g.G_MERGE_VALUES, "dst"), (g.G_UNMERGE_VALUES, "src")):
        chain = rules(opcode).widen_to_pow2(32, of="parts").widen_to_pow2(32, of=whole)
        chain.clamp_scalar(S32, of="parts").clamp_scalar(S32, of=whole)


def _define_instructions(rules: Legality) -> None:
    _in_words(rules(g.G_ADD, g.G_SUB, g.G_MUL, g.G_AND, g.G_OR, g.G_XOR).legal_for(S32))
    shifts = rules(g.G_SHL, g.G_LSHR, g.G_ASHR).legal_for((S32, S32))
    shifts.widen_to_pow2().clamp_scalar(S32, of="amount").clamp_scalar(S32)
    rules(g.G_SMULH, g.G_UMULH).legal_for(S32).lower()
    divisions = rules(g.G_SDIV, g.G_UDIV, g.G_SREM, g.G_UREM).legal_for(S32).libcall_for(S64)
    divisions.clamp_scalar(S32, S64).widen_to_pow2()
    comparisons = rules(g.G_ICMP).legal_for((S32, S32), (S32, P0))
    comparisons.widen_to_pow2(8, of="lhs").min_scalar(S8, of="lhs").clamp_scalar(S32, of="lhs").clamp_scalar(S32)
    _in_words(rules(g.G_SELECT).legal_for((S32, S32), (P0, S32))).clamp_scalar(S32, of="condition")
    rules(g.G_BRCOND).legal_for(S32).min_scalar(S32)


def _define_expansions(rules: Legality) -> None:
    """All that the base set has no instruction for."""
    rules(g.G_SEXT_INREG).clamp_scalar(S32).lower()
    rules(g.G_UADDO, g.G_USUBO, g.G_UADDE, g.G_USUBE).lower()
    rules(g.G_SADDO, g.G_SSUBO, g.G_SADDE, g.G_SSUBE, g.G_SMULO, g.G_UMULO).min_scalar(S32).lower()
    rules(g.G_UADDSAT, g.G_USUBSAT, g.G_SADDSAT, g.G_SSUBSAT, g.G_USHLSAT, g.G_SSHLSAT).lower()
    rules(g.G_SMIN, g.G_SMAX, g.G_UMIN, g.G_UMAX, g.G_SCMP, g.G_UCMP, g.G_ABS, g.G_ABDS, g.G_ABDU).lower()
    rules(g.G_SDIVREM, g.G_UDIVREM, g.G_ROTL, g.G_ROTR, g.G_FSHL, g.G_FSHR).lower()
    rules(g.G_BSWAP, g.G_BITREVERSE).max_scalar(S32).lower()
    for counts in (
        rules(g.G_CTLZ, g.G_CTTZ, g.G_CTLZ_ZERO_UNDEF, g.G_CTTZ_ZERO_UNDEF).max_scalar(S32),
        rules(g.G_CTPOP).widen_to_pow2(8).clamp_scalar(S8, S32),
    ):
        counts.narrow_if(_SOURCE_IS_WIDER, _result_type, of="src").widen_if(_SOURCE_IS_NARROWER, _result_type, of="src")
        counts.lower()


def _result_type(type: Type, query: Query) -> Type:
    return query.type()
