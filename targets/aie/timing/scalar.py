"""Scalar arithmetic, moves, jumps, locks and streams."""

from __future__ import annotations

from gisel.describe.timing import Row, also, timed

from .ports import scalar_read, scalar_write, sign_write


def arithmetic() -> list[Row]:
    nonlinear = "(INV|INVSQRT|SQRT)"
    return [
        timed("NOP(|A|B|S|X|M|XM|V)"),
        timed("ABS|ADC|ADD_add_r_ri|ADD_alu_r_rr|SBC|SUB|AND|OR|MOV_OR|XOR|ASHL|LSHL"),
        timed("CLB|CLZ|POPCOUNT|EXTEND_.*|EQZ?|NEZ?|LTU?|GEU?"),
        timed("SEL_(EQZ|NEZ)", holds="r_read_m:1"),
        timed("DIVS", holds="r_read_m:1 r_write_m:1"),
        timed("MUL|MAC|MSC", "dst:2", "acc:2", holds="r_write_a:2"),
        timed(".*_(fx2flt|flt2fx)", "dst:2", holds="r_write_a:2"),
        also(".*_flt2fx", holds="to_fixed:1"),
        timed(f"{nonlinear}_.*", "dst:4 srFPNlf:4", "crFPNlfMask:4", holds="r_write_a:4"),
        also(f"{nonlinear}_mOptConvDel_.*", "srFPCnvFl2Fx:4", "dst_shift:4 crFPCnvFl2FxMask:4", holds="to_fixed:4"),
    ]


def moves(copy: str, constant: str, add: str) -> list[Row]:
    """The arguments match what the move slot has for any scalar register: a copy, a constant and a sum."""
    delayed = "MOV_d[1-6]"
    return [
        timed(copy, holds="trace:1 column:1"),
        timed(constant),
        timed(add, holds="trace:1 r_read_m:1"),
        also("ADD_NC_.*_rr", holds="r_read_s:1"),
        *[timed(f"MOV_d{wait}", f"dst:{wait + 1}", holds=f"column:1 r_write_m:{wait + 1}") for wait in range(1, 7)],
        *scalar_read(f"{copy}|{delayed}", "r_read_m"),
        *scalar_write(f"{copy}|{constant}|{add}", 1, "r_write_m"),
        timed("MOVX_.*"),
        *sign_write(f"{copy}|{constant}|{add}|MOVX_mvx_.*"),
        timed("MOVA"),
        *scalar_write("MOVA", 1, "r_write_a"),
        timed("MOVS"),
        # The store slot's address generator writes pointers and counters itself.
        *scalar_write("MOVS", 1, files="M DN DJ"),
        also("MOVS", holds="r_read_s:1", when="src:eR"),
        timed(".*_cntr2l", holds="r_write_m:1"),
    ]


def jumps() -> list[Row]:
    """A jump that depends on a register is reported to the trace unit, as is a scalar move."""
    return [
        timed("J_lng"),
        timed("JL_lng", "lr:4"),
        timed("JZ|JNZ|RET", holds="trace:1"),
        timed("J_alumv_or|JL_alumv_or|JNZD", "lr:4", holds="trace:1 agu_read:1"),
    ]


def synchronization() -> list[Row]:
    """The core stalls in the first memory cycle and resumes in the last. Peano gives these as safe bounds."""
    return [
        timed("(ACQ|REL)_.*", memory=(2, 8), holds="lock:1-4"),
        also("(ACQ|REL)_COND_.*", holds="r_read_m:1"),
        # Nothing holds the second unit. It gives `done` its six cycles before a region ends.
        timed("DONE", memory=(2, 8), holds="done:4-6", avoids="stopping:1-6"),
        timed("EVENT_.*"),
    ]


def streams() -> list[Row]:
    word = "MOV(_nb)?_(st_mMStream_.*|tlast)"
    return [
        timed("MOV(_nb)?_lda", "dst:7 srSS0:8", holds="r_write_a:7"),
        timed(word, "srMS0:3"),
        *scalar_read(word, "r_read_s"),
        timed("MOV_CPH_.*", "srMS0:3", holds="r_read_s:1"),
        timed("MOV_PH_.*", "srMS0:3", holds="r_read_s:1 column:1"),
        also("MOV_.*_tlast_reg", holds="r_read_m:1"),
    ]
