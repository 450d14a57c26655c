"""The vector ALU: lane-wise arithmetic and compares, lane access, shuffles and moves."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target

from ...aie.instructions import vector as shared
from .scalar import GPR

_FLOATS = {"bf16": 16, "fp16": 16, "bf8": 8, "fp8": 8}
_MOVED_ALIKE = {
    "w": "mWm",
    "cm": "mCMm",
    "ee": "mEEm",
    "gg": "mGGm",
    "f": "mFm",
    "ff": "mFFm",
    "eg": "mEGm",
    "eg2": "mEG2m",
    "egw": "mEWm",
    "egx": "mEXm",
    "few": "mFEWm",
    "fex": "mFEXm",
}


def declarations(target: Target) -> Iterator[Declaration]:
    # Peano has even the integer instructions read the settings of the 8-bit floats.
    yield from shared.arithmetic("mRS16m", "mR16m", _FLOATS, controls="crBF8conf crFP8conf", absolute="VABS_GTZ")
    yield from shared.lane_access(GPR)
    yield from shared.rearrangements(GPR)
    for form, block in (("egx", "mEX"), ("fex", "mFEX")):
        yield instruction(f"VSHUFFLE_vec_shuffle_{form}", f"dst:{block}m = a:{block}m b:{block}n mode:{GPR}")
    yield from _moves()


def _moves() -> Iterator[Declaration]:
    for form, dst, src in (
        *((form, both, both) for form, both in _MOVED_ALIKE.items()),
        ("x", "mMvBMXDst", "mMvBMXSrc"),
        ("eg2_to_w", "mWm", "mEG2m"),
        ("w_to_eg2", "mEG2m", "mWm"),
        ("f_to_l", "eL", "mFm"),
        ("l_to_f", "mFm", "eL"),
    ):
        yield instruction(f"VMOV_alu_mv_mv_mv_{form}", f"dst:{dst} = src:{src}")
    yield instruction("VMOV_D_vmov", "dst:eDM = src:eDM")
    yield instruction("VMOV_D_vmov_half", "dst:eCML = src:eCML")
    yield from shared.half_moves(GPR, "e")
    yield from shared.half_moves(GPR, "g")
