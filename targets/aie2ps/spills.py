"""AIE2PS's accesses of the stack. None of them moves a FIFO's buffer."""

from functools import partial

from gisel.describe.target import Target
from gisel.emit.frames.spills import Spills

from ..aie.spills import accesses, spills

_BLOCK_FLOATS = "E EE F FF G GG EG EG2 FEG FEG2 EW EX FEW FEX EY FEY"
_LOWER_HALVES = {"VLDA_V_SPILL": "VLDA_128_dmv_lda_w_spill", "VST_V_SPILL": "VST_128_dmv_sts_w_spill"}


def build(target: Target) -> Spills:
    moving = partial(accesses, target, endings=("_ld", "_st"))
    rows = [
        *moving(4, "LDA_dms_lda_scalar ST_dms_sts_scalar"),
        *moving(4, "LDA_dms_lda_g ST_dms_sts_g"),
        *moving(8, "LDA_dml_lda_scalar_L LDA_dml_lda_scalar_F ST_dml_sts_scalar"),
        *moving(8, "LDA_dml_lda2_scalar_EE LDA_dml_lda2_scalar_EG LDA_dml_lda2_scalar_GG"),
        *moving(16, "LDA_dmv_lda_f ST_dmv_sts_f"),
        *moving(16, "LDA_dmv_lda_eg2 VST_128_dmv_sts_eg"),
        *moving(16, "LDA_dmv_lda_feg VST_128_dmv_sts_feg"),
        *accesses(target, 16, "VLDA_128_dmv_lda_w VST_128_dmv_sts_w", endings=("", "_st")),
        *moving(32, "VLDA_dmw_lda_w VST_dmw_sts_w"),
        *moving(32, "VLDA_dmw_lda_feg2 VST_dmw_sts_feg2"),
        *moving(64, "VLDA_dmx_lda_x VST_dmx_sts_x"),
        *moving(64, "VLDA_dmx_lda_bm VST_dmx_sts_bm"),
    ]
    pseudos = " ".join(f"VLDA_{form}" for form in f"W X BM {_BLOCK_FLOATS}".split())
    return spills(target, rows, f"LDA_L {pseudos}", relays={"FIFO512": "VEC512"}, aliases=_LOWER_HALVES)
