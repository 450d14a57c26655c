"""Conversions to block floating-point (MX) vectors, and their shuffles and multiplies."""

from __future__ import annotations

from gisel.select.patterns import Pattern, cls, intrinsic, join, op, pattern, variables

from ...aie.patterns.products import products
from .blocks import Mx6, Mx6Pair, Mx9, interleaved

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

floats, mode = variables("floats mode")


def patterns(target: Target) -> Iterator[Pattern]:
    yield from _mx6()
    yield from _mx9()


def _mx6() -> Iterator[Pattern]:
    converted = Mx6("result")
    for name in ("mx4", "mx6"):
        yield pattern(
            intrinsic[f"v64accfloat.to.v64{name}"](floats).gives(*converted.parts),
            op[f"VCONV_{name}_fp32"](floats).gives(converted.split(cls.mFEWa)),
            keeps_status=True,
        )

    result, lhs, rhs, rhs2 = map(Mx6Pair, ("result", "lhs", "rhs", "rhs2"))
    yield pattern(
        intrinsic["vshuffle.BFP768.BFP768.BFP768"](*lhs.parts, *rhs.parts, mode).gives(*result.parts),
        op.VSHUFFLE_vec_shuffle_fex(lhs.assembled(), rhs.assembled(), mode).gives(result.split(cls.eFEXe)),
    )
    yield from products(
        "BFP768.BFP1536.ACC2048.bf",
        "_f_{group}_bfp13",
        factors=(*lhs.parts, *interleaved(rhs.low, rhs.high, rhs2.low, rhs2.high)),
        selected=(lhs.assembled(), join(cls.eFEY, sub_bfp768_lo=rhs.assembled(), sub_bfp768_hi=rhs2.assembled())),
        keeps_status=True,
    )


def _mx9() -> Iterator[Pattern]:
    result, lhs, *rhs = map(Mx9, ("result", "lhs", "rhs", "rhs2", "rhs3", "rhs4"))
    for source, step in (
        (intrinsic["v64accfloat.to.v64mx9"](floats), op.VCONV_mx9_fp32(floats)),
        (
            intrinsic["vshuffle.BFP640.BFP640.BFP640"](*lhs.parts, *rhs[0].parts, mode),
            op.VSHUFFLE_vec_shuffle_egx(lhs.assembled(), rhs[0].assembled(), mode),
        ),
    ):
        yield pattern(source.gives(*result.parts), step.gives(result.split()), *result.rejoined(), keeps_status=True)

    pairs = [
        join(cls.eEYs, sub_bfp640_lo=low.assembled(), sub_bfp640_hi=high.assembled())
        for low, high in (rhs[:2], rhs[2:])
    ]
    yield from products(
        "BFP640.BFP2560.ACC2048.bf",
        "_f_{group}_bfp16",
        factors=(*lhs.parts, *interleaved(*rhs)),
        selected=(lhs.half("lo"), *pairs, lhs.half("hi")),
        keeps_status=True,
    )
