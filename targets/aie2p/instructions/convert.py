"""Conversions between vectors and accumulators and between number formats, and the non-linear functions."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target

from .conversion_state import EXACT, PACK, SHIFT_ROUND, TO_BFLOAT, TO_BLOCK_FLOAT, TO_INTEGER, UNPACK, UPSHIFT

_CONVERSIONS = (
    ("VSRS_2x_mv_w_srs_bm", "dst:mWa = src:mBMs shift:eS", SHIFT_ROUND),
    ("VSRS_2x_mv_x_srs_cm", "dst:mXa = src:mCMs shift:eS", SHIFT_ROUND),
    ("VSRS_4x_mv_w_srs_cm", "dst:mWa = src:mCMs shift:eS", SHIFT_ROUND),
    ("VSRS_4x_mv_x_srs_dm", "dst:mXa = src:eDM shift:eS", SHIFT_ROUND),
    ("VUPS_2x_mv_ups_w2b", "dst:mBMm = src:mWm shift:eS", UPSHIFT),
    ("VUPS_2x_mv_ups_x2c", "dst:mCMm = src:mXm shift:eS", UPSHIFT),
    ("VUPS_4x_mv_ups_w2c", "dst:mCMm = src:mWm shift:eS", UPSHIFT),
    ("VUPS_4x_mv_ups_x2d", "dst:eDM = src:mXm shift:eS", UPSHIFT),
    ("VPACK_mv_pack_w", "dst:mWa = src:mXs", PACK),
    ("VPACK_mv_pack_x", "dst:mXa = src:eY", PACK),
    ("VUNPACK_mv_unpack_w", "dst:mXb = src:mWs", UNPACK),
    ("VUNPACK_mv_unpack_x", "dst:eY = src:mXs", UNPACK),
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
    for family, signature, conversion in _CONVERSIONS:
        for name, defs, uses in conversion.forms(family):
            yield instruction(name, signature, defs=defs, uses=uses)
    yield from (instruction(name, "dst:mWm = src:mBMm") for name in ("VEXP2", "VTANH"))
