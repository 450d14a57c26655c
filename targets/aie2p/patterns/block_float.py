"""Operations on bfp16 vectors, whose mantissas and exponents are two values in MIR and one register pair."""

from __future__ import annotations

from gisel.select.patterns import Pattern, Split, cls, intrinsic, join, op, pattern, variables

from ...aie.patterns.products import products

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.mir.opcode import Term
    from gisel.select.patterns import Name, Var

RESULT = variables("mantissas exponents")
_LHS, _RHS = variables("lhs lhs_exponents"), variables("rhs rhs_exponents")
_WIDE_RHS = low, high, low_exponents, high_exponents = variables("low high low_exponents high_exponents")
floats, mode, second = variables("floats mode second")


def assembled(regclass: Name, mantissas: Var, exponents: Var) -> Term:
    return join(regclass, sub_bfp16_x=mantissas(cls.VEC512), sub_bfp16_e=exponents(cls.EXPVEC64))


def split(regclass: Name) -> Split:
    mantissas, exponents = RESULT
    return Split(regclass, sub_bfp16_x=mantissas(cls.VEC512), sub_bfp16_e=exponents(cls.EXPVEC64))


# The bits of the result in memory, the intrinsic, and the formats in the instructions' names.
CONVERSIONS = (
    (576, intrinsic["v64accfloat.to.v64bfp16ebs8"](floats), "bfp16ebs8_fp32"),
    (544, intrinsic["v64accfloat.to.v64bfp16ebs16"](floats), "bfp16ebs16_fp32"),
    (544, intrinsic["v64bfp16ebs8.to.v64bfp16ebs16"](*_LHS), "bfp16ebs16_ebs8"),
)


def patterns(target: Target) -> Iterator[Pattern]:
    shuffle = op.VSHUFFLE_vec_shuffle_ex(assembled(cls.mEXm, *_LHS), assembled(cls.mEXn, *_RHS), mode)
    yield pattern(intrinsic["vshuffle.576.bfp16"](*_LHS, *_RHS, mode).gives(*RESULT), shuffle.gives(split(cls.mEXm)))
    for _, conversion, formats in CONVERSIONS:
        converted = floats if floats in conversion.inputs else assembled(cls.mEXa, *_LHS)
        step = op[f"VCONV_{formats}"](converted).gives(split(cls.mEXa))
        yield pattern(conversion.gives(*RESULT), step, keeps_status=True)

    wide = join(
        cls.eEY,
        sub_bfp16_x=low(cls.eXe),
        sub_bfp16_e=low_exponents(cls.EXPVEC64_with_sub_hi_exp_in_eEhe),
        sub_bfp576_hi_bfp16_x=high(cls.eXo),
        sub_bfp576_hi_bfp16_e=high_exponents(cls.EXPVEC64_with_sub_hi_exp_in_eEho),
    )
    for bits, letters, parts, whole in ((576, "EX", _RHS, assembled(cls.mEXw, *_RHS)), (1152, "EY", _WIDE_RHS, wide)):
        yield from products(
            f"BFP576.BFP{bits}.ACC2048",
            "_f_{group}_bfp{second}_vmul_bfp_core_EX_" + letters,
            factors=(*_LHS, *parts),
            selected=(assembled(cls.mEXv, *_LHS), second),
            # Peano assembles the second factor first.
            setup=[whole.gives(second(*whole.results or ()))],
        )
