"""The fallback chains of scalar floats: calls of the runtime library, and operations on their bits.

An `s16` float is extended to `s32` and rounded from there. All else is built on those two conversions, in ways that are
right for both of its formats.
"""

from __future__ import annotations

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.types import S1, S16, S32
from ..actions import rounding
from ..conditions import size_above, type_in
from ..rewriter import Rewriter
from .integers import to_whole_words
from .table import Fallback

_CALLED = (
    *(g.G_FADD, g.G_FSUB, g.G_FMUL, g.G_FDIV, g.G_FREM, g.G_FSQRT, g.G_FMINNUM, g.G_FMAXNUM),
    *(g.G_FCEIL, g.G_FFLOOR, g.G_FRINT, g.G_FNEARBYINT, g.G_INTRINSIC_TRUNC, g.G_INTRINSIC_ROUND),
    *(g.G_FPOW, g.G_FEXP, g.G_FEXP2, g.G_FEXP10, g.G_FLOG, g.G_FLOG2, g.G_FLOG10),
    *(g.G_FSIN, g.G_FCOS, g.G_FTAN, g.G_FASIN, g.G_FACOS, g.G_FATAN, g.G_FATAN2, g.G_FSINH, g.G_FCOSH, g.G_FTANH),
)
# C has functions for most of these only since C23, or returns one result through memory.
_EXPANDED = (
    *(g.G_FMINNUM_IEEE, g.G_FMAXNUM_IEEE, g.G_FMINIMUM, g.G_FMAXIMUM, g.G_FMINIMUMNUM, g.G_FMAXIMUMNUM),
    *(g.G_FCANONICALIZE, g.G_INTRINSIC_ROUNDEVEN, g.G_FSINCOS, g.G_FMODF, g.G_FFREXP),
)
_STRICT = {
    g.G_STRICT_FADD: g.G_FADD,
    g.G_STRICT_FSUB: g.G_FSUB,
    g.G_STRICT_FMUL: g.G_FMUL,
    g.G_STRICT_FDIV: g.G_FDIV,
    g.G_STRICT_FREM: g.G_FREM,
    g.G_STRICT_FMA: g.G_FMA,
    g.G_STRICT_FSQRT: g.G_FSQRT,
    g.G_STRICT_FLDEXP: g.G_FLDEXP,
}


def define(rules: Fallback) -> None:
    half = type_in(S16)
    rules(g.G_FCONSTANT, g.G_FNEG, g.G_FABS, g.G_FCOPYSIGN, g.G_FMAD, g.G_IS_FPCLASS).lower()
    rules(*_CALLED).widen_if(half, S32).libcall()
    rules(*_EXPANDED).widen_if(half, S32).lower()
    rules(g.G_FMA).custom_if(half, rounding.fuse_in_double).libcall()
    rules(g.G_FPOWI).widen_if(half, S32).min_scalar(S32, of="exponent").libcall().custom(raise_to_float)
    rules(g.G_FLDEXP).widen_if(half, S32).clamp_scalar(S32, of="exponent").libcall()
    rules(g.G_FCMP).widen_if(type_in(S16, of="lhs"), S32, of="lhs").clamp_scalar(S32).libcall()
    rules(*_STRICT).custom(in_default_environment)
    _define_conversions(rules)


def _define_conversions(rules: Fallback) -> None:
    half, from_half = type_in(S16), type_in(S16, of="src")
    longest = 2 * rules.word.bits
    rules(g.G_FPEXT).narrow_if(from_half & ~type_in(S32), S32).libcall()
    rules(g.G_FPTRUNC).custom_if(half & size_above(32, "src"), rounding.round_to_odd_first).libcall()
    rules(g.G_INTRINSIC_FPTRUNC_ROUND).custom(rounding.round_and_correct)
    to_integers = rules(g.G_FPTOSI, g.G_FPTOUI).widen_if(from_half, S32, of="src")
    to_whole_words(to_integers, rules.word).libcall_if(~size_above(longest)).lower()
    rounded = (g.G_LROUND, g.G_LLROUND, g.G_INTRINSIC_LRINT, g.G_INTRINSIC_LLRINT)
    rules(g.G_FPTOSI_SAT, g.G_FPTOUI_SAT, *rounded).widen_if(from_half, S32, of="src").lower()
    from_integers = (
        rules(g.G_SITOFP, g.G_UITOFP)
        .custom_if(half & size_above(rounding.FLOAT_PRECISION, "src"), rounding.round_once)
        .widen_if(half, S32)
    )
    to_whole_words(from_integers, rules.word, of="src").libcall_if(~size_above(longest, "src")).lower()


def raise_to_float(b: Rewriter, instr: Instr) -> None:
    """For an exponent that is too wide for the library. As a float it may be even, so the sign is put on after."""
    result, (base, exponent) = instr.reg(0), instr.sources
    type = result.type
    power = b.binary(g.G_FPOW, b.op(g.G_FABS, type, base), b.op(g.G_SITOFP, type, exponent))
    b.select(b.trunc(S1, exponent), b.binary(g.G_FCOPYSIGN, power, base), power, result)


def in_default_environment(b: Rewriter, instr: Instr) -> None:
    """As LLVM does for a target without strict operations."""
    instr.set_opcode(_STRICT[instr.opcode])
