"""AIE2PS's timing, as its differences from the shared families. All of it is documented in Peano's itineraries.

Its own rows come first, so that they outrank the shared ones.
"""

from __future__ import annotations

from gisel.describe.target import Target
from gisel.describe.timing import Row, Timings, also, timed

from ..aie.timing import core_timings, memory, scalar, vector
from ..aie.timing.memory import DIMS, load_a, load_b, store
from ..aie.timing.vector import RESULT, SOURCE

_UNSHARED = ("r_read_m", "agu_a", "rounding", "fifo_read", "fifo_write", "store_fifo_read", "extra_fifo_read")
"""Units for which slots compete on AIE2P only, as they do for the ports of the sign registers."""

_BLOCK_FIELDS = "mEs|mGs|mFs|mEEs|mGGs|mEGs"
"""The classes of exponents, shifts and signs that load and store as scalars, though they are in the vector file."""

_ROUNDING = "crF2FMask:2 crFPConvSat:2 crRnd:2"
_BLOCK_ROUNDING = "crF2BMask:3 crRnd:2"


def build(target: Target) -> Timings:
    own = [*_scalars(), *_accesses(), *_fifos(), *_lanes(), *_moves(), *_cascade(), *_conversions(), *_multiplier()]
    shared = [
        *scalar.arithmetic(),
        *scalar.moves(
            copy="MOV_alu_mv_mv_mv_scl", constant="MOV_alu_mv_mv_mv_cg_or|MOVXM_lng_cg", add="ADDM_NC_mv_add_r[ir]"
        ),
        *scalar.jumps(),
        *scalar.synchronization(),
        *scalar.streams(),
        *memory.pointers(),
        *memory.scalar_accesses(),
        *memory.vector_loads(),
        *memory.vector_stores(),
        *vector.lanes(),
        *vector.moves(),
        *vector.conversions(),
    ]
    return core_timings(target, [_with_own_units(row) for row in own + shared])


def _with_own_units(row: Row) -> Row:
    row.holds = [(unit, at) for unit, at in row.holds if unit not in _UNSHARED and not unit.endswith("_sign_write")]
    return row


def _scalars() -> list[Row]:
    return [
        timed("DIVS|(MIN|MAX)U?"),
        timed("ADD_NC_add_lc_ri|.*_l[se]_(rel|abs)"),
        timed("MOV_.*_sc_(cg|r)"),
        timed("MOV_.*_r_sc", holds="r_write_m:1"),
        also("ADDM_NC_mv_add_rr", holds="r_read_s:1"),
        also(".*_nlf_.*_mOptConvDel_.*", "srFPCnvFl2Fx:4", "dst_shift:4 crFPCnvFl2FxMask:4", holds="to_fixed:4"),
    ]


def _accesses() -> list[Row]:
    """Load slot A has a port of its own into the accumulators, which upshifting loads do not use."""
    load_pair, store_pair = f"LDA{DIMS}_dml_.*", f"ST{DIMS}_dml_.*"
    return [
        load_a(load_pair),
        also(load_pair, holds="r_write_a:7", when="dst:eL"),
        also(f"LDA{DIMS}_dm[sl]_.*", holds="x_write_a:7", when=f"dst:{_BLOCK_FIELDS}"),
        load_a(f"LDA{DIMS}_dmv_.*|VLDA{DIMS}_dmw_lda_feg2.*", holds="x_write_a:7"),
        load_a(f"VLDA{DIMS}_(dmx_lda_bm|CONV_).*", holds="acc_write_a:7"),
        store(store_pair),
        also(store_pair, holds="r_read_s:1", when="src:eL"),
        also(f"ST{DIMS}_dm[sl]_.*", holds="x_read_s:1", when=f"src:{_BLOCK_FIELDS}"),
        store(f"ST{DIMS}_dmv_.*|VST{DIMS}_dmw_sts_feg2.*", holds="x_read_s:1"),
        store(f"VST{DIMS}_CONV_.*", "srF2FFlags:3", _ROUNDING, late=1),
    ]


def _fifos() -> list[Row]:
    """`VST_FLUSH_d` is the flush that follows converting pushes, and is as late as they are."""
    loaded = "dst:8 next_fifo:7 srFifo_uf:3"
    return [
        load_a("VLDA_(FILL|POP).*", loaded, "fifo:7", "load_fifo_read:7 load_fifo_write:7"),
        load_b("VLDB_(FILL|POP).*", loaded, "fifo:7"),
        also("VLDB_(FILL|POP)X", "lfe:7", "lfe:7 mask:7"),
        also("VLDA_POP.*", holds="x_write_a:8"),
        also("VLDB_POP.*", holds="x_write_b:8"),
        store(
            "VST_(PUSH_.*_CONV|FLUSH_d)_.*", "next_fifo:4 srFifo_of:2 srF2BFlags:3", f"fifo:4 {_BLOCK_ROUNDING}", late=3
        ),
        store("VST_(PUSH|FLUSH)_.*", "next_fifo:2 srFifo_of:2", "fifo:2", late=1),
        also("VST_PUSH_(?!.*CONV).*", holds="x_read_s:1"),
    ]


def _lanes() -> list[Row]:
    """The vector adder reads the 8-bit float formats, through a port that it shares with the multiplier.

    A comparison's mask has a bypass to the next selection. That of a register pair is apart from that of one register.
    """
    sources = f"a:1@move b:1@move {SOURCE}"
    plain, comparing = r"VBAND|VBOR|V(ADD|SUB|ADDSUB|SEL)_\d+", "V(EQZ|GE|LT)_.*"
    masking = "V(ABS_GTZ|NEG_GTZ|BNEG_LTZ|MAX_LT|MIN_GE|MAXDIFF_LT|SUB_LT|SUB_GE).*"
    return [
        timed(plain, RESULT, "a:1@move b:1@move mask:1@move", holds="fp8_format:1"),
        timed(comparing, "mask:2@move", sources, holds="fp8_format:1 r_write_m:2"),
        also(f"{plain}|{comparing}", "mask:2@pair", "mask:1@pair", when="mask:eL"),
        timed(masking, f"{RESULT} mask:2", sources, holds="fp8_format:1 r_write_m:2"),
        # What picks a lane does not read through the bypass.
        timed("VEXTRACT_.*", "dst:2", holds="r_write_m:2"),
        timed("VEXTBCST_.*", RESULT),
        timed("VEXP2_bf16|VTANH", RESULT, holds="acc_read_m:1"),
        timed("VEXP2_fp32", "dst:2", holds="acc_read_m:1 acc_write_m:2"),
    ]


def _moves() -> list[Row]:
    """The fields of block floating point move as vectors do."""
    return [
        timed("MOV_.*_[eg][lh]_to_r|VMOV_.*_f_to_l", "dst:2", SOURCE, holds="r_write_m:2"),
        timed("MOV_.*_r_to_[eg][lh]|VMOV_.*_l_to_f", RESULT),
        timed("MOV_.*_[eg][lh]_to_[eg][lh]|VMOV_.*_mv_([efg].*|w_to_eg2)", RESULT, SOURCE),
    ]


def _cascade() -> list[Row]:
    """The scalar slot reads the cascade, where AIE2P's load slot does."""
    return [
        timed("VMOV_.*_scd_x", "dst:2", holds="cascade_in:1 x_write_a:2"),
        timed("VMOV_(.*_scd_.*|[23])", "dst:2", holds="cascade_in:1 acc_write_m:2"),
        timed("VCONV_fp32_.*_alu", "dst:2", holds="cascade_in:1 acc_write_a:2"),
        timed("VMOV_st_mv_mcd_x", holds="cascade_out:1 x_read_s:1"),
        timed("VMOV_st_mv_mcd_bm", holds="cascade_out:1"),
        timed("VCONV_.*_mcd_.*", "srF2FFlags:3", f"{_ROUNDING} crMCDEn:2", holds="cascade_out:2"),
    ]


def _conversions() -> list[Row]:
    return [
        timed("VCONV_fp32_.*", "dst:2", SOURCE, holds="acc_write_a:2"),
        timed("VCONV_mx.*", "dst:4 srF2BFlags:3", _BLOCK_ROUNDING, holds="x_write_a:4"),
        timed("VCONV_.*_fp32.*", "dst:3 srF2FFlags:3 srF2IFlags:4", f"{_ROUNDING} crF2IMask:3", holds="x_write_a:3"),
        also("VFLOOR_.*", holds="x_read_s:1"),
    ]


def _multiplier() -> list[Row]:
    """Each number format has a depth of its own, so neighbours of different formats can meet in a stage."""
    product = "V(MUL|NEGMUL|MAC|MSC|ADDMAC|ADDMSC)"
    plain, mx6, mx9 = (f"{product}_f_v[a-z]+_{factors}.*" for factors in ("bf_", "bfp13", "bfp16"))
    return [
        *_accumulating(f"{product}_v.*", 4, 6, "products:4"),
        *_accumulating_floats(plain, 4, 7, "fp8_format:1 products:5 float_sum:5"),
        *_accumulating_floats(mx6, 3, 6, "products:4 float_sum:4"),
        *_accumulating_floats(mx9, 4, 7, "products:4 float_sum:4"),
        *_accumulating("V(ADD|SUB|NEG|CLR|MOV_D)_v.*", 4, 6),
        *_accumulating_floats("V(ADD|SUB|NEG|CLR)_f_.*", 4, 7, "float_sum:5"),
        *_accumulating_floats("V(ADD|SUB|NEG)_mx6_.*", 3, 6, "float_sum:4"),
        # It reads its factors in two halves, and takes the slot for both cycles.
        also(mx9, reads="a_hi:2 b_hi:2", holds="factors:2"),
        also(f"{product}_.*_Q[XY]", "srSparse_of:2"),
        also(f"{product}_.*_R", holds="r_read_s:1"),
        also("VMOV_D_.*", reads="src:4@acc"),
    ]


def _accumulating(names: str, read: int, write: int, stages: str = "") -> list[Row]:
    """`read` and `write` are the accumulators' cycles. A second input takes the move slot's port or the cascade."""
    holds, early = f"factors:1 acc_read_v:{read} acc_write_v:{write} {stages}", read - 1
    return [
        timed(names, f"dst:{write}@acc", f"acc:{read}@acc", holds=holds),
        also(names, reads=f"acc2:{read}@acc", holds=f"acc_read_m:{read}", when="acc2:eDM|eCML"),
        also(names, f"next_part:{early}", f"part:{early} crSCDEn:{early}", holds=f"cascade_in:{early}", when="part:eR"),
    ]


def _accumulating_floats(names: str, read: int, write: int, stages: str) -> list[Row]:
    return [*_accumulating(names, read, write, stages), also(names, f"srFPFlags:{write + 1}", f"crFPMask:{write + 1}")]
