"""The locks, streams, loops and the like that both cores have. `gpr` is a core's name for the class of all of r0-31."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.mir.opcode import BRANCH, ENDS_LOOP, FENCE, LOADS, SIDE_EFFECTS, STORES, TERMINATOR

from .addressing import addressed, on_stack
from .demands import names_tile_memory


def tile(gpr: str, lock_condition: str) -> Iterator[Declaration]:
    for name in ("ACQ", "REL"):
        for form, lock in (("imm", "lock:uimm6"), ("reg", f"lock:{gpr}")):
            yield instruction(f"{name}_mLockId_{form}", f"{lock} value:{gpr}", SIDE_EFFECTS)
            yield instruction(f"{name}_COND_mLockId_{form}", f"{lock} value:{gpr} cond:{lock_condition}", SIDE_EFFECTS)
    for name in ("DONE", "EVENT_event0", "EVENT_event1", "EVENT_WARNING", "EVENT_ERROR"):
        yield instruction(name, "", SIDE_EFFECTS)
    yield instruction("MOV_alu_mv_mv_mv_cntr2l", "dst:eL =", SIDE_EFFECTS | FENCE)
    for load in addressed("LDA_TM{dims}{mode}", f"dst:{gpr}", "", 4, LOADS):
        yield load.where(names_tile_memory("Load"))
    for store in addressed("ST_TM{dims}{mode}", "", f"src:{gpr}", 4, STORES):
        yield store.where(names_tile_memory("Store"))


def streams(gpr: str) -> Iterator[Declaration]:
    """`nb` forms do not block. A word ends its packet never, as r28 says, or always."""
    for blocking in ("", "_nb"):
        yield instruction(f"MOV{blocking}_lda", f"dst:{gpr} =", SIDE_EFFECTS, defs="srSS0")
        for name, slot, inputs in (
            ("MOV", "_st", "src:mSclMS"),
            ("MOV_PH", "", f"stream:{gpr} packet_type:uimm3"),
            ("MOV_CPH", "", f"address:eM words:uimm2 operation:uimm2 stream:{gpr}"),
        ):
            for form, last in (
                (f"{slot}_mMStream_tlast_imm", ""),
                (f"{slot}_mMStream_tlast_reg", "last:mR28_tlast"),
                ("_tlast", ""),
            ):
                yield instruction(f"{name}{blocking}{form}", f"{inputs} {last}", SIDE_EFFECTS, defs="srMS0")


def cascade(unit: str, counted: dict[str, str]) -> Iterator[Declaration]:
    """The stream is 512 bits wide, so a wider accumulator takes it into one numbered part.

    `unit` names the slot that reads it. `counted` gives the classes, by name, whose part r31 can number.
    """
    for form, signature, ties in (
        (f"{unit}_mv_scd_x", "dst:mXa =", ""),
        (f"{unit}_mv_scd_bm", "dst:mBMm =", ""),
        *((form, "dst:mCMm =", "") for form in ("0_mv_scd_cm", "1_mv_scd_cm")),
        *((form, "dst:eDM =", "") for form in ("0_mv_scd_dm_imm", "1_mv_scd_dm_imm", "2", "3")),
        *((f"{unit}_mv_scd_{form}_reg", f"dst:{dst} = part:mR31_scd", "") for form, dst in counted.items()),
        *(
            (f"{unit}_mv_scd_{form}_dyn", f"dst:{dst} next_part:mR31_scd = part:mR31_scd", "next_part=part")
            for form, dst in counted.items()
        ),
    ):
        yield instruction(f"VMOV_{form}", signature, SIDE_EFFECTS, uses="crSCDEn", ties=ties)
    yield instruction("VMOV_st_mv_mcd_x", "src:mXs", SIDE_EFFECTS, uses="crMCDEn")
    yield instruction("VMOV_st_mv_mcd_bm", "src:mBMs", SIDE_EFFECTS, uses="crMCDEn")


def loops(gpr: str, adjustment: str) -> Iterator[Declaration]:
    yield instruction("LoopDec", f"dst:{gpr} = src:{gpr}", defs="srCarry")
    yield instruction("LoopJNZ", "cond:eR target:eP", BRANCH | TERMINATOR)
    yield instruction("LoopStart", f"count:eR adjustment:{adjustment}", SIDE_EFFECTS)
    yield instruction("PseudoLoopVersionThreshold", "dst:eR = src:simm11", SIDE_EFFECTS)
    ends_loop = BRANCH | TERMINATOR | SIDE_EFFECTS | ENDS_LOOP
    yield instruction("PseudoLoopEnd", "last:any target:any", ends_loop, uses="ls le")


def scheduling(gpr: str) -> Iterator[Declaration]:
    yield from (instruction(f"NOP{slot}", "") for slot in ("", "A", "B", "S", "X", "M", "XM", "V"))
    yield from (instruction(name, "", FENCE) for name in ("DelayedSchedBarrier", "CYCLE_SEPARATOR"))
    yield instruction("SCHED_BARRIER", "", SIDE_EFFECTS | FENCE)
    yield from (instruction(f"MOV_d{delay}", f"dst:{gpr} = src:mMvSclSrc") for delay in range(1, 7))


def spills(*own: tuple[str, str, str]) -> Iterator[Declaration]:
    """The common pseudos, and a core's `own`: the first letter of a vector unit, the form's name and the class."""
    yield on_stack("LDA_R_SPILL", "dst:mLdaScl", "", LOADS)
    yield on_stack("ST_R_SPILL", "", "src:mSclSt", STORES)
    # These two are not Peano's. They serve the classes for which it has no pseudo.
    yield on_stack("LDA_ANY_SPILL", "dst:reg", "", LOADS)
    yield on_stack("ST_ANY_SPILL", "", "src:reg", STORES)
    for unit, form, spilled in (
        ("", "D", "eD"),
        ("", "DS", "eDS"),
        ("V", "Y", "VEC1024"),
        ("V", "CM", "ACC1024"),
        ("V", "DM", "ACC2048"),
        *own,
    ):
        yield on_stack(f"{unit}LDA_{form}_SPILL", f"dst:{spilled}", "", LOADS)
        yield on_stack(f"{unit}ST_{form}_SPILL", "", f"src:{spilled}", STORES)
