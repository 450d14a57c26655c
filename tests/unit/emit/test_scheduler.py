"""Distances, slots and alignment in scheduled code, and the order of blocks."""

import random

import pytest
from mir_text import function

import gisel
from gisel.describe.syntax import syntax_of
from gisel.mir.bundles import bundles_of

RETURN = "PseudoRET implicit $lr, implicit $r0"
HEADER = "tracksRegLiveness: true\n"


def compiled(body, *passes, **keywords):
    program = gisel.parse(function(body, header=HEADER), "aie2p")
    return program.run(*(passes or ["postmisched"]), **keywords)


def cycles(program):
    """The opcodes of each cycle."""
    [only] = program._functions
    return [[instr.opcode.name for instr in bundle] for block in only.blocks for bundle in bundles_of(block)]


def cycle_of(program, name):
    return next(cycle for cycle, names in enumerate(cycles(program)) if name in names)


def sizes(program):
    syntax = syntax_of(program._target)
    by_slots = {each.slots: each.size for each in syntax.formats}
    return [by_slots[tuple(syntax.spellings[name].slot for name in names)] for names in cycles(program)]


LOAD_AND_USE = f"""
    $r1 = LDA_dms_lda_idx_imm $p0, 0
    $r0 = XOR $r1, $r2
    {RETURN}
"""


def test_a_use_waits_for_its_load_in_the_last_delay_slot():
    program = compiled(LOAD_AND_USE)
    assert [cycle_of(program, name) for name in ("LDA_dms_lda_idx_imm", "RET", "XOR")] == [0, 2, 7]
    assert len(cycles(program)) == 8


def test_without_optimization_order_stays_and_delay_slots_are_empty():
    program = compiled(LOAD_AND_USE, opt_level=0)
    assert cycles(program)[7:] == [["XOR"], ["RET"], *[["NOP"]] * 5]


def test_a_load_goes_before_the_last_read_of_the_register_that_it_overwrites():
    program = compiled(f"$r2 = XOR $r0, $r1\n$r0 = LDA_dms_lda_idx_imm $p0, 0\n{RETURN}, implicit $r2")
    assert cycle_of(program, "LDA_dms_lda_idx_imm") < cycle_of(program, "XOR")


def test_a_result_lands_before_its_block_ends():
    program = compiled(f"bb.0:\n$r0 = LDA_dms_lda_idx_imm $p0, 0\nbb.1:\nliveins: $r0\n{RETURN}")
    assert cycle_of(program, "RET") == 7


CONSTANTS = "".join(f"$r{number} = MOV_RLC_imm11_pseudo {number}\n" for number in range(3))


def test_multi_slot_pseudos_share_a_bundle():
    assert [sorted(names) for names in cycles(compiled(CONSTANTS))] == [["MOVA", "MOVX_alu_cg", "MOV_alu_mv_mv_mv_cg"]]


def test_a_pseudo_gives_its_slot_up_to_an_instruction_that_has_no_other():
    [bundle] = cycles(compiled("$p0 = PADDA_pstm_nrm $p0, $m0\n$r0 = MOV_RLC_imm11_pseudo 1"))
    assert sorted(bundle) == ["MOVX_alu_cg", "PADDA_pstm_nrm"]


@pytest.mark.parametrize("limit", [1, 2])
def test_the_issue_limit_holds(limit):
    assert max(map(len, cycles(compiled(CONSTANTS, options={"issue-limit": limit})))) == limit


def test_nothing_crosses_a_barrier():
    assert len(cycles(compiled("$r0 = MOV_RLC_imm11_pseudo 1\nSCHED_BARRIER\n$r1 = MOV_RLC_imm11_pseudo 1"))) == 2


def test_a_lock_keeps_away_from_accesses_in_its_own_block_and_the_one_before():
    program = compiled(
        "bb.0:\nST_dms_sts_idx_imm $r0, $p0, 0\nbb.1:\nREL_mLockId_imm 0, $r1\n$r0 = LDA_s8_idx_imm $p0, 0"
    )
    assert [cycle_of(program, name) for name in ("REL_mLockId_imm", "LDA_s8_idx_imm")] == [4, 8]


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        ("$r0 = COPY $r1", {}, "cannot schedule COPY"),
        (RETURN, {"issue-limit": 0}, "must be at least 1"),
    ],
)
def test_refusals(body, options, message):
    with pytest.raises(gisel.Error, match=message):
        compiled(body, options=options)


@pytest.mark.parametrize("length", [1, 3, 12])
def test_a_hardware_loop_ends_far_from_its_setup_and_in_an_aligned_bundle(length):
    body = "$r0 = XOR $r0, $r1\n" * length
    program = compiled(
        f"""bb.0:
        $lc = ADD_NC_mv_add_ri $r2, 0
        bb.1:
        successors: %bb.1, %bb.2
        {body}PseudoLoopEnd <mcsymbol .L_LEnd0>, %bb.1, implicit $ls, implicit $le
        bb.2:
        {RETURN}""",
        "postmisched",
        "machine-alignment",
    )
    end, setup = cycle_of(program, "RET") - 1, cycle_of(program, "ADD_NC_mv_add_ri")
    assert end - setup == max(7, length)
    assert sum(sizes(program)[setup:end]) >= 112
    assert [sum(sizes(program)[:start]) % 16 for start in (end - length + 1, end, end + 1)] == [0, 0, 0]


def test_a_return_address_and_the_end_are_aligned():
    call = "PseudoJL @g, csr_aie2p, implicit-def $lr\n$r0 = MOVA 1"
    program = compiled(f"{call}\n{RETURN}", "postmisched", "machine-alignment")
    assert [sum(sizes(program)[:6]), sum(sizes(program)[6:])] == [16, 16]


_STEPS = """$r{0} = ADD_alu_r_rr $r{1}, $r{2}, implicit-def $srcarry
$r{0} = ADC $r{1}, $r{2}, implicit-def $srcarry, implicit $srcarry
$r{0} = MAC $r{0}, $r{1}, $r{2}
$r{0} = MOV_OR_pseudo $r{1}
$r{0} = MOV_RLC_imm11_pseudo {1}
$r{0} = LDA_dms_lda_idx_imm $p0, {3}
ST_dms_sts_idx_imm $r{0}, $p0, {3}
ST_s8_idx_imm $r{0}, $p0, {1}, implicit-def $pe2_ads, implicit $pe2_ads
$x{0} = VLD_x_idx_imm_pseudo $p0, 0
VST_dmx_sts_x_idx_imm $x{0}, $p0, 0
$x{0} = VADD_32 $x{1}, $x{2}
$x{0} = VBCST_32 $r{1}
$r{0} = VEXTRACT_32_vec_extract_imm_vaddSign0 $x{1}, {2}, implicit $vaddsign0
$bmll{0} = VMOV_alu_mv_mv_x $x{1}
$x{0} = VMOV_alu_mv_mv_x $bmll{1}
$dm{0} = VADD_vmac_cm2_add_reg $dm{1}, $dm{2}, $r9
ACQ_mLockId_imm {0}, $r{1}""".splitlines()


@pytest.mark.parametrize("seed", range(12))
def test_crowded_registers_keep_their_values(seed):
    chance = random.Random(seed)
    steps = [chance.choice(_STEPS).format(*chance.choices(range(3), k=3), chance.choice([0, 4])) for _ in range(40)]
    seen = ", ".join(f"implicit ${file}{number}" for file in ("r", "x", "dm") for number in range(3))
    body = "\n".join(["$r9 = MOVA 0", *steps, f"PseudoRET implicit $lr, {seen}"])
    [verdict] = gisel.parse(function(body), "aie2p").check("postmisched", "machine-alignment", samples=16)
    assert verdict.verdict == "equal", verdict


def placed(body):
    """Each block's instructions, without their operands but for blocks."""
    [only] = compiled(body, "block-placement")._functions
    return [
        [
            " ".join([each.opcode.name, *(repr(to) for to in each.operands if to in only.blocks)])
            for each in block.instructions()
        ]
        for block in only.blocks
    ]


def test_a_loop_comes_before_its_exit_and_needs_one_branch():
    assert placed(f"""
        bb.0:
        PseudoJ_jump_imm %bb.2
        bb.1:
        {RETURN}
        bb.2:
        $r0 = CLZ $r0
        PseudoJZ $r0, %bb.1
        PseudoJ_jump_imm %bb.2
    """) == [[], ["CLZ", "PseudoJNZ %bb.1"], ["PseudoRET"]]


def test_empty_and_unreachable_blocks_go():
    assert placed(f"""
        bb.0:
        PseudoJZ $r0, %bb.3
        bb.1:
        PseudoJ_jump_imm %bb.3
        bb.2:
        $r0 = CLZ $r0
        bb.3:
        {RETURN}
    """) == [[], ["PseudoRET"]]


def test_an_endless_empty_loop_stays():
    assert placed("bb.0:\nbb.1:\nbb.2:\nPseudoJ_jump_imm %bb.1")[-1][-1].startswith("PseudoJ_jump_imm")


def test_flags_that_nothing_reads_do_not_order_their_writers():
    program = compiled(f"""
        $r1 = LDA_dms_lda_idx_imm $p0, 0
        $r0 = ADD_add_r_ri $r1, 1, implicit-def dead $srcarry
        $r2 = SUB $r2, $r3, implicit-def dead $srcarry
        $r2 = MUL $r2, $r2
        {RETURN}
    """)
    assert cycle_of(program, "SUB") < cycle_of(program, "ADD_add_r_ri")


def test_a_short_argument_is_padded_where_it_arrives():
    source = """define <16 x i32> @f(<4 x i32> %short) {
      %long = shufflevector <4 x i32> %short, <4 x i32> poison, <16 x i32> <i32 0, i32 1, i32 2, i32 3, POISON>
      ret <16 x i32> %long
    }""".replace("POISON", ", ".join(["i32 poison"] * 12))
    assert "q0" not in gisel.parse(source, "aie2p").run().to_assembly()


def test_a_flag_is_cleared_before_all_that_may_set_it():
    program = compiled(f"""
        $r3 = LDA_dms_lda_idx_imm $p0, 0
        $srcarry = MOV_alu_mv_mv_mv_scl $r3
        $r1 = ADD_alu_r_rr $r1, $r2, implicit-def $srcarry
        $r4 = MAC $r4, $r1, $r1
        $r4 = MAC $r4, $r4, $r4
        $r0 = SUB $r4, $r2, implicit-def $srcarry
        {RETURN}
    """)
    assert cycle_of(program, "MOV_alu_mv_mv_mv_scl") < cycle_of(program, "ADD_alu_r_rr")


_WITH_BARRIERS = """
    bb.0:
    successors: %bb.1, %bb.2
    $r0 = LDA_dms_lda_idx_imm $p0, 0
    $r2 = IMPLICIT_DEF
    JNZ $r1, %bb.2
    DelayedSchedBarrier
    bb.1:
    $r0 = CLZ $r0
    $r0 = KILL $r0
    bb.2:
    RET implicit $lr
    DelayedSchedBarrier implicit $r0
"""


@pytest.mark.parametrize("passes", [["postmisched"], ["postrapseudos", "block-placement", "postmisched"]])
def test_real_jumps_may_have_peanos_barrier_after_them(passes):
    [verdict] = gisel.parse(function(_WITH_BARRIERS), "aie2p").check(*passes, samples=16)
    assert verdict.verdict == "equal", verdict


def test_a_return_takes_over_the_operands_of_its_barrier():
    assert "RET implicit $lr, implicit $r0" in compiled(_WITH_BARRIERS, "postrapseudos").to_mir()


def test_a_loop_that_is_tested_at_its_top_takes_one_jump_a_round():
    assert placed(f"""
        bb.0:
        $r0 = MOVA 3
        bb.1:
        PseudoJZ $r0, %bb.3
        bb.2:
        $r0 = CLZ $r0
        PseudoJ_jump_imm %bb.1
        bb.3:
        {RETURN}
    """) == [["MOVA", "PseudoJ_jump_imm %bb.2"], ["CLZ"], ["PseudoJNZ %bb.1"], ["PseudoRET"]]


def test_a_cascade_read_keeps_its_place_among_effects_though_its_enable_comes_late():
    body = f"""
        $crscden = MOV_alu_mv_mv_mv_scl $r1
        $x0 = VMOV_lda_mv_scd_x implicit $crscden
        EVENT_event0
        {RETURN}, implicit $x0
    """
    [verdict] = gisel.parse(function(body), "aie2p").check("postmisched", samples=16)
    assert verdict.verdict == "equal", verdict
