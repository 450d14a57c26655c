"""Where AIE2PS's instructions differ from AIE2P's. `test_instruction_tables` has the invariants of both cores."""

import pytest

from gisel.mir.opcode import SIDE_EFFECTS
from gisel.registry import find_target


@pytest.fixture(scope="module")
def opcodes():
    return find_target("aie2ps").opcodes


def names(items):
    return " ".join(item.name for item in items)


def slot(opcode, name):
    return next(slot for slot in opcode.results + opcode.inputs if slot.name == name)


@pytest.mark.parametrize(
    ("name", "operand", "low", "high", "step"),
    [
        ("LDA_dms_lda_scalar_ld_idx_imm", "offset", -32, 28, 4),
        ("ST_dml_sts_scalar_st_pstm_nrm_imm", "offset", -64, 56, 8),
        ("VST_128_dmv_sts_feg_st_idx_imm", "offset", -128, 112, 16),
        # The same source, at one byte a lane and at two.
        ("VST_CONV_fp8_fp32_idx_imm", "offset", -256, 224, 32),
        ("VST_CONV_fp16_fp32_idx_imm", "offset", -512, 448, 64),
        ("LoopStart", "adjustment", -64, 63, 1),
        ("MOV_alu_mv_mv_mv_sc_cg", "src", -128, 127, 1),
    ],
)
def test_immediate_ranges(opcodes, name, operand, low, high, step):
    values = slot(opcodes[name], operand).range
    assert (values.low, values.high, values.step) == (low, high, step)


@pytest.mark.parametrize(
    ("name", "defs", "uses"),
    [
        ("VADD_32", "", "crbf8conf crfp8conf"),
        ("VABS_GTZ8_vaddSign1", "", "crbf8conf crfp8conf vaddsign1"),
        ("VEXTRACT_8_vec_extract_r_vaddSign0", "", "vaddsign0"),
        ("VST_3D_CONV_fp8_fp32", "srf2fflags", "crf2fmask crfp8conf crfpconvsat crrnd"),
        ("VST_PUSH_384_CONV_mx6_fp32", "srf2bflags srfifo_of", "crf2bmask crrnd"),
        ("VMAC_f_vmac_bf_half_vmul_bf_core_Y_QY", "srfpflags srsparse_of", "crbf8conf crfp8conf crfpmask"),
        ("VMAC_f_vmac_bfp16", "srfpflags", "crfpmask"),
    ],
)
def test_implicit_registers_and_their_order(opcodes, name, defs, uses):
    assert (names(opcodes[name].implicit_defs), names(opcodes[name].implicit_uses)) == (defs, uses)


def test_only_a_second_accumulator_in_a_register_ties_the_first(opcodes):
    from_register = opcodes["VADDMAC_vaddmac_half_vmul_cm_half_core_X_R"]
    from_cascade = opcodes["VADDMAC_vaddmac_scd_half_add_scd_incr_half_vmul_cm_half_core_X_R"]
    assert slot(from_register, "acc").tied_to == 0 and not from_register.has(SIDE_EFFECTS)
    assert (slot(from_cascade, "acc").tied_to, slot(from_cascade, "part").tied_to) == (-1, 1)


def test_an_mx9_product_takes_the_high_half_of_its_first_factor_last(opcodes):
    assert names(opcodes["VMUL_f_vmul_bfp16"].inputs) == "a_lo b_lo b_hi a_hi conf"


@pytest.mark.parametrize(
    ("pseudo", "real"),
    [
        ("VLD_POP_640_3D_pseudo", "VLDA_POP_3D_dmx_lda_fifo_ex_bfp16"),
        ("VLD_POP_768_fifo_1d_pop_pseudo", "VLDB_POP_dmx_ldb_fifo_fex_bfp13_fifo_1d_pop"),
        ("VLD_POP_s_2D_pseudo", "VLDB_POP_s_2D"),
        ("VLD_x_pstm_nrm_imm_pseudo", "VLDA_dmx_lda_x_ld_pstm_nrm_imm"),
    ],
)
def test_a_pseudo_has_the_operands_of_what_it_becomes(opcodes, pseudo, real):
    for part in ("results", "inputs", "implicit_defs", "implicit_uses"):
        assert names(getattr(opcodes[pseudo], part)) == names(getattr(opcodes[real], part))


def test_every_stepping_instruction_has_a_split_twin(opcodes):
    stepping = [opcode for opcode in opcodes if opcode.inputs and opcode.inputs[-1].name == "dims"]
    assert stepping
    for whole in stepping:
        twin = opcodes[f"{whole.name}_split"]
        assert len(twin.inputs) == len(whole.inputs) - 1 + (8 if "3D" in whole.name else 4), whole
        assert names(twin.results) == names(whole.results), whole
