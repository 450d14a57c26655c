"""The slot and the layout of each family of instructions, by how its names start. See `spelling.spellings`.

Documented: Peano's AIE2PGenInstrInfo.td.
"""

from __future__ import annotations

from .bundles import FILLERS
from .layouts import accumulating, addressed, converting, from_cascade, inserting, multiplying_integers, through_fifo
from .spelling import Family

_MULTIPLIES = ("VMUL", "VNEGMUL", "VMAC", "VMSC", "VADDMAC", "VADDMSC")
_NARROW_STORES = " ".join(f"ST{dims}_s{bits}" for dims in ("", "_2D", "_3D") for bits in (8, 16))

_SCALAR = {
    "ABS ADC ADD SBC SUB MUL MAC MSC DIVS AND OR XOR ASHL LSHL CLB CLZ POPCOUNT EXTEND": Family("alu"),
    "EQ NE LT LTU GE GEU EQZ NEZ SEL": Family("alu"),
    "INV INVSQRT SQRT MOV_alu_mv_alu": Family("alu", converting),
    "ADD_NC": Family("mv"),
}
_MOVES = {
    "MOVA": Family("lda"),
    "MOVS": Family("st"),
    "MOVX": Family("alu"),
    # This copy is an OR of a register with itself, and reads back as that.
    "MOV_OR": Family("alu", "*, {src}", "or"),
    "MOV_alu_mv_mv " + " ".join(f"MOV_d{delay}" for delay in range(1, 7)): Family("mv"),
    "MOV_alu_mv_mv_mv_cntr2l": Family("mv", "*, cntr"),
    "MOVXM": Family("lng"),
}
_CONTROL = {
    "J_lng JL_lng JZ JNZ": Family("lng"),
    "J_alumv_or JL_alumv_or JNZD ACQ REL DONE EVENT": Family("alu"),
    "RET": Family("alu", "lr"),
    **{f"EVENT_event{number}": Family("alu", f"#{number}", "event") for number in (0, 1)},
    **{filler: Family(slot) for slot, filler in FILLERS.items()},
}
_MEMORY = {
    # A store of less than a word first loads that word, so the load unit runs it.
    f"LDA VLDA PADDA {_NARROW_STORES}": Family("lda", addressed),
    "VLDB PADDB": Family("ldb", addressed),
    "ST VST PADDS": Family("st", addressed),
    "PADDXM": Family("lng", "[sp], *"),
    "VLDB_4x16 VLDB_4x32 VLDB_4x64": Family("ldb"),
    "VLDA_FILL VLDA_POP": Family("lda", through_fifo),
    "VLDB_FILL VLDB_POP VLDB_FILLX VLDB_POPX": Family("ldb", through_fifo),
    "VST_PUSH VST_FLUSH": Family("st", through_fifo),
}
_STREAMS = {
    "MOV_lda MOV_nb_lda": Family("lda", "*, ss"),
    "MOV_st MOV_tlast MOV_nb MOV_PH MOV_CPH": Family("st", "ms, *"),
    "VMOV_lda VMOV_0 VMOV_1 VMOV_2 VMOV_3": Family("lda", from_cascade),
    "VMOV_st": Family("st", "mcd, *"),
}
_VECTOR = {
    "VADD VSUB VADDSUB VABS VNEG_GTZ VBNEG VBAND VBOR VSEL VEQZ VLT VGE VMAX VMIN VMAXDIFF VEXP2 VTANH": Family("mv"),
    "VMOV VBCST VBCSTSHFL VEXTRACT VEXTBCST VEXTBCSTSHFL VPUSH VSHIFT VSHUFFLE": Family("mv"),
    "VINSERT": Family("mv", inserting),
    # What widens into an accumulator is a move. The store unit narrows, and the second load unit unpacks.
    "VUPS VCONV_fp32": Family("mv"),
    "VSRS VPACK VCONV VFLOOR": Family("st"),
    "VUNPACK": Family("ldb"),
}
_ACCUMULATOR = {
    "VCLR VMOV_D VNEG VADD_vmac VSUB_vmac VADD_f VSUB_f": Family("vec", accumulating),
    " ".join(_MULTIPLIES): Family("vec", multiplying_integers),
    " ".join(f"{name}_f" for name in _MULTIPLIES): Family("vec", accumulating),
}

FAMILIES = _SCALAR | _MOVES | _CONTROL | _MEMORY | _STREAMS | _VECTOR | _ACCUMULATOR
