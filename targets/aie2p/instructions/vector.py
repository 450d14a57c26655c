"""The vector ALU: lane-wise arithmetic and compares, lane access, shuffles and moves."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target

_PAIR = "a:mXm b:mXn"
_SIGNS = ("vaddSign0", "vaddSign1")


def declarations(target: Target) -> Iterator[Declaration]:
    yield from _arithmetic()
    yield from _lane_access()
    yield from _rearrangements()
    yield from _moves()


def _arithmetic() -> Iterator[Declaration]:
    yield from (instruction(name, f"dst:mXm = {_PAIR}") for name in ("VBAND", "VBOR"))
    # A mask has a bit for each lane. Beside a vector result it goes to a fixed register.
    for bits, mask, fixed in ((8, "eL", "mL8m"), (16, "eRS16", "mR16_vcompare"), (32, "eRS16", "mR16_vcompare")):
        both = f"dst:mXm mask:{fixed}"
        yield from (instruction(f"{name}_{bits}", f"dst:mXm = {_PAIR}") for name in ("VADD", "VSUB"))
        yield from (instruction(f"{name}_{bits}", f"dst:mXm = {_PAIR} mask:{mask}") for name in ("VSEL", "VADDSUB"))
        yield instruction(f"VEQZ_{bits}", f"mask:{mask} = src:mXn")
        yield from (instruction(f"{name}{bits}", f"{both} = src:mXn") for name in ("VNEG_GTZ_", "VBNEG_LTZ_s"))
        for sign in _SIGNS:
            yield instruction(f"VABS_GTZ_{bits}_{sign}", f"{both} = src:mXn", uses=sign)
            for name in ("VLT", "VGE"):
                yield instruction(f"{name}_{bits}_{sign}", f"mask:{mask} = {_PAIR}", uses=sign)
            for name in ("VMAX_LT", "VMIN_GE", "VMAXDIFF_LT", "VSUB_LT", "VSUB_GE"):
                yield instruction(f"{name}_{bits}_{sign}", f"{both} = {_PAIR}", uses=sign)
    for name in ("VLT", "VGE"):
        yield instruction(f"{name}_bf16", f"mask:eRS16 = {_PAIR}")
    for name in ("VMAX_LT", "VMIN_GE"):
        yield instruction(f"{name}_bf16", f"dst:mXm mask:mR16_vcompare = {_PAIR}")


def _lane_access() -> Iterator[Declaration]:
    indices = (("imm", "index:uimm6"), ("r", "index:eR"))
    for bits, scalar in ((8, "eR"), (16, "eR"), (32, "eR"), (64, "eL")):
        value = f"value:{scalar}"
        yield instruction(f"VBCST_{bits}", f"dst:mXm = {value}")
        yield instruction(f"VINSERT_{bits}_mIdxImm0", f"dst:mXm = src:mXm {value}")
        yield instruction(f"VINSERT_{bits}_mR29_insert", f"dst:mXm = src:mXm index:mR29_insert {value}")
        yield instruction(f"VPUSH_hi_{bits}", f"dst:mXm = src:mXm {value}")
        yield instruction(f"VPUSH_lo_{bits}", f"dst:mXm = {value} src:mXn")
        for form, dst in (("x", "mShflXDst"), ("bm", "mShflBMDst")):
            yield instruction(f"VBCSTSHFL_{bits}_vec_broadcast_shuffle_{form}", f"dst:{dst} = {value} mode:mR29_insert")
        for form, index in indices:
            for sign in _SIGNS:
                name = f"VEXTRACT_{bits}_vec_extract_{form}_{sign}"
                yield instruction(name, f"dst:{scalar} = src:mXm {index}", uses=sign)
    for bits in (8, 16, 32, 64, 128):
        for form, index in indices:
            yield instruction(f"VEXTBCST_{bits}_vec_extract_broadcast_{form}", f"dst:mXm = src:mXm {index}")
    for bits in (16, 32, 64, 128):
        yield instruction(f"VEXTBCSTSHFL_{bits}", "dst:mShflXDst = src:mXm index:eR mode:mR29_insert")


def _rearrangements() -> Iterator[Declaration]:
    yield instruction("VSHIFT", f"dst:mXm = {_PAIR} shift:eR")
    yield instruction("VSHIFT_ALIGN", "dst:mXm = a:mXm step:eS b:mXn shift:mR30_shiftx")
    yield instruction("VSHUFFLE_vec_shuffle_x", f"dst:mShflXDst = {_PAIR} mode:eR")
    yield instruction("VSHUFFLE_vec_shuffle_bm", f"dst:mShflBMDst = {_PAIR} mode:eR")
    yield instruction("VSHUFFLE_vec_shuffle_ex", "dst:mEXm = a:mEXm b:mEXn mode:eR")


def _moves() -> Iterator[Declaration]:
    alike = {"q": "mQQsm", "w": "mWm", "cm": "mCMm", "ex": "mEXm", "qx": "mQXsm", "qex": "mQEXsm"}
    yield from (instruction(f"VMOV_alu_mv_mv_{form}", f"dst:{of} = src:{of}") for form, of in alike.items())
    yield instruction("VMOV_alu_mv_mv_x", "dst:mMvBMXDst = src:mMvBMXSrc")
    yield instruction("VMOV_alu_mv_mv_q_to_w", "dst:mWm = src:mQQsm")
    yield instruction("VMOV_alu_mv_mv_w_to_q", "dst:mQQsm = src:mWm")
    yield instruction("VMOV_D", "dst:eDM = src:eDM")
    # Each half of an exponent register moves like a scalar.
    words = {"el": "mElm", "eh": "mEhm", "r": "eR"}
    for source, src in words.items():
        for destination, dst in words.items():
            if (source, destination) != ("r", "r"):
                yield instruction(f"MOV_alu_mv_mv_mv_e_mv_{source}_to_{destination}", f"dst:{dst} = src:{src}")
