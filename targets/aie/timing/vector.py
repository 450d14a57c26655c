"""The vector unit of the move slot, conversions, the multiplier and the cascade."""

from __future__ import annotations

from gisel.describe.timing import Row, also, timed

from .ports import fifo_read, fifo_write

RESULT = "dst:2@move"
SOURCE = "src:1@move"
_SOURCES = f"a:1@move b:1@move {SOURCE}"


def lanes() -> list[Row]:
    masking = "V(ABS_GTZ|NEG_GTZ|BNEG_LTZ|MAX_LT|MIN_GE|MAXDIFF_LT|SUB_LT|SUB_GE|LT|GE|EQZ)_.*"
    return [
        timed(r"VBAND|VBOR|V(ADD|SUB)_\d+|VEXTBCST_.*_imm", RESULT, _SOURCES),
        timed(masking, f"{RESULT} mask:2", _SOURCES, holds="r_write_m:2"),
        timed("V(SEL|ADDSUB|INSERT|PUSH|BCST)_.*|VEXTBCST_.*_r|VSHIFT(_ALIGN)?", RESULT, _SOURCES, holds="r_read_m:1"),
        timed("V(SHUFFLE|BCSTSHFL)_.*_bm", "dst:2", "a:1@move b:1@move", holds="r_read_m:1 acc_write_m:2"),
        timed("V(SHUFFLE|BCSTSHFL|EXTBCSTSHFL)_.*", RESULT, "a:1@move b:1@move", holds="r_read_m:1"),
        timed("VEXTRACT_.*", "dst:2", SOURCE, holds="r_write_m:2"),
        also("VEXTRACT_.*_extract_r_.*", holds="r_read_m:1"),
    ]


def moves() -> list[Row]:
    any_512 = "VMOV_.*_mv_x"
    return [
        timed("VMOV_.*_mv_w", RESULT, SOURCE),
        timed("VMOV_.*_mv_cm", "dst:2", holds="acc_read_m:1 acc_write_m:2"),
        timed(any_512, "dst:2"),
        also(any_512, RESULT, when="dst:VEC512"),
        also(any_512, reads=SOURCE, when="src:VEC512"),
        also(any_512, holds="acc_write_m:2", when="dst:ACC512"),
        also(any_512, holds="acc_read_m:1", when="src:ACC512"),
        also(any_512, holds="fifo_read:1", when="src:FIFO512 dst:VEC512|FIFO512"),
        *fifo_write(any_512, 2),
        *fifo_read(any_512),
    ]


def conversions() -> list[Row]:
    """Those that narrow run in the store slot and borrow load slot A's write port."""
    return [
        timed("VUPS_.*", "dst:3 srUPS_of:3", "crUPSMode:2", holds="acc_write_m:3"),
        timed("VSRS_.*", "dst:4 srSRS_of:4", holds="rounding:1 x_write_a:4"),
        timed("VPACK_.*", "dst:2", holds="x_read_s:1 x_write_a:2"),
        timed(
            "VUNPACK_.*", "dst:7", "src:7 crUnpackSize:7 unpackSign0:7 unpackSign1:7", holds="x_read_s:7 x_write_b:7"
        ),
        timed("VCONV_bf16_fp32_.*", "dst:2 srF2FFlags:2", holds="rounding:1 x_write_a:2"),
        timed("VFLOOR_.*", "dst:2 srF2IFlags:3", "crF2IMask:2", holds="x_write_a:2"),
        also("VFLOOR_.*_w", holds="x_read_s:1"),
        # These have the bypass for wl0-11 and x0-11, but not for wh0-11.
        timed("VCONV_fp32_bf16_.*", "dst:2", holds="acc_write_m:2"),
        also("VCONV_fp32_bf16_.*", reads=SOURCE, when="src:eWle|eWlo|VEC512"),
        timed("VEXP2|VTANH", "dst:2", holds="acc_read_m:1"),
        also("VEXP2|VTANH", RESULT, when="dst:eWle|eWlo"),
    ]


def multiplier() -> list[Row]:
    """Accumulators are read three cycles after the factors. Only an integer result takes the bypass."""
    stems = "V(MUL|NEGMUL|MAC|MSC|ADDMAC|ADDMSC|ADD|SUB|NEG)"
    accumulators = "acc:4@acc acc2:4@acc"
    return [
        timed(f"{stems}_f(_.*)?", "dst:6 srFPFlags:7 srSparse_of:2", f"{accumulators} crFPMask:7"),
        timed(f"{stems}(_vm.*)?|VCLR", "dst:6@acc srSparse_of:2", accumulators),
        timed("VMOV_D", "dst:6@acc", "src:4@acc"),
        also(".*_add_reg.*", holds="acc_read_m:4"),
        also(".*_add_scd.*", reads="part:2 crSCDEn:2", holds="r_read_m:2 cascade:4"),
        also(".*_add_scd_incr.*", "next_part:2", holds="r_write_m:2"),
    ]


def cascade() -> list[Row]:
    return [
        timed("VMOV_lda_mv_scd_x", "dst:7", "crSCDEn:5", holds="cascade:7 x_write_a:7"),
        timed("VMOV_[0-3].*|VMOV_lda_mv_scd_.*", "dst:7", "crSCDEn:5", holds="cascade:7 acc_write_m:7"),
        also("VMOV_lda_mv_scd_dm_reg", reads="part:5", holds="r_read_m:5"),
        also("VMOV_lda_mv_scd_dm_dyn", "next_part:5", "part:5", holds="r_write_m:5"),
        timed("VMOV_st_mv_mcd_x", holds="x_read_s:1"),
        timed("VMOV_st_mv_mcd_bm"),
    ]
