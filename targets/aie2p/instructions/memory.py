"""Vector loads and stores, plain or with a conversion on the way."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target
from gisel.mir.opcode import LOADS, STORES

from ...aie.instructions.addressing import addressed, on_stack
from .conversion_state import EXACT, PACK, SHIFT_ROUND, TO_BFLOAT, UNPACK, UPSHIFT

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
_CONVERTING_LOADS = (
    ("VLDA", "UPS_2x_dmw_lda_ups_w2b", "mBMm", 32, UPSHIFT),
    ("VLDA", "UPS_2x_dmx_lda_ups_x2c", "mCMm", 64, UPSHIFT),
    ("VLDA", "UPS_4x_dmw_lda_ups_w2c", "mCMm", 32, UPSHIFT),
    ("VLDA", "UPS_4x_dmx_lda_ups_x2d", "eDM", 64, UPSHIFT),
    ("VLDA", "CONV_fp32_bf16_dmw_lda_ups_bf", "mBMm", 32, EXACT),
    ("VLDA", "CONV_fp32_bf16_dmx_lda_ups_bf", "mCMm", 64, EXACT),
    ("VLDB", "UNPACK_dmw_ldb_unpack", "mXb", 32, UNPACK),
    ("VLDB", "UNPACK_dmx_ldb_unpack", "eY", 64, UNPACK),
)
_CONVERTING_STORES = (
    ("VST", "SRS_2x_dmw_sts_srs_bm", "mBMs", 32, SHIFT_ROUND),
    ("VST", "SRS_2x_dm_sts_srs_cm", "mCMs", 64, SHIFT_ROUND),
    ("VST", "SRS_4x_dm_sts_srs_cm", "mCMs", 32, SHIFT_ROUND),
    ("VST", "SRS_4x_dmx_sts_srs_dm", "eDM", 64, SHIFT_ROUND),
    ("VST", "CONV_bf16_fp32_dmw_sts_srs_bf", "mBMs", 32, TO_BFLOAT),
    ("VST", "CONV_bf16_fp32_dmx_sts_srs_bf", "mCMs", 64, TO_BFLOAT),
    ("VST", "PACK_dmw_sts_pack", "mXs", 32, PACK),
    ("VST", "PACK_dmx_sts_pack", "eY", 64, PACK),
)


def declarations(target: Target) -> Iterator[Declaration]:
    yield from _loads()
    yield from _stores()


def _loads() -> Iterator[Declaration]:
    for mnemonic, rest, dst, size in _PLAIN_LOADS:
        yield from addressed(_family(mnemonic, rest), f"dst:{dst}", "", size, LOADS)
        yield on_stack(f"{mnemonic}_{rest}_spill", f"dst:{dst}", "", LOADS)
    yield from addressed("VLDA_128_dmv_lda_w{mode}", "dst:mWa", "", 16, LOADS, stepping="VLDA{dims}_128")
    yield on_stack("VLDA_128_dmv_lda_w_spill", "dst:mWa", "", LOADS)
    for rest, dst, size in (("128", "mWb", 16), ("dmw_ldb", "mWb", 32), ("dmx_ldb_x", "mXb", 64)):
        yield from addressed(_family("VLDB", rest), f"dst:{dst}", "", size, LOADS)
    # Either load unit can run these; the scheduler picks one.
    for rest, dst, size in (("128", "mWa", 16), ("w", "mWa", 32), ("x", "mXa", 64)):
        yield from addressed(_family("VLD", rest) + "_pseudo", f"dst:{dst}", "", size, LOADS)
    for mnemonic, rest, dst, size, conversion in _CONVERTING_LOADS:
        shift = "shift:eS" if conversion is UPSHIFT else ""
        for name, defs, uses in conversion.forms(_family(mnemonic, rest)):
            yield from addressed(name, f"dst:{dst}", shift, size, LOADS, defs=defs, uses=uses)
    # Table look-ups through four pointers that are lanes of a vector.
    for bits in (16, 32, 64):
        yield from (instruction(f"VLDB_4x{bits}_{half}", "dst:mWb = src:mWs", LOADS) for half in ("lo", "hi"))


def _stores() -> Iterator[Declaration]:
    for mnemonic, rest, src, size in _PLAIN_STORES:
        yield from addressed(_family(mnemonic, rest), "", f"src:{src}", size, STORES)
        yield on_stack(f"{mnemonic}_{rest}_spill", "", f"src:{src}", STORES)
    yield from addressed("VST_128_dmv_sts_w{mode}", "", "src:mWs", 16, STORES, stepping="VST{dims}_128")
    yield on_stack("VST_128_dmv_sts_w_spill", "", "src:mWs", STORES)
    for mnemonic, rest, src, size, conversion in _CONVERTING_STORES:
        shift = "shift:eS" if conversion is SHIFT_ROUND else ""
        for name, defs, uses in conversion.forms(_family(mnemonic, rest)):
            yield from addressed(name, "", f"src:{src} {shift}", size, STORES, defs=defs, uses=uses)


def _family(mnemonic: str, rest: str) -> str:
    return f"{mnemonic}{{dims}}_{rest}{{mode}}"
