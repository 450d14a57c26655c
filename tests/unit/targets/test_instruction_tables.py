"""What must hold for every machine instruction, whatever family's comprehension produced it."""

import re

import pytest

from gisel.generic import opcodes as generic
from gisel.mir.opcode import BRANCH, LOADS, RETURNS, SIDE_EFFECTS, STORES, TERMINATOR
from gisel.registry import find_target


@pytest.fixture(scope="module", params=["aie2p", "aie2ps"])
def instructions(request):
    target = find_target(request.param)
    common = {opcode.name for opcode in generic.declarations(target)}
    return [opcode for opcode in target.opcodes if opcode.name not in common and not opcode.name.startswith("G_")]


def slots(opcode):
    return {slot.name: slot for slot in opcode.results + opcode.inputs}


def names(items):
    return [item.name for item in items]


def matching(instructions, pattern):
    found = [opcode for opcode in instructions if re.search(pattern, opcode.name)]
    assert found
    return found


def test_operands_have_distinct_names_and_registers_have_classes(instructions):
    for opcode in instructions:
        assert len(slots(opcode)) == len(opcode.results) + len(opcode.inputs), opcode
    classless = {
        (opcode.name, slot.name)
        for opcode in instructions
        for slot in (*opcode.results, *(each for each in opcode.inputs if each.kind == "reg"))
        if not slot.regclass
    }
    # These pseudos exist to spill a register of any class.
    assert classless == {("LDA_ANY_SPILL", "dst"), ("ST_ANY_SPILL", "src")}


def test_tied_operands_have_one_class(instructions):
    ties = [(opcode, slot) for opcode in instructions for slot in opcode.inputs if slot.tied_to >= 0]
    assert ties
    for opcode, slot in ties:
        assert opcode.results[slot.tied_to].regclass is slot.regclass, opcode


def test_a_post_increment_updates_its_own_pointer(instructions):
    for opcode in matching(instructions, "_pstm_nrm"):
        tied_to = slots(opcode)["ptr"].tied_to
        assert tied_to >= 0 and opcode.results[tied_to].name == "next_ptr", opcode


@pytest.mark.parametrize(("dims", "counts"), [("2D", ["next_count1"]), ("3D", ["next_count1", "next_count2"])])
def test_a_step_gives_a_count_for_each_inner_dimension(instructions, dims, counts):
    for opcode in matching(instructions, f"_{dims}(_|$)"):
        assert [name for name in names(opcode.results) if name.startswith("next_count")] == counts, opcode


def test_an_instruction_reads_the_sign_register_in_its_name(instructions):
    for opcode in matching(instructions, "Sign[01]$"):
        assert opcode.name.rpartition("_")[2].lower() in names(opcode.implicit_uses), opcode


def test_nothing_with_an_effect_looks_dead(instructions):
    for pattern, trait in (("^V?LD", LOADS), ("^V?ST_", STORES), ("^(ACQ|REL|EVENT)|_scd|_mcd|tlast", SIDE_EFFECTS)):
        assert [opcode for opcode in matching(instructions, pattern) if not opcode.has(trait)] == []


def test_branches_and_returns_end_their_block(instructions):
    leaving = [opcode for opcode in instructions if opcode.has(BRANCH | RETURNS)]
    assert leaving and all(opcode.has(TERMINATOR) for opcode in leaving)


@pytest.mark.parametrize(
    ("name", "low", "high", "step"),
    [
        ("LDA_u8_idx_imm", -8, 7, 1),
        ("ST_s16_pstm_nrm_imm", -16, 14, 2),
        ("VLD_128_idx_imm_pseudo", -128, 112, 16),
        ("VLDB_UNPACK_dmw_ldb_unpack_idx_imm_unpackSign0", -256, 224, 32),
        # One 1024-bit source, but twice the bytes stored when its lanes shrink by 2 and not by 4.
        ("VST_SRS_4x_dm_sts_srs_cm_idx_imm_srsSign1", -256, 224, 32),
        ("VST_SRS_2x_dm_sts_srs_cm_idx_imm_srsSign1", -512, 448, 64),
    ],
)
def test_an_aie2p_offset_counts_in_units_of_the_access(name, low, high, step):
    offsets = slots(find_target("aie2p").opcodes[name])["offset"].range
    assert (offsets.low, offsets.high, offsets.step) == (low, high, step)


def test_an_aie2p_sparse_multiply_from_the_cascade_has_every_side_operand():
    opcode = find_target("aie2p").opcodes["VADDMSC_f_vaddmac_bfp_vmac_cm2_add_scd_incr_vmul_bfp_core_EY_QEX"]
    assert names(opcode.results) == ["dst", "next_part"]
    assert [(slot.name, slot.tied_to) for slot in opcode.inputs[:3]] == [("acc", 0), ("part", 1), ("a", -1)]
    assert names(opcode.implicit_defs) == ["srfpflags", "srsparse_of"]
    assert names(opcode.implicit_uses) == ["crfpmask", "crscden"]
