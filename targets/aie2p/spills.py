"""AIE2P's accesses of the stack."""

from gisel.describe.target import Target
from gisel.emit.frames.spills import Spills

from ..aie.spills import accesses, spills


def build(target: Target) -> Spills:
    rows = [
        *accesses(target, 4, "LDA_dms_lda ST_dms_sts"),
        *accesses(target, 16, "LDA_dmv_lda_q ST_dmv_sts_q"),
        *accesses(target, 16, "VLDA_128_dmv_lda_w VST_128_dmv_sts_w"),
        *accesses(target, 32, "VLDA_dmw_lda_w VST_dmw_sts_w"),
        *accesses(target, 64, "VLDA_dmx_lda_x VST_dmx_sts_x"),
        *accesses(target, 64, "VLDA_dmx_lda_bm VST_dmx_sts_bm"),
        *accesses(target, 64, "VLDA_dmx_lda_fifohl VST_dmx_sts_fifohl"),
    ]
    pseudos = "VLDA_L VLDA_E VLDA_EX VLDA_FIFO VLDA_PLFR VLDA_512_COMPOSED_REG"
    return spills(target, rows, pseudos, relays={}, aliases={})
