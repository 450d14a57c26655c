"""When AIE2PS's instructions read, write and hold what. Documented in Peano's itineraries unless marked."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.describe.timing import Row, Timings, also, timed

STEP = "(_[23]D)?"
ADDRESS_FILES = ("P", "M", "DN", "DJ", "DC")
GPR = "eR|eL"
ADDRESS = "eP|mDm|mSPm"
VECTOR_FILE = "VEC256|VEC512|VEC1024|mEs|mGs|mFs|mEEs|mGGs|mEGs|mFFs|mEG2s|mFEGs|mFEG2s"


def build(target: Target) -> Timings:
    rows = [*_scalar(), *_system(), *_loads(), *_stores(), *_vector(), *_conversions(), *_accumulator()]
    return Timings(target, rows, delay_slots=5, loop_registers="ls le lc", loop_setup_bytes=112)


def _address_writes(names: str, cycle: int, files: tuple[str, ...] = ADDRESS_FILES) -> Iterator[Row]:
    return (also(names, holds=f"{file.lower()}_write:{cycle}", when=f"dst:e{file}") for file in files)


def _scalar() -> Iterator[Row]:
    yield timed("NOP(A|B|S|X|M|XM|V)?|EVENT_.*|PADD([ABS]|XM)_(pstm_.*|[23]D)")
    yield timed("ABS|ADC|SBC|ADD_(add_r_ri|alu_r_rr)|SUB|AND|OR|XOR|[AL]SHL|CL[BZ]|POPCOUNT|DIVS|EXTEND_.*|MOV_OR")
    yield timed("(EQ|NE)Z?|(GE|LT|MIN|MAX)U?|SEL_(EQ|NE)Z|MOVX_.*|MOV_.*_sc_(cg|r)|ADD_NC_add_lc_ri|.*_l[se]_(rel|abs)")
    yield timed("MUL|MAC|MSC", "dst:2", "acc:2", holds="r_write_a:2")
    yield timed("MOV_.*_(flt2fx|fx2flt)", "dst:2", holds="r_write_a:2")
    yield also("MOV_.*_flt2fx", holds="to_fixed:1")
    yield timed(
        "(INV|SQRT|INVSQRT)_.*",
        "dst:4 srFPNlf:4 srFPCnvFl2Fx:4",
        "dst_shift:4 crFPNlfMask:4 crFPCnvFl2FxMask:4",
        holds="r_write_a:4",
    )
    yield also(".*_mOptConvDel_.*", holds="to_fixed:4")

    by_m = "ADDM_NC_mv_add_r[ir]|MOVXM_lng_cg|MOV_alu_mv_mv_mv_(cg_or|scl|r_sc|cntr2l)"
    yield timed(f"MOV[AS]|{by_m}")
    yield also("MOVA", holds="r_write_a:1", when="dst:eR")
    yield also(by_m, holds="r_write_m:1", when=f"dst:{GPR}")
    yield from _address_writes(f"MOVA|{by_m}", 1)
    yield from _address_writes("MOVS", 1, ("M", "DN", "DJ"))
    yield also("MOVS", holds="r_read_s:1", when="src:eR")
    yield also("ADDM_NC_mv_add_rr", holds="r_read_s:1")
    for delay in range(1, 7):
        yield timed(f"MOV_d{delay}", f"dst:{delay + 1}", holds=f"r_write_m:{delay + 1}")
    yield also(r"MOV_.*_scl|MOV_d\d|MOV_PH_.*", holds="core_id:1")
    yield also(r"MOV_.*_scl|MOV_d\d", holds="address_read:1", when=f"src:{ADDRESS}")

    yield timed("J(N?Z|NZD|L?_lng|L?_alumv_or)|RET", "lr:4")
    yield also("JNZD|JL?_alumv_or", holds="address_read:1")
    yield also("JN?Z|JNZD|JL?_alumv_or|RET|ADDM_NC_mv_add_r[ir]|MOV_.*_scl", holds="trace:1")


def _system() -> Iterator[Row]:
    stall = "Peano's own cautious figures for when the core stalls and resumes"
    yield timed("(ACQ|REL)_.*", memory=(2, 8), holds="lock:1-4", inferred=stall)
    yield timed("DONE", memory=(2, 8), holds="done:4-6", inferred=stall)
    yield timed("MOV(_nb)?_lda", "dst:7 srSS0:8", holds="r_write_a:7")
    yield timed("MOV_C?PH_.*", "srMS0:3", holds="r_read_s:1")
    yield timed("MOV(_nb)?_(st_.*|tlast)", "srMS0:3", holds="r_read_s:1", when="src:eR")
    yield timed("MOV(_nb)?_(st_.*|tlast)", "srMS0:3", holds="address_read:1")
    yield timed("VMOV_st_mv_mcd_(bm|x)", holds="cascade_out:1")
    yield also("VMOV_st_mv_mcd_x", holds="x_read_s:1")
    yield timed("VMOV_.*_scd_x", "dst:2", holds="cascade_in:1 x_write_a:2")
    yield timed("VMOV_(.*_scd_.*|[23])", "dst:2", holds="cascade_in:1 acc_write_m:2")
    yield timed("VCONV_fp32_.*_alu", "dst:2", holds="cascade_in:1 acc_write_a:2")


def _access(names: str, writes: str = "", reads: str = "", *, cycle: int = 5, holds: str = "") -> Row:
    return timed(names, writes, reads, memory=(cycle,), holds=holds, avoids=f"part_word:{cycle - 4}")


def _loads() -> Iterator[Row]:
    fifo = "dst:8 next_fifo:7 lfe:7 srFifo_uf:3", "fifo:7 lfe:7 mask:7"
    yield _access("VLD[AB]_(FILL|POP).*", *fifo)
    yield also("VLDA_(FILL|POP).*", holds="fifo_read:7 fifo_write:7")
    yield also("VLDA_POP.*", holds="x_write_a:8")
    yield also("VLDB_POP.*", holds="x_write_b:8")
    ups = "dst:9 srUPS_of:9", "shift:7 crSat:7 upsSign0:7 upsSign1:7 crUPSMode:8"
    yield _access(f"VLDA{STEP}_UPS_.*", *ups, holds="acc_write_m:9")
    yield timed("LDA_TM_.*", "dst:7", memory=(4,), holds="tile_address:2 r_write_a:7")
    yield _access("V?LDA_.*_(bm|CONV)(_.*)?|VLDA_CONV_.*", "dst:7", holds="acc_write_a:7")
    yield _access("V?LDA_.*", "dst:7")
    yield also("LDA_(?!TM).*", holds="r_write_a:7", when=f"dst:{GPR}")
    yield also("V?LDA_(?!POP).*", holds="x_write_a:7", when=f"dst:{VECTOR_FILE}")
    yield from _address_writes("LDA_.*", 7)
    unpack = "crUnpackSize:7 unpackSign0:7 unpackSign1:7"
    yield _access("VLDB_.*", "dst:7", unpack, holds="x_write_b:7")
    yield also("VLDB_4x.*", holds="x_read_s:1")
    yield also("V?LDA_.*|VLDB_4x.*", holds="load_address:2")
    yield timed("VUNPACK_.*", "dst:7", f"src:7 {unpack}", holds="x_read_s:7 x_write_b:7")


def _store(names: str, cycle: int, writes: str = "", reads: str = "") -> Row:
    return _access(names, writes, reads, cycle=cycle, holds=f"store_address:{cycle - 3}")


def _stores() -> Iterator[Row]:
    yield timed(
        f"ST{STEP}_s(8|16).*",
        "pe2_ads:6",
        "src:7 pe2_ads:6",
        memory=(5, 11),
        holds="part_word:1-7 load_address:2 r_read_s:7 store_address:8",
    )
    yield timed("ST_TM_.*", memory=(4,), holds="r_read_s:1 store_address:2 tile_address:2")
    yield _store(f"VST{STEP}_SRS_.*", 7, "srSRS_of:4")
    yield _store(f"VST{STEP}_CONV_.*", 6, "srF2FFlags:3", "crF2FMask:2 crFPConvSat:2 crRnd:2")
    yield _store(
        "VST_(PUSH_.*_CONV|FLUSH_d)_.*", 8, "next_fifo:4 srFifo_of:2 srF2BFlags:3", "fifo:4 crF2BMask:3 crRnd:2"
    )
    yield _store("VST_(PUSH|FLUSH)_.*", 6, "next_fifo:2 srFifo_of:2", "fifo:2")
    yield _store("V?ST_.*", 5)
    yield also("V?ST_.*", holds="x_read_s:1", when=f"src:{VECTOR_FILE}|mEXs|mFEWs|mFEXs")
    yield also(f"ST{STEP}_dm.*", holds="r_read_s:1", when=f"src:{GPR}")
    yield also("ST_.*", holds="address_read:1", when=f"src:{ADDRESS}")


def _vector() -> Iterator[Row]:
    inputs = "a:1@move b:1@move src:1@move"
    lanes = r"V((ADD|SUB|ADDSUB|SEL)_\d+|BAND|BOR)"
    compare = "V(EQZ|GE|LT)_.*"
    flagged = "V(ABS_GTZ|NEG_GTZ|BNEG_LTZ|MAX_LT|MAXDIFF_LT|MIN_GE|SUB_GE|SUB_LT).*"
    yield timed(lanes, "dst:2@move", f"{inputs} mask:1@move", holds="fp8_conf:1")
    yield timed(compare, "mask:2@move", inputs, holds="fp8_conf:1 r_write_m:2")
    yield also(f"{lanes}|{compare}", "mask:2@pair", "mask:1@pair", when="mask:eL")
    yield timed(flagged, "dst:2@move mask:2", inputs, holds="fp8_conf:1 r_write_m:2")
    yield timed("VEXTRACT_.*", "dst:2", holds="r_write_m:2")
    yield timed("VEXTBCST.*", "dst:2@move")
    moves = "V(BCST|INSERT|PUSH|SHIFT|SHUFFLE|EXP2|TANH).*|VMOV_alu_mv_mv_.*|MOV_alu_mv_mv_mv_[eg]_.*"
    yield timed(moves, "dst:2@move", inputs)
    yield also(moves, "dst:2", holds="r_write_m:2", when=f"dst:{GPR}")
    yield also(moves, "dst:2", holds="acc_write_m:2", when="dst:ACC512|ACC1024")
    yield also(moves, "dst:2", when="dst:FIFO512")
    yield also(moves, reads="src:1", when=f"src:{GPR}|FIFO512")
    yield also(moves, reads="src:1", holds="acc_read_m:1", when="src:ACC512|ACC1024")
    yield also(moves, holds="fifo_write:2", when="dst:eLdFifoLReg|eLdFifoHReg")
    yield also(moves, holds="fifo_read:1", when="src:eLdFifoLReg|eLdFifoHReg")


def _conversions() -> Iterator[Row]:
    rounding = "crF2FMask:2 crFPConvSat:2 crRnd:2"
    yield timed("VCONV_fp32_.*", "dst:2", "src:1@move", holds="acc_write_a:2")
    yield timed("VCONV_.*_mcd_.*", "srF2FFlags:3", f"{rounding} crMCDEn:2", holds="cascade_out:2")
    yield timed("VCONV_mx.*", "dst:4 srF2BFlags:3", "crF2BMask:3 crRnd:2", holds="x_write_a:4")
    yield timed("VCONV_.*", "dst:3 srF2FFlags:3 srF2IFlags:4", f"{rounding} crF2IMask:3", holds="x_write_a:3")
    yield timed("VFLOOR_.*", "dst:2 srF2IFlags:3", "crF2IMask:2", holds="x_read_s:1 x_write_a:2")
    yield timed("VPACK_.*", "dst:2", holds="x_read_s:1 x_write_a:2")
    yield timed("VSRS_.*", "dst:4 srSRS_of:4", holds="x_write_a:4")
    yield timed("VUPS_.*", "dst:3 srUPS_of:3", "crUPSMode:2", holds="acc_write_m:3")


def _accumulator() -> Iterator[Row]:
    product = "V(MUL|NEGMUL|MAC|MSC|ADDMAC|ADDMSC)"
    for names, read, write, units in (
        (f"{product}_f_v[a-z]+_bfp16", 4, 7, "vector_control:2 multiplier:4 float_adder:4"),
        (f"{product}_f_v[a-z]+_bfp13", 3, 6, "multiplier:4 float_adder:4"),
        (f"{product}_f_v[a-z]+_bf_", 4, 7, "fp8_conf:1 multiplier:5 float_adder:5"),
        (f"{product}_v", 4, 6, "multiplier:4"),
        ("V(ADD|SUB|NEG)_mx6_", 3, 6, "float_adder:4"),
        ("V(ADD|SUB|NEG|CLR)_f_", 4, 7, "float_adder:5"),
        ("V(ADD|SUB|NEG|CLR|MOV_D)_v", 4, 6, ""),
    ):
        yield timed(
            f"{names}.*",
            f"dst:{write}@acc srFPFlags:{write + 1} srSparse_of:2 next_part:{read - 1}",
            f"acc:{read}@acc acc2:{read}@acc src:{read}@acc a_hi:2 b_hi:2 crFPMask:{write + 1}"
            f" part:{read - 1} crSCDEn:{read - 1}",
            holds=f"vector_control:1 acc_read_v:{read} acc_write_v:{write} {units}",
        )
    for names, read in ((".*bfp13", 3), ("(?!.*bfp13)", 4)):
        yield also(f"(?={names})V(ADD|SUB).*", holds=f"acc_read_m:{read}", when="acc2:ACC1024|ACC2048")
        yield also(f"(?={names})V(ADD|SUB).*_scd_.*", holds=f"cascade_in:{read - 1}")
    yield also("V.*_[XY]_R", holds="r_read_s:1")
