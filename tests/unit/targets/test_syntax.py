"""The syntax tables must let every real instruction be printed, and be read back as itself."""

import re
from collections import defaultdict
from itertools import combinations

import pytest

from gisel.describe.syntax import syntax_of
from gisel.describe.tuples import tuples_of
from gisel.registry import find_target

CORES = ["aie2p", "aie2ps"]

FIELD = re.compile(r"\{(\w+)\}")
# These are expanded or dropped before printing.
NEVER_PRINTED = re.compile(
    r".*_SPILL|.*_split|ADJCALLSTACK.*|Loop.*|PseudoFI|PseudoLoopEnd|DelayedSchedBarrier|CYCLE_SEPARATOR|SCHED_BARRIER"
)


@pytest.fixture(params=CORES)
def core(request):
    return find_target(request.param)


def slots_of(opcode):
    return {slot.name: slot for slot in (*opcode.results, *opcode.inputs)}


def fields_of(core, opcode):
    """What a spelling may name. Like an operand, a tuple has a `regclass`."""
    wholes = {each.name: each for each in tuples_of(core).of(opcode) if each.name}
    assert not wholes.keys() & slots_of(opcode).keys()
    return slots_of(opcode) | wholes


def spelled(core):
    return [(spelling, core.opcodes[name]) for name, spelling in syntax_of(core).spellings.items()]


def test_each_instruction_is_spelled_or_stands_for_one_that_is(core):
    syntax, names = syntax_of(core), core.opcodes.names()
    # The target-independent opcodes come first, and CLB opens the machine tables.
    machine = {name for name in names[names.index("CLB") :] if not NEVER_PRINTED.fullmatch(name)}
    assert machine == syntax.spellings.keys() | syntax.alternatives.keys()
    assert not syntax.spellings.keys() & syntax.alternatives.keys()


def test_fields_name_operands_and_only_numbers_have_a_hash(core):
    for spelling, opcode in spelled(core):
        slots = fields_of(core, opcode)
        for before, name in re.findall(r"(.)\{(\w+)\}", spelling.text):
            assert name in slots, spelling
            # The half of an accumulator is a bare number in brackets.
            assert (before == "#") == (slots[name].regclass is None and name != "half"), spelling


def test_an_omitted_operand_follows_from_the_written_ones(core):
    for spelling, opcode in spelled(core):
        slots, known = fields_of(core, opcode), set(FIELD.findall(spelling.text))
        known |= {name for name, slot in slots.items() if slot.regclass and len(slot.regclass.members) == 1}
        groups = [{slot.name, opcode.results[slot.tied_to].name} for slot in opcode.inputs if slot.tied_to >= 0]
        groups += [{*each.parts, each.name} - {""} for each in tuples_of(core).of(opcode)]
        assert known.union(*(group for group in groups if group & known)) == slots.keys(), spelling


def admit_the_same(one, other):
    if one.regclass and other.regclass:
        return bool(set(one.regclass.members) & set(other.regclass.members))
    return not one.regclass and not other.regclass


def test_classes_tell_apart_the_instructions_that_are_spelled_alike(core):
    alike = defaultdict(list)
    for spelling, opcode in spelled(core):
        fields = [fields_of(core, opcode)[name] for name in FIELD.findall(spelling.text)]
        alike[FIELD.sub("{}", spelling.text).replace(", ", ",")].append((opcode.name, fields))
    confused = [
        (first, second)
        for group in alike.values()
        for (first, these), (second, those) in combinations(group, 2)
        if all(map(admit_the_same, these, those))
    ]
    # One encoding under two names. The general one comes first, so a reader takes that.
    assert confused == [("OR", "MOV_OR")]


def test_alternatives_take_their_pseudos_operands_in_different_slots(core):
    syntax = syntax_of(core)
    for name, reals in syntax.alternatives.items():
        pseudo = slots_of(core.opcodes[name])
        assert len({syntax.spellings[real].slot for real in reals}) == len(reals) > 0, name
        for real in reals:
            slots = slots_of(core.opcodes[real])
            assert list(slots) == list(pseudo), real
            assert all(map(admit_the_same, slots.values(), pseudo.values())), real


def test_each_slot_has_a_filler_and_can_be_issued_alone(core):
    syntax = syntax_of(core)
    assert {slot: syntax.spellings[name].slot for slot, name in syntax.fillers.items()} == {
        spelling.slot: spelling.slot for spelling in syntax.spellings.values()
    }
    assert {each.slots[0] for each in syntax.formats if len(each.slots) == 1} == syntax.fillers.keys()
    assert syntax.formats[0] == (2, (syntax.spellings[syntax.idle].slot,))


def test_slots_go_together_in_one_way_and_a_long_instruction_displaces_two(core):
    formats = syntax_of(core).formats
    sizes = {frozenset(each.slots): each.size for each in formats}
    assert len(sizes) == len(formats)
    for slots, size in sizes.items():
        assert not ("lng" in slots and slots & {"alu", "mv"})
        assert all(size <= larger for more, larger in sizes.items() if slots < more)


def test_no_class_has_two_registers_that_print_alike(core):
    names = syntax_of(core).register_names
    assert names.keys() <= core.registers.physical.keys()
    assert (names["l3"], names["d1_3d"]) == ("r7:r6", "d1")
    for regclass in {slot.regclass for _, opcode in spelled(core) for slot in slots_of(opcode).values()} - {None}:
        assert len({names.get(reg.name, reg.name) for reg in regclass.members}) == len(regclass.members)


@pytest.mark.parametrize(
    ("opcode", "slot", "text"),
    [
        ("LT", "alu", "lt {dst}, {a}, {b}"),
        ("ADD_NC_mv_add_ri", "mv", "add.nc {dst}, {a}, #{b}"),
        ("SQRT_mOptConvDel_mRx", "alu", "sqrt {dst}.flt2fx, {dst_shift}, {src}"),
        ("JNZ", "lng", "jnz {cond}, #{target}"),
        ("ST_2D_s8", "lda", "st.2d.s8 {src}, [{ptr}], {dims}"),
        ("ST_dms_sts_spill", "st", "st {src}, [sp, #{offset}]"),
        ("LDA_TM_idx", "lda", "lda.tm {dst}, [{ptr}, {offset}]"),
        ("VLDB_UNPACK_dmw_ldb_unpack_pstm_nrm_unpackSign1", "ldb", "vldb.unpack {dst}, unpacksign1, [{ptr}], {offset}"),
        ("VLDB_POPX_512", "ldb", "vldb.popx.512 {dst}, [{ptr}, {fifo}, {pos}]"),
        ("VST_FLUSH_512_CONV_3D", "st", "vst.flush.512.conv.3d [{ptr}, {fifo}, {pos}, {dims}]"),
        ("MOV_PH_nb_tlast", "st", "mov.ph.nb.tlast ms, {stream}, #{packet_type}"),
        ("VMOV_lda_mv_scd_dm_dyn", "lda", "vmov {dst}, scd, {part}++"),
        ("VSUB_GE_8_vaddSign0", "mv", "vsub_ge.8 {dst}, {mask}, {a}, {b}, vaddsign0"),
        ("VINSERT_16_mIdxImm0", "mv", "vinsert.16 {dst}, {src}, #0, {value}"),
        ("VCONV_fp32_bf16_mv_ups_xbf", "mv", "vconv.fp32.bf16 {dst}, {src}"),
        ("VCONV_bf16_fp32_mv_x_srs_bf", "st", "vconv.bf16.fp32 {dst}, {src}"),
        ("VSUB_vmac_cm2_add_scd_incr", "vec", "vsub {dst}, {acc}, scd[{part}++], {conf}"),
        ("VMUL_vmul_cm_core_X_Y", "vec", "vmul {dst}, {a}, {b},{conf}"),
        ("VMUL_f_vmul_bf_vmul_bf_core_X_X", "vec", "vmul.f {dst}, {a}, {b}, {conf}"),
    ],
)
def test_aie2p_spellings(opcode, slot, text):
    assert syntax_of(find_target("aie2p")).spellings[opcode] == (opcode, slot, text)


def test_aie2p_priorities_and_printed_orders():
    syntax = syntax_of(find_target("aie2p"))
    assert syntax.alternatives["VLD_2D_128_pseudo"] == ("VLDB_2D_128", "VLDA_2D_128")
    assert syntax.alternatives["PADD_3D_pseudo"] == ("PADDB_3D", "PADDS_3D", "PADDA_3D")
    assert {(6, ("ldb", "st")), (8, ("st", "ldb", "alu")), (14, ("lda", "ldb", "lng", "st"))} <= set(syntax.formats)
