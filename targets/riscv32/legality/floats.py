"""The chains of float opcodes. Without a float unit, signs are bit operations and all else is a call.

An `s16` float is an IEEE half. The fallback tier computes with it through the two conversions given here.
"""

from gisel.generic import opcodes as g
from gisel.legalize.rules import Legality
from gisel.mir.types import S16, S32, S64, scalar

_FORMATS = (S32, S64)
_PAIRS = [(result, source) for result in _FORMATS for source in _FORMATS]

_ARITHMETIC = (g.G_FADD, g.G_FSUB, g.G_FMUL, g.G_FDIV, g.G_FMA, g.G_FSQRT)
_EXTREMA = (g.G_FMINNUM, g.G_FMAXNUM, g.G_FMINIMUMNUM, g.G_FMAXIMUMNUM)
_TO_WHOLE = (g.G_FCEIL, g.G_FFLOOR, g.G_FRINT, g.G_FNEARBYINT)
_TO_NEAREST = (g.G_INTRINSIC_TRUNC, g.G_INTRINSIC_ROUND, g.G_INTRINSIC_ROUNDEVEN)
_POWERS = (g.G_FPOW, g.G_FEXP, g.G_FEXP2, g.G_FEXP10, g.G_FLOG, g.G_FLOG2, g.G_FLOG10)
_ANGLES = (g.G_FSIN, g.G_FCOS, g.G_FTAN, g.G_FASIN, g.G_FACOS, g.G_FATAN, g.G_FATAN2, g.G_FSINH, g.G_FCOSH, g.G_FTANH)


def define(rules: Legality) -> None:
    rules(g.G_FCONSTANT, g.G_FNEG, g.G_FABS).lower_for(*_FORMATS, scalar(128))
    rules(g.G_FCOPYSIGN, g.G_IS_FPCLASS).lower()
    rules(*_ARITHMETIC, *_EXTREMA, *_TO_WHOLE, *_TO_NEAREST, *_POWERS, *_ANGLES).libcall_for(*_FORMATS)
    rules(g.G_FREM).libcall_for(*_FORMATS).min_scalar(S32).scalarize()
    rules(g.G_FPOWI, g.G_FLDEXP).libcall_for((S32, S32), (S64, S32))
    rules(g.G_FCMP).clamp_scalar(S32).libcall_for((S32, S32), (S32, S64))
    rules(g.G_FPEXT).libcall_for((S64, S32), (S32, S16))
    rules(g.G_FPTRUNC).libcall_for((S32, S64), (S16, S32))
    rules(g.G_FPTOSI, g.G_FPTOUI).widen_to_pow2().min_scalar(S32).libcall_for(*_PAIRS)
    rules(g.G_SITOFP, g.G_UITOFP).widen_to_pow2(of="src").min_scalar(S32, of="src").libcall_for(*_PAIRS)
