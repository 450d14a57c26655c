"""The cores' timing tables: that they are whole, have nothing idle, and give the distances that Peano keeps."""

from collections import defaultdict

import pytest

from gisel.describe.syntax import syntax_of
from gisel.describe.timing import timed, timings_of
from gisel.mir.instruction import Instr
from gisel.mir.opcode import HIDDEN_STATE, LOADS, STORES
from gisel.mir.registers import DEF, IMPLICIT, NO_REG, RegRef, register_in
from gisel.registry import find_target

CORES = ["aie2p", "aie2ps"]


def real_opcodes(target):
    return [target.opcodes.find(name) for name in syntax_of(target).spellings]


def instance(target, text):
    """Of `OPCODE operand=register ...`. Any other operand takes the first register of its class."""
    name, *words = text.split()
    opcode = target.opcodes.find(name)
    given = {operand: target.registers.listed(reg)[0] for operand, reg in (word.split("=") for word in words)}
    operands = [
        given.pop(slot.name, slot.regclass.members[0] if slot.regclass else NO_REG)
        for slot in opcode.results + opcode.inputs
    ]
    assert not given
    operands += [RegRef(reg, DEF | IMPLICIT) for reg in opcode.implicit_defs]
    operands += [RegRef(reg, IMPLICIT) for reg in opcode.implicit_uses]
    return Instr(opcode, operands, len(opcode.results))


def timing(target, text):
    return timings_of(target).of(instance(target, text))


def stage(target, text, reg, writes):
    instr, found = instance(target, text), timing(target, text)
    [index] = [
        index
        for index, operand in enumerate(instr.operands)
        if register_in(operand).name == reg and instr.writes(index) == writes
    ]
    return found.cycles[index], found.bypasses[index]


def names_in(slots, registers):
    return {each.name.lower() for each in (*slots, *registers)}


def admits(target, opcode, operand, regclass):
    members = set(target.registers.find_class(regclass.lower()).members)
    slots = [slot for slot in opcode.results + opcode.inputs if slot.name == operand and slot.regclass]
    return any(members.intersection(slot.regclass.members) for slot in slots)


@pytest.fixture(scope="module", params=CORES)
def core(request):
    return find_target(request.param)


@pytest.fixture(scope="module")
def served():
    """The instructions that each row can apply to. A shared row counts as one, and may serve a single core."""
    rows, found = {}, defaultdict(list)
    for target in map(find_target, CORES):
        timings = timings_of(target)
        same = {row: rows.setdefault((row.source, row.names, *row.when), row) for row in timings.rows}
        for opcode in real_opcodes(target):
            hidden = False
            for row in timings.rows_of(opcode):
                fits = all(any(admits(target, opcode, name, c) for c in among.split("|")) for name, among in row.when)
                if fits and not (hidden and isinstance(row, timed)):
                    found[same[row]].append((target, opcode))
                hidden |= isinstance(row, timed) and not row.when
    return {row: found[row] for row in rows.values()}


def test_every_real_instruction_is_timed(core):
    assert [opcode for opcode in real_opcodes(core) if timing(core, opcode.name) is None] == []


def test_no_pseudo_is_timed(core):
    """A `_split` form is the real instruction with its tuple written out, and may share its row."""
    real = {opcode.own_name for opcode in real_opcodes(core)}
    pseudos = [opcode for opcode in core.opcodes if opcode.own_name.removesuffix("_split") not in real]
    assert pseudos
    assert [opcode for opcode in pseudos if any(isinstance(r, timed) for r in timings_of(core).rows_of(opcode))] == []


def test_every_access_has_a_memory_cycle(core):
    accesses = [opcode for opcode in real_opcodes(core) if opcode.has(LOADS | STORES) and not opcode.has(HIDDEN_STATE)]
    addressed = [opcode for opcode in accesses if "ptr" in names_in(opcode.inputs, ()) or "_spill" in opcode.name]
    assert addressed
    assert [opcode for opcode in addressed if not timing(core, opcode.name).memory] == []


def test_every_row_serves_an_instruction(served):
    assert [row for row, users in served.items() if not users] == []


@pytest.mark.parametrize("name", ["aie2p"])
def test_a_row_names_only_operands_that_its_instructions_have(name, served):
    own = timings_of(find_target(name)).rows
    for row, users in [(row, users) for row, users in served.items() if row in own]:
        written = set().union(*(names_in(opcode.results, opcode.implicit_defs) for _, opcode in users))
        read = set().union(*(names_in(opcode.inputs, opcode.implicit_uses) for _, opcode in users))
        assert set(row.writes) <= written and set(row.reads) <= read, row


def test_a_condition_names_only_classes_that_its_operand_admits(served):
    sharing = defaultdict(list)
    for row, users in served.items():
        for condition in row.when:
            sharing[condition] += users
    for (operand, among), users in sharing.items():
        for regclass in among.split("|"):
            assert any(admits(*user, operand, regclass) for user in users), (operand, regclass)


VMAC, FLOAT_VMAC = "VMAC_vmul_cm_core_X_X", "VMAC_f_vmac_bf_vmul_bf_core_X_X"
PS_VMAC, PS_MX6, PS_MX9 = "VMAC_vmac_vmul_cm_core_X_X", "VMAC_f_vmac_bfp13", "VMAC_f_vmac_bfp16"
DISTANCES = {
    "aie2p": [
        ("r1", "ADD_alu_r_rr dst=r1", "SUB a=r1", 1),
        ("r1", "MUL dst=r1", "SUB a=r1", 2),
        ("r1", "MAC dst=r1", "MAC acc=r1", 1),
        ("r1", "LDA_dms_lda_idx_imm dst=r1", "SUB a=r1", 7),
        ("r1", "LDA_dms_lda_idx_imm dst=r1", "ST_s8_idx_imm src=r1", 1),
        ("p1", "LDA_dms_lda_pstm_nrm_imm next_ptr=p1 ptr=p1", "LDA_s8_idx_imm ptr=p1", 1),
        ("lr", "JL_lng", "ST_dms_sts_spill src=lr", 4),
        ("x1", "VADD_32 dst=x1", "VSUB_32 a=x1", 1),
        ("x1", "VADD_32 dst=x1", "VST_dmx_sts_x_idx_imm src=x1", 2),
        ("x1", "VMOV_alu_mv_mv_x dst=x1 src=bmll0", "VSUB_32 a=x1", 1),
        ("bmll1", "VMOV_alu_mv_mv_x dst=bmll1 src=x0", "VMOV_alu_mv_mv_x dst=x0 src=bmll1", 2),
        ("wl1", "VEXP2 dst=wl1", "VMOV_alu_mv_mv_w src=wl1", 1),
        ("wh1", "VEXP2 dst=wh1", "VMOV_alu_mv_mv_w src=wh1", 2),
        ("x1", "VLDB_POP_512_normal_pop dst=x1", "VSUB_32 a=x1", 8),
        ("lf1", "VLDB_FILL_512 next_fifo=lf1 fifo=lf1", "VLDB_POP_512_normal_pop fifo=lf1", 1),
        ("dm1", f"{VMAC} dst=dm1", f"{VMAC} acc=dm1", 2),
        ("dm1", f"{FLOAT_VMAC} dst=dm1", f"{FLOAT_VMAC} acc=dm1", 3),
        ("dm1", f"{VMAC} dst=dm1", "VSRS_4x_mv_x_srs_dm_srsSign0 src=dm1", 6),
        ("dm1", "VLDA_UPS_4x_dmx_lda_ups_x2d_idx_upsSign0 dst=dm1", f"{VMAC} acc=dm1", 6),
        ("crunpacksize", "MOVX_mvx_cr_imm dst=crunpacksize", "VUNPACK_mv_unpack_w_unpackSign0", -5),
    ],
    "aie2ps": [
        ("el1", "LDA_dms_lda_scalar_ld_idx_imm dst=el1", "MOV_alu_mv_mv_mv_e_mv_el_to_r src=el1", 7),
        ("x1", "VADD_32 dst=x1", "VEXTRACT_32_vec_extract_imm_vaddSign0 src=x1", 2),
        ("r16", "VEQZ_32 mask=r16", "VSEL_32 mask=r16", 1),
        ("r16", "VMAX_LT_bf16 mask=r16", "VSEL_16 mask=r16", 2),
        ("l8", "VEQZ_8 mask=l8", "VSEL_8 mask=l8", 1),
        ("wh1", "VEXP2_bf16 dst=wh1", "VMOV_alu_mv_mv_mv_w src=wh1", 1),
        ("x1", "VCONV_fp16_fp32_mv_x_srs_fp16 dst=x1", "VSUB_32 a=x1", 3),
        ("x1", "VMOV_alu_mv_alu_mv_scd_x dst=x1", "VSUB_32 a=x1", 2),
        ("ex1", "VLDA_POP_s_normal_pop dst=ex1", "VST_PUSH_576 src=ex1", 8),
        ("dm1", f"{PS_VMAC} dst=dm1", f"{PS_VMAC} acc=dm1", 2),
        ("dm1", f"{PS_MX6} dst=dm1", f"{PS_MX6} acc=dm1", 3),
        ("dm1", f"{PS_MX9} dst=dm1", f"{PS_MX6} acc=dm1", 4),
        ("dm1", f"{PS_MX9} dst=dm1", "VCONV_mx9_fp32 src=dm1", 7),
        ("srfpflags", PS_MX9, "MOV_alu_mv_mv_mv_r_sc src=srfpflags", 8),
    ],
}
CLASHES = {
    "aie2p": [
        ("LDA_dms_lda_idx_imm dst=r1", "MUL", {5}),
        ("LDA_dms_lda_idx_imm dst=p1", "MUL", set()),
        ("LDA_dms_lda_idx_imm dst=p1", "MOVXM dst=p2", {6}),
        ("LDA_dms_lda_idx_imm dst=p1", "MOVS dst=p2", set()),
        ("VLDB_POP_512_normal_pop", "VLDB_dmx_ldb_x_idx_imm", {1}),
        ("VLDB_POP_512_normal_pop", "VLDA_dmx_lda_x_idx_imm", set()),
        ("VST_SRS_4x_dmx_sts_srs_dm_idx_srsSign0", "ST_dms_sts_idx_imm src=r1", {2}),
        ("ST_s8_idx_imm", "VLDB_dmx_ldb_x_idx_imm", set(range(7))),
        ("RET", "MOV_alu_mv_mv_mv_scl", {0}),
        ("PADDXM_pstm_sp_imm", "LDA_s8_idx_imm", {0}),
        ("ACQ_mLockId_imm", "REL_mLockId_imm", set(range(4))),
    ],
    "aie2ps": [
        (PS_MX9, PS_MX9, {0, 1}),
        (PS_VMAC, PS_MX6, {0, 1}),
        (PS_VMAC, PS_VMAC, {0}),
        ("VMUL_f_vmul_bf_vmul_bf_core_X_X", "VADD_32", {0}),
        ("VMAC_vmac_vmul_cm_core_X_R", "ST_dms_sts_scalar_st_idx_imm src=r1", {0}),
        ("VADD_vacc", "VMOV_alu_mv_mv_mv_cm", {3}),
        ("VLDA_dmx_lda_bm_ld_idx_imm", "VMOV_alu_mv_mv_mv_cm", set()),
        ("VLDA_dmx_lda_bm_ld_idx_imm", "VCONV_fp32_fp16_mv", {5}),
        ("VST_CONV_fp16_fp32_idx_imm", "VST_dmx_sts_bm_st_idx_imm", {1}),
        ("SEL_EQZ", "MOV_alu_mv_mv_mv_scl src=r1", set()),
    ],
}


def cases(table):
    return [(name, *case) for name, listed in table.items() for case in listed]


@pytest.mark.parametrize(("name", "reg", "writer", "reader", "distance"), cases(DISTANCES))
def test_a_result_can_be_read_after(name, reg, writer, reader, distance):
    target = find_target(name)
    (written, offered), (read, taken) = stage(target, writer, reg, True), stage(target, reader, reg, False)
    assert written - read + (not offered or offered != taken) == distance


@pytest.mark.parametrize(("name", "first", "second", "distances"), cases(CLASHES))
def test_two_instructions_want_one_unit_at(name, first, second, distances):
    earlier, later = (timing(find_target(name), text) for text in (first, second))
    wanted = later.holds + later.avoids
    found = {held - cycle for unit, held in earlier.holds for other, cycle in wanted if unit == other}
    assert {distance for distance in found if distance >= 0} == distances


def test_a_lock_keeps_four_cycles_from_a_store_on_either_side():
    target = find_target("aie2p")
    lock, store = timing(target, "ACQ_mLockId_imm").memory, timing(target, "ST_dms_sts_idx_imm").memory
    assert (store[-1] - lock[0] + 1, lock[-1] - store[0] + 1) == (4, 4)
