"""Loads and stores of vectors and of the parts of block floats, plain or with a conversion on the way."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration
from gisel.describe.target import Target

from ...aie.instructions.conversion_state import EXACT
from ...aie.instructions.memory import converting_accesses, plain_loads
from .addressing import loads, stores
from .convert import TO_BF8, TO_FLOAT16, TO_FP8

# Rows are the mnemonic, the rest of the name, the register class and the bytes accessed. The scalar tables hold the
# accesses of a single exponent register, and all stores of 64 bits.
_PLAIN_LOADS = (
    ("VLDA", "dmw_lda_w", "mWa", 32),
    ("VLDA", "dmx_lda_x", "mXa", 64),
    ("VLDA", "dmx_lda_bm", "mBM_ld", 64),
    ("LDA", "dms_lda_g", "mGa", 4),
    ("LDA", "dml_lda_scalar_F", "mFa", 8),
    ("LDA", "dml_lda2_scalar_EE", "mEEa", 8),
    ("LDA", "dml_lda2_scalar_EG", "mEGa", 8),
    ("LDA", "dml_lda2_scalar_GG", "mGGa", 8),
    ("LDA", "dmv_lda_f", "mFFa", 16),
    ("LDA", "dmv_lda_eg2", "mEG2a", 16),
    ("LDA", "dmv_lda_feg", "mFEGa", 16),
    ("VLDA", "dmw_lda_feg2", "mFEG2a", 32),
)
_PLAIN_STORES = (
    ("VST", "128_dmv_sts_w", "mWs_128b", 16),
    ("VST", "dmw_sts_w", "mWs", 32),
    ("VST", "dmx_sts_x", "mXs_split", 64),
    ("VST", "dmx_sts_bm", "mBMs_v16w32", 64),
    ("ST", "dms_sts_g", "mGs", 4),
    ("ST", "dmv_sts_f", "mFFs", 16),
    ("VST", "128_dmv_sts_eg", "mEG2s", 16),
    ("VST", "128_dmv_sts_feg", "mFEGs", 16),
    ("VST", "dmw_sts_feg2", "mFEG2s", 32),
)


def declarations(target: Target) -> Iterator[Declaration]:
    yield from plain_loads()
    for row in _PLAIN_LOADS:
        yield from loads(*row)
    for row in _PLAIN_STORES:
        yield from stores(*row)
    yield from converting_accesses(
        ("VLDA", "CONV_fp32_bf16_dmw_lda_ups_bf16", "dst:mBMa =", 32, EXACT),
        ("VLDA", "CONV_fp32_bf16_dmx_lda_ups_f16", "dst:mCMa =", 64, EXACT),
        ("VLDA", "CONV_fp32_fp16", "dst:mCMa =", 64, EXACT),
        ("VST", "CONV_bf16_fp32_dmw_sts_srs_bf16", "src:mBMs", 32, TO_FLOAT16),
        ("VST", "CONV_bf16_fp32_dmx_sts_srs_bf16", "src:mCMs", 64, TO_FLOAT16),
        ("VST", "CONV_fp16_fp32", "src:mCMs", 64, TO_FLOAT16),
        ("VST", "CONV_bf8_fp32", "src:mCMs shift:eS", 32, TO_BF8),
        ("VST", "CONV_fp8_fp32", "src:mCMs shift:eS", 32, TO_FP8),
    )
