"""Locks, streams, the cascade, tile memory, events, hardware loops, and what only scheduling and spilling use."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target
from gisel.mir.opcode import SIDE_EFFECTS

from ...aie.instructions import system as shared
from .scalar import GPR


def declarations(target: Target) -> Iterator[Declaration]:
    yield from shared.tile(GPR, "mR23_lock")
    yield from shared.streams(GPR)
    yield from shared.cascade("alu_mv_alu", {"dm": "eDM", "cml": "eCML", "cmh": "eCMH"})
    yield from _converting_cascade()
    yield from shared.loops(GPR, "simm7")
    yield from _loop_setup()
    yield from shared.scheduling(GPR)
    yield from shared.spills(
        ("", "L", "eL"),
        ("V", "V", "mWs_128b"),
        ("V", "W", "VEC256"),
        ("V", "X", "VEC512"),
        ("V", "BM", "ACC512"),
        *(("V", form, f"m{form}s") for form in ("E", "EE", "F", "FF", "G", "GG", "EG", "EG2", "FEG", "FEG2")),
        *(("V", form, f"m{form}m") for form in ("EW", "EX", "FEW", "FEX")),
        *(("V", form, f"m{form}w") for form in ("EY", "FEY")),
    )


def _converting_cascade() -> Iterator[Declaration]:
    """The stream carries 32 floats of 16 bits, which an accumulator holds as 32 bits."""
    controls = "crF2FMask crFPConvSat crMCDEn crRnd"
    for element in ("bf16", "fp16"):
        yield instruction(f"VCONV_fp32_{element}_alu", "dst:mCMa =", SIDE_EFFECTS, uses="crSCDEn")
        name = f"VCONV_{element}_fp32_mv_mcd_{element}_cm"
        yield instruction(name, "src:mCMs", SIDE_EFFECTS, defs="srF2FFlags", uses=controls)


def _loop_setup() -> Iterator[Declaration]:
    """The writes of a hardware loop's count, start and end."""
    yield instruction("ADD_NC_add_lc_ri", f"dst:mLCxCg = a:{GPR} b:simm7")
    for bound in ("ls", "le"):
        yield instruction(f"MOVXM_lng_cg_{bound}_abs", "target:any", defs=bound)
        for form in ("ADD_NC_alu_cg_or_alu_cg", "ADDM_NC_mv_cg_or_mv_cg", "ADDXM_NC_lng_cg"):
            yield instruction(f"{form}_{bound}_rel", "target:any", defs=bound, uses="pc")
