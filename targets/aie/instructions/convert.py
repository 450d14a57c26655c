"""The conversions between integer vectors and accumulators, which both cores have."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction

from .conversion_state import PACK, SHIFT_ROUND, UNPACK, UPSHIFT, Conversion

_INTEGER_CONVERSIONS = (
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
)


def conversions(*own: tuple[str, str, Conversion]) -> Iterator[Declaration]:
    """The common conversions, and a core's `own`: the name without its sign, the signature and the state."""
    for family, signature, conversion in (*_INTEGER_CONVERSIONS, *own):
        for name, defs, uses in conversion.forms(family):
            yield instruction(name, signature, defs=defs, uses=uses)
