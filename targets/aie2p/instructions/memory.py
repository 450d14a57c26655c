"""Vector loads and stores, plain or with a conversion on the way."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration
from gisel.describe.target import Target
from gisel.mir.opcode import LOADS, STORES

from ...aie.instructions.addressing import addressed, on_stack
from ...aie.instructions.conversion_state import EXACT
from ...aie.instructions.memory import converting_accesses, family, plain_loads
from .convert import TO_BFLOAT

# Rows are the mnemonic, the rest of the name, the register class and the bytes accessed. These can also address sp.
_PLAIN_LOADS = (
    ("LDA", "dmv_lda_q", "mQQsa", 16),
    ("VLDA", "dmw_lda_w", "mWa", 32),
    ("VLDA", "dmx_lda_x", "mXa", 64),
    ("VLDA", "dmx_lda_bm", "mBMm", 64),
    ("VLDA", "dmx_lda_fifohl", "mFifoHLReg", 64),
)
_PLAIN_STORES = (
    ("ST", "dmv_sts_q", "mQQss", 16),
    ("VST", "dmw_sts_w", "mWs", 32),
    ("VST", "dmx_sts_x", "mXs", 64),
    ("VST", "dmx_sts_bm", "mBMs", 64),
    ("VST", "dmx_sts_fifohl", "mFifoHLReg", 64),
)


def declarations(target: Target) -> Iterator[Declaration]:
    yield from plain_loads()
    for mnemonic, rest, dst, size in _PLAIN_LOADS:
        yield from addressed(family(mnemonic, rest), f"dst:{dst}", "", size, LOADS)
        yield on_stack(f"{mnemonic}_{rest}_spill", f"dst:{dst}", "", LOADS)
    for mnemonic, rest, src, size in _PLAIN_STORES:
        yield from addressed(family(mnemonic, rest), "", f"src:{src}", size, STORES)
        yield on_stack(f"{mnemonic}_{rest}_spill", "", f"src:{src}", STORES)
    yield from addressed("VST_128_dmv_sts_w{mode}", "", "src:mWs", 16, STORES, stepping="VST{dims}_128")
    yield on_stack("VST_128_dmv_sts_w_spill", "", "src:mWs", STORES)
    yield from converting_accesses(
        ("VLDA", "CONV_fp32_bf16_dmw_lda_ups_bf", "dst:mBMm =", 32, EXACT),
        ("VLDA", "CONV_fp32_bf16_dmx_lda_ups_bf", "dst:mCMm =", 64, EXACT),
        ("VST", "CONV_bf16_fp32_dmw_sts_srs_bf", "src:mBMs", 32, TO_BFLOAT),
        ("VST", "CONV_bf16_fp32_dmx_sts_srs_bf", "src:mCMs", 64, TO_BFLOAT),
    )
