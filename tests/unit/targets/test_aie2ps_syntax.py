"""Where AIE2PS's syntax differs from AIE2P's. `test_syntax` has the invariants of both cores."""

import pytest

from gisel import Error, parse
from gisel.assembly.matching import matcher_of
from gisel.assembly.words import BadText
from gisel.describe.syntax import syntax_of
from gisel.registry import find_target

AIE2PS = find_target("aie2ps")


def read(line):
    [matched] = matcher_of(AIE2PS).readings(line, 0, len(line))
    return matched


@pytest.mark.parametrize(
    ("line", "opcode", "slot"),
    [
        ("minu r9, r20, r7", "MINU", "alu"),
        ("add.nc lc, r4, #-3", "ADD_NC_add_lc_ri", "alu"),
        ("addm.nc p1, r4, r5", "ADDM_NC_mv_add_rr", "mv"),
        ("movxm le, #last", "MOVXM_lng_cg_le_abs", "lng"),
        ("add.nc ls, pc, #48", "ADD_NC_alu_cg_or_alu_cg_ls_rel", "alu"),
        ("addm.nc le, pc, #48", "ADDM_NC_mv_cg_or_mv_cg_le_rel", "mv"),
        ("addxm.nc ls, pc, #48", "ADDXM_NC_lng_cg_ls_rel", "lng"),
        ("paddxm [sp], #-128", "PADDXM_pstm_sp_imm", "lda"),
        ("lda r3:r2, [sp, #-8]", "LDA_dml_lda_scalar_L_spill", "lda"),
        ("vmov cmh5, scd, r31++", "VMOV_alu_mv_alu_mv_scd_cmh_dyn", "alu"),
        ("vconv.fp32.fp16 cml1, scd", "VCONV_fp32_fp16_alu", "alu"),
        ("vconv.fp32.fp16 cml1, x3", "VCONV_fp32_fp16_mv", "mv"),
        ("vconv.bf16.fp32 mcd, cmh2", "VCONV_bf16_fp32_mv_mcd_bf16_cm", "st"),
        ("vabs_gtz8 x1, r17:r16, x2, vaddsign1", "VABS_GTZ8_vaddSign1", "mv"),
        ("vldb.pop.s.3d ex4, [p1, lf1, r25, d2]", "VLDB_POP_s_3D", "ldb"),
        ("vlda.pop fex4, [p0, lf0, r24, m6]", "VLDA_POP_dmx_lda_fifo_fex_bfp13_fifo_1d_pop", "lda"),
        ("vst.flush.d [p2, sf, r26]", "VST_FLUSH_d_normal_flush", "st"),
        ("vsub.mx6 dm7, dm6, scd[r31], r9", "VSUB_mx6_vacc_fp_bfp13_scd_add_scd_noincr", "vec"),
    ],
)
def test_a_line_spells_one_instruction(line, opcode, slot):
    assert (read(line).opcode.name, read(line).slot) == (opcode, slot)


def test_only_a_narrow_integer_product_lacks_the_space_before_its_conf():
    spellings = syntax_of(AIE2PS).spellings
    tight = {name for name, spelling in spellings.items() if ",{conf}" in spelling.text}
    assert tight == {name for name in spellings if "_cm_half_core_" in name and "_scd_" not in name}
    assert len(tight) == 18


def test_an_mx9_factor_is_written_as_the_register_that_has_both_halves():
    operands = read("vmul.f dm0, ex7, ey1, ey2, r8").operands
    assert [reg.name for reg in operands] == ["dm0", "ewl7", "ey1", "ey2", "ewh7", "r8"]
    with pytest.raises(BadText, match="expected a register"):
        read("vmul.f dm0, ewl7, ey1, ey2, r8")


def test_an_mx9_factor_prints_as_that_register():
    def printed(high):
        opcode = AIE2PS.opcodes["VMUL_f_vmul_bfp16"]
        implicit = [f"implicit-def ${reg.name}" for reg in opcode.implicit_defs]
        implicit += [f"implicit ${reg.name}" for reg in opcode.implicit_uses]
        product = f"$dm0 = {opcode.name} $ewl7, $ey1, $ey2, ${high}, $r8, {', '.join(implicit)}"
        text = f"name: f\nbody: |\n  bb.0:\n    {product}\n    PseudoRET implicit $lr, implicit $dm0\n"
        return parse(text, "aie2ps").run("postmisched", "machine-alignment").to_assembly()

    assert "vmul.f\tdm0, ex7, ey1, ey2, r8" in printed("ewh7")
    with pytest.raises(Error, match="of one register"):
        printed("ewh6")


@pytest.mark.parametrize(
    ("pseudo", "slots"),
    [
        ("MOV_RLC_imm11_pseudo", "lda alu mv lng"),
        ("VLD_3D_x_pseudo", "ldb lda"),
        ("VLD_POP_640_2D_pseudo", "ldb lda"),
        ("VLD_POP_640_normal_pop_pseudo", "lda ldb"),
    ],
)
def test_priorities(pseudo, slots):
    syntax = syntax_of(AIE2PS)
    assert [syntax.spellings[real].slot for real in syntax.alternatives[pseudo]] == slots.split()
