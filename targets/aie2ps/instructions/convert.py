"""Conversions between vectors and accumulators and between number formats, and the non-linear functions."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target

from ...aie.instructions.conversion_state import EXACT, TO_BLOCK_FLOAT, TO_INTEGER, Conversion
from ...aie.instructions.convert import conversions

TO_FLOAT16 = Conversion("srF2FFlags", "crF2FMask crFPConvSat crRnd")
TO_BF8 = Conversion("srF2FFlags", "crBF8conf crF2FMask crFPConvSat crRnd")
TO_FP8 = Conversion("srF2FFlags", "crF2FMask crFP8conf crFPConvSat crRnd")
_TO_BFLOAT_TO_INTEGER = Conversion("srF2FFlags srF2IFlags", "crF2FMask crF2IMask crFPConvSat crRnd")

_CONVERSIONS = (
    ("VCONV_fp32_bf16_mv_mv_w_ups_bf16", "dst:mBMa = src:mWm", EXACT),
    ("VCONV_fp32_bf16_mv_mv_x_ups_f16", "dst:mCMa = src:mXm", EXACT),
    ("VCONV_fp32_fp16_mv", "dst:mCMa = src:mXm", EXACT),
    ("VCONV_bf16_fp32_mv_conv_mv_w_srs_bf16", "dst:mWa = src:mBMs", TO_FLOAT16),
    ("VCONV_bf16_fp32_mv_conv_mv_x_srs_bf16", "dst:mXa = src:mCMs", TO_FLOAT16),
    ("VCONV_fp16_fp32_mv_x_srs_fp16", "dst:mXa = src:mCMs", TO_FLOAT16),
    ("VCONV_bf8_fp32", "dst:mWa = src:mCMs shift:eS", TO_BF8),
    ("VCONV_fp8_fp32", "dst:mWa = src:mCMs shift:eS", TO_FP8),
    ("VCONV_mx4_fp32", "dst:mFEWa = src:eDM", TO_BLOCK_FLOAT),
    ("VCONV_mx6_fp32", "dst:mFEWa = src:eDM", TO_BLOCK_FLOAT),
    ("VCONV_mx9_fp32", "dst:mEXa = src:eDM", TO_BLOCK_FLOAT),
    ("VFLOOR_s32_bf16", "dst:mXa = src:mFl2FxSrc_W shift:eS", TO_INTEGER),
    ("VCONV_s32_bf16_fp32", "dst:mXa = src:mBMs shift:eS", _TO_BFLOAT_TO_INTEGER),
)


def declarations(target: Target) -> Iterator[Declaration]:
    yield from conversions(*_CONVERSIONS)
    yield from (instruction(name, "dst:mWm = src:mBMm") for name in ("VEXP2_bf16", "VTANH"))
    yield instruction("VEXP2_fp32", "dst:mBMm = src:mBMm")
