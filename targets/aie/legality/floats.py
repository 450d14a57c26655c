"""The chains of floating-point opcodes. `s16` means bfloat16: AIE2PS's fp16 reaches MIR only through intrinsics."""

from gisel.generic.opcodes import (
    G_FABS,
    G_FADD,
    G_FCMP,
    G_FCONSTANT,
    G_FDIV,
    G_FMUL,
    G_FNEG,
    G_FPEXT,
    G_FPTOSI,
    G_FPTOUI,
    G_FPTRUNC,
    G_FREM,
    G_FSUB,
    G_SITOFP,
    G_UITOFP,
)
from gisel.legalize.actions.rounding import FLOAT_PRECISION, round_once
from gisel.legalize.conditions import size_above, type_in, types_in
from gisel.legalize.rules import Legality
from gisel.mir.types import S16, S32, S64

from . import float_arithmetic as arithmetic
from . import float_conversions as conversions
from .core import core_of
from .float_compares import compare_bf16, compare_by_calls
from .types import vectors

_FORMATS = (S16, S32, S64)
_RUNTIME_CONVERSIONS = [(result, source) for result in (S32, S64) for source in (S32, S64)]


def define(rules: Legality) -> None:
    rules(G_FCONSTANT).custom_for(_FORMATS, conversions.as_integer_constant)
    rules(G_FABS).custom_for(_FORMATS, arithmetic.clear_sign).scalarize()
    rules(G_FNEG).lower_for(*_FORMATS).custom_for(vectors(512, 1024), arithmetic.flip_signs)
    (
        rules(G_FADD, G_FSUB)
        .legal_for(*core_of(rules.target).float_sums)
        .min_scalar(S32)
        .custom_for([S32], arithmetic.add_in_accumulator)
        .libcall_for(S64)
    )
    (
        rules(G_FMUL)
        .legal_for(*vectors(512, 1024, of=(S16,)))
        .custom_for([S16], arithmetic.multiply_in_vector)
        .libcall_for(S32, S64)
    )
    rules(G_FDIV, G_FREM).min_scalar(S32).libcall_for(S32, S64)
    (
        rules(G_FCMP)
        .custom_if(type_in(S16, of="lhs"), compare_bf16)
        .clamp_scalar(S32)
        .custom_for([(S32, S32), (S32, S64)], compare_by_calls)
    )
    _define_conversions(rules)


def _define_conversions(rules: Legality) -> None:
    (
        rules(G_FPEXT)
        .custom_for([(S32, S16)], conversions.append_zero_fraction)
        .libcall_for((S64, S32))
        .narrow_if(types_in((S64, S16)), S32)
    )
    rules(G_FPTRUNC).custom_for([(S16, S32)], conversions.round_in_accumulator).libcall_for((S32, S64))
    (
        rules(G_SITOFP, G_UITOFP)
        .libcall_for(*_RUNTIME_CONVERSIONS)
        # Peano rounds to a float and then again, which can make a false tie: 0x1010001.
        .custom_if(type_in(S16) & size_above(FLOAT_PRECISION, "src"), round_once)
        # A float holds these exactly. Widening the result first keeps the rule above from seeing the wider integer.
        .min_scalar(S32)
        .min_scalar(S32, of="src")
        .widen_to_pow2(of="src")
    )
    (
        rules(G_FPTOSI, G_FPTOUI)
        .libcall_for(*_RUNTIME_CONVERSIONS)
        .min_scalar(S32)
        .widen_to_pow2()
        .min_scalar(S32, of="src")
    )
