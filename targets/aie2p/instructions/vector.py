"""The vector ALU: lane-wise arithmetic and compares, lane access, shuffles and moves."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target

from ...aie.instructions import vector as shared


def declarations(target: Target) -> Iterator[Declaration]:
    yield from shared.arithmetic("eRS16", "mR16_vcompare", {"bf16": 16})
    yield from shared.lane_access("eR")
    yield from shared.rearrangements("eR")
    yield instruction("VSHUFFLE_vec_shuffle_ex", "dst:mEXm = a:mEXm b:mEXn mode:eR")
    yield from _moves()


def _moves() -> Iterator[Declaration]:
    alike = {"q": "mQQsm", "w": "mWm", "cm": "mCMm", "ex": "mEXm", "qx": "mQXsm", "qex": "mQEXsm"}
    yield from (instruction(f"VMOV_alu_mv_mv_{form}", f"dst:{of} = src:{of}") for form, of in alike.items())
    yield instruction("VMOV_alu_mv_mv_x", "dst:mMvBMXDst = src:mMvBMXSrc")
    yield instruction("VMOV_alu_mv_mv_q_to_w", "dst:mWm = src:mQQsm")
    yield instruction("VMOV_alu_mv_mv_w_to_q", "dst:mQQsm = src:mWm")
    yield instruction("VMOV_D", "dst:eDM = src:eDM")
    yield from shared.half_moves("eR", "e")
