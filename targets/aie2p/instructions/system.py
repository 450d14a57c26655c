"""Locks, streams, the cascade, tile memory, events, hardware loops, and what only scheduling and spilling use."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target
from gisel.mir.opcode import BRANCH, LOADS, SIDE_EFFECTS, STORES, TERMINATOR

from ...aie.instructions.addressing import addressed, on_stack


def declarations(target: Target) -> Iterator[Declaration]:
    yield from _tile()
    yield from _streams()
    yield from _cascade()
    yield from _loops()
    yield from _scheduling()
    yield from _spills()


def _tile() -> Iterator[Declaration]:
    for name in ("ACQ", "REL"):
        for form, lock in (("imm", "lock:uimm6"), ("reg", "lock:eR")):
            yield instruction(f"{name}_mLockId_{form}", f"{lock} value:eR", SIDE_EFFECTS)
            yield instruction(f"{name}_COND_mLockId_{form}", f"{lock} value:eR cond:mR26_lock", SIDE_EFFECTS)
    for name in ("DONE", "EVENT_event0", "EVENT_event1", "EVENT_WARNING", "EVENT_ERROR"):
        yield instruction(name, "", SIDE_EFFECTS)
    yield instruction("MOV_alu_mv_mv_mv_cntr2l", "dst:eL =", SIDE_EFFECTS)
    yield from addressed("LDA_TM{dims}{mode}", "dst:eR", "", 4, LOADS)
    yield from addressed("ST_TM{dims}{mode}", "", "src:eR", 4, STORES)


def _streams() -> Iterator[Declaration]:
    """`nb` forms do not block. A word ends its packet never, as r28 says, or always."""
    for blocking in ("", "_nb"):
        yield instruction(f"MOV{blocking}_lda", "dst:eR =", SIDE_EFFECTS, defs="srSS0")
        for name, slot, inputs in (
            ("MOV", "_st", "src:mSclMS"),
            ("MOV_PH", "", "stream:eR packet_type:uimm3"),
            ("MOV_CPH", "", "address:eM words:uimm2 operation:uimm2 stream:eR"),
        ):
            for form, last in (
                (f"{slot}_mMStream_tlast_imm", ""),
                (f"{slot}_mMStream_tlast_reg", "last:mR28_tlast"),
                ("_tlast", ""),
            ):
                yield instruction(f"{name}{blocking}{form}", f"{inputs} {last}", SIDE_EFFECTS, defs="srMS0")


def _cascade() -> Iterator[Declaration]:
    """The stream is 512 bits wide, so a wider accumulator takes it into one numbered part."""
    for form, signature, ties in (
        ("lda_mv_scd_x", "dst:mXa =", ""),
        ("lda_mv_scd_bm", "dst:mBMm =", ""),
        *((form, "dst:mCMm =", "") for form in ("0_mv_scd_cm", "1_mv_scd_cm")),
        *((form, "dst:eDM =", "") for form in ("0_mv_scd_dm_imm", "1_mv_scd_dm_imm", "2", "3")),
        ("lda_mv_scd_dm_reg", "dst:eDM = part:mR31_scd", ""),
        ("lda_mv_scd_dm_dyn", "dst:eDM next_part:mR31_scd = part:mR31_scd", "next_part=part"),
    ):
        yield instruction(f"VMOV_{form}", signature, SIDE_EFFECTS, uses="crSCDEn", ties=ties)
    yield instruction("VMOV_st_mv_mcd_x", "src:mXs", SIDE_EFFECTS, uses="crMCDEn")
    yield instruction("VMOV_st_mv_mcd_bm", "src:mBMs", SIDE_EFFECTS, uses="crMCDEn")


def _loops() -> Iterator[Declaration]:
    yield instruction("LoopDec", "dst:eR = src:eR", defs="srCarry")
    yield instruction("LoopJNZ", "cond:eR target:eP", BRANCH | TERMINATOR)
    yield instruction("LoopStart", "count:eR adjustment:simm6", SIDE_EFFECTS)
    yield instruction("PseudoLoopEnd", "last:any target:any", BRANCH | TERMINATOR | SIDE_EFFECTS, uses="ls le")
    yield instruction("PseudoLoopVersionThreshold", "dst:eR = src:simm11", SIDE_EFFECTS)


def _scheduling() -> Iterator[Declaration]:
    yield from (instruction(f"NOP{slot}", "") for slot in ("", "A", "B", "S", "X", "M", "XM", "V"))
    yield from (instruction(name, "") for name in ("DelayedSchedBarrier", "CYCLE_SEPARATOR"))
    yield instruction("SCHED_BARRIER", "", SIDE_EFFECTS)
    yield from (instruction(f"MOV_d{delay}", "dst:eR = src:mMvSclSrc") for delay in range(1, 7))


def _spills() -> Iterator[Declaration]:
    yield on_stack("LDA_R_SPILL", "dst:mLdaScl", "", LOADS)
    yield on_stack("ST_R_SPILL", "", "src:mSclSt", STORES)
    for unit, form, spilled in (
        ("", "D", "eD"),
        ("", "DS", "eDS"),
        ("V", "L", "eL"),
        ("V", "E", "EXPVEC64"),
        ("V", "EX", "VEC576"),
        ("V", "Y", "VEC1024"),
        ("V", "CM", "ACC1024"),
        ("V", "DM", "ACC2048"),
        ("V", "FIFO", "FIFO1024"),
        ("V", "PLFR", "ePSRFLdF"),
        ("V", "512_COMPOSED_REG", "spill_vec512_to_composite"),
    ):
        yield on_stack(f"{unit}LDA_{form}_SPILL", f"dst:{spilled}", "", LOADS)
        yield on_stack(f"{unit}ST_{form}_SPILL", "", f"src:{spilled}", STORES)
