"""AIE2P's timing: the shared families, and the instructions for its masks and block floating point."""

from __future__ import annotations

from gisel.describe.target import Target
from gisel.describe.timing import Row, Timings, also, timed

from ..aie.timing import core_timings, memory, scalar, vector
from ..aie.timing.memory import DIMS, load_a, store
from ..aie.timing.vector import RESULT, SOURCE


def build(target: Target) -> Timings:
    rows = [
        *scalar.arithmetic(),
        *scalar.moves(copy="MOV_alu_mv_mv_mv_scl", constant="MOV_alu_mv_mv_mv_cg|MOVXM", add="ADD_NC_.*"),
        *scalar.jumps(),
        *scalar.synchronization(),
        *scalar.streams(),
        *memory.pointers(),
        *memory.scalar_accesses(),
        *memory.vector_loads(),
        *memory.vector_stores(),
        *memory.fifo_loads(),
        *memory.fifo_stores(),
        *vector.lanes(),
        *vector.moves(),
        *vector.conversions(),
        *vector.multiplier(),
        *vector.cascade(),
        *_masks(),
        *_block_float(),
    ]
    return core_timings(target, rows)


def _masks() -> list[Row]:
    """A register with a mask in it has no bypass."""
    return [
        load_a(f"LDA{DIMS}_dmv_lda_q.*", holds="x_write_a:7"),
        store(f"ST{DIMS}_dmv_sts_q.*", holds="x_read_s:1"),
        timed("VMOV_.*_mv_(q|qx|qex)", "dst:2"),
        timed("VMOV_.*_q_to_w", RESULT),
        timed("VMOV_.*_w_to_q", "dst:2", SOURCE),
    ]


def _block_float() -> list[Row]:
    """Exponents are part of the vector file, and move as vectors do."""
    return [
        also(f"LDA{DIMS}_dms_lda.*", holds="x_write_a:7", when="dst:eE"),
        also(f"ST{DIMS}_dms_sts.*", holds="x_read_s:1", when="src:eE"),
        timed("VMOV_.*_mv_ex|MOV_.*_e[lh]_to_e[lh]", RESULT, SOURCE),
        timed("MOV_.*_e[lh]_to_r", "dst:2", SOURCE, holds="r_write_m:2"),
        timed("MOV_.*_r_to_e[lh]", RESULT, holds="r_read_m:1"),
        timed("VCONV_bfp16.*", "dst:4", holds="x_write_a:4"),
        also("VCONV_bfp16ebs16_ebs8", holds="x_read_s:1"),
        also("(VCONV|VST_PUSH_.*)_bfp16.*", "srF2BFlags:3", "crRnd:2 crF2BMask:3", holds="rounding:2"),
    ]
