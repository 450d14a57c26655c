"""The vector loads and stores that both cores have, plain or with a conversion on the way."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.mir.opcode import LOADS, STORES

from .addressing import addressed, on_stack
from .conversion_state import PACK, SHIFT_ROUND, UNPACK, UPSHIFT, Conversion

# Rows are the mnemonic, the rest of the name, the operands besides the address, the bytes accessed and the state.
_CONVERTING = (
    ("VLDA", "UPS_2x_dmw_lda_ups_w2b", "dst:mBMm = shift:eS", 32, UPSHIFT),
    ("VLDA", "UPS_2x_dmx_lda_ups_x2c", "dst:mCMm = shift:eS", 64, UPSHIFT),
    ("VLDA", "UPS_4x_dmw_lda_ups_w2c", "dst:mCMm = shift:eS", 32, UPSHIFT),
    ("VLDA", "UPS_4x_dmx_lda_ups_x2d", "dst:eDM = shift:eS", 64, UPSHIFT),
    ("VLDB", "UNPACK_dmw_ldb_unpack", "dst:mXb =", 32, UNPACK),
    ("VLDB", "UNPACK_dmx_ldb_unpack", "dst:eY =", 64, UNPACK),
    ("VST", "SRS_2x_dmw_sts_srs_bm", "src:mBMs shift:eS", 32, SHIFT_ROUND),
    ("VST", "SRS_2x_dm_sts_srs_cm", "src:mCMs shift:eS", 64, SHIFT_ROUND),
    ("VST", "SRS_4x_dm_sts_srs_cm", "src:mCMs shift:eS", 32, SHIFT_ROUND),
    ("VST", "SRS_4x_dmx_sts_srs_dm", "src:eDM shift:eS", 64, SHIFT_ROUND),
    ("VST", "PACK_dmw_sts_pack", "src:mXs", 32, PACK),
    ("VST", "PACK_dmx_sts_pack", "src:eY", 64, PACK),
)


def plain_loads() -> Iterator[Declaration]:
    yield from addressed("VLDA_128_dmv_lda_w{mode}", "dst:mWa", "", 16, LOADS, stepping="VLDA{dims}_128")
    yield on_stack("VLDA_128_dmv_lda_w_spill", "dst:mWa", "", LOADS)
    for rest, dst, size in (("128", "mWb", 16), ("dmw_ldb", "mWb", 32), ("dmx_ldb_x", "mXb", 64)):
        yield from addressed(family("VLDB", rest), f"dst:{dst}", "", size, LOADS)
    # Either load unit can run these; the scheduler picks one.
    for rest, dst, size in (("128", "mWa", 16), ("w", "mWa", 32), ("x", "mXa", 64)):
        yield from addressed(family("VLD", rest) + "_pseudo", f"dst:{dst}", "", size, LOADS)
    # Table look-ups through four pointers that are lanes of a vector.
    for bits in (16, 32, 64):
        yield from (instruction(f"VLDB_4x{bits}_{half}", "dst:mWb = src:mWs", LOADS) for half in ("lo", "hi"))


def converting_accesses(*own: tuple[str, str, str, int, Conversion]) -> Iterator[Declaration]:
    """The integer conversions, and a core's `own` rows of the same shape."""
    for mnemonic, rest, operands, size, conversion in (*_CONVERTING, *own):
        results, _, inputs = operands.rpartition("=")
        for name, defs, uses in conversion.forms(family(mnemonic, rest)):
            yield from addressed(name, results, inputs, size, LOADS if results else STORES, defs=defs, uses=uses)


def family(mnemonic: str, rest: str) -> str:
    """The usual shape of an access's name, as `addressed` takes it."""
    return f"{mnemonic}{{dims}}_{rest}{{mode}}"
