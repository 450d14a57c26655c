"""Operations on bfp16 vectors, whose mantissas and exponents are two values in MIR and one register pair."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.select.patterns import Pattern, Split, cls, intrinsic, join, op, pattern, variables

lhs, lhs_exponents, rhs, rhs_exponents, mode = variables("lhs lhs_exponents rhs rhs_exponents mode")
mantissas, exponents = variables("mantissas exponents")


def patterns(target: Target) -> Iterator[Pattern]:
    yield pattern(
        intrinsic["vshuffle.576.bfp16"](lhs, lhs_exponents, rhs, rhs_exponents, mode).gives(mantissas, exponents),
        op.VSHUFFLE_vec_shuffle_ex(
            join(cls.mEXm, sub_bfp16_x=lhs(cls.VEC512), sub_bfp16_e=lhs_exponents(cls.EXPVEC64)),
            join(cls.mEXn, sub_bfp16_x=rhs(cls.VEC512), sub_bfp16_e=rhs_exponents(cls.EXPVEC64)),
            mode,
        ).gives(Split(sub_bfp16_x=mantissas(cls.VEC512), sub_bfp16_e=exponents(cls.EXPVEC64))),
    )
