"""Conversions between vectors and accumulators and between number formats, and the non-linear functions."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target

from ...aie.instructions.conversion_state import EXACT, TO_BLOCK_FLOAT, TO_INTEGER, Conversion
from ...aie.instructions.convert import conversions

TO_BFLOAT = Conversion("srF2FFlags", "crF2FMask crRnd")

_CONVERSIONS = (
    ("VCONV_bf16_fp32_mv_w_srs_bf", "dst:mWa = src:mBMs", TO_BFLOAT),
    ("VCONV_bf16_fp32_mv_x_srs_bf", "dst:mXa = src:mCMs", TO_BFLOAT),
    ("VCONV_fp32_bf16_mv_ups_wbf", "dst:mBMm = src:mWm", EXACT),
    ("VCONV_fp32_bf16_mv_ups_xbf", "dst:mCMm = src:mXm", EXACT),
    ("VCONV_bfp16ebs16_ebs8", "dst:mEXa = src:mEXs", TO_BLOCK_FLOAT),
    ("VCONV_bfp16ebs16_fp32", "dst:mEXa = src:eDM", TO_BLOCK_FLOAT),
    ("VCONV_bfp16ebs8_fp32", "dst:mEXa = src:eDM", TO_BLOCK_FLOAT),
    ("VFLOOR_s32_bf16_mv_float_to_int_w", "dst:mXa = src:mFl2FxSrc_W shift:eS", TO_INTEGER),
    ("VFLOOR_s32_bf16_mv_float_to_int_bm", "dst:mXa = src:mBMs half:uimm1 shift:eS", TO_INTEGER),
)


def declarations(target: Target) -> Iterator[Declaration]:
    yield from conversions(*_CONVERSIONS)
    yield from (instruction(name, "dst:mWm = src:mBMm") for name in ("VEXP2", "VTANH"))
