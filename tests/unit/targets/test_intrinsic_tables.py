"""The intrinsics of both cores: every declaration builds, and the irregular ones have Peano's operands."""

import pytest

from gisel.mir.opcode import HIDDEN_STATE, INTRINSIC, LOADS, SIDE_EFFECTS, STORES
from gisel.registry import find_target

COUNTS = {"aie2p": 248, "aie2ps": 386}


@pytest.fixture(scope="module", params=COUNTS)
def target(request):
    return find_target(request.param)


def own_intrinsics(target):
    return [each for each in target.intrinsics if each.name.startswith(f"llvm.{target.name}.")]


def declared(name):
    return find_target(name.partition(".")[0]).intrinsics[f"llvm.{name}"]


def types(slots):
    """`ptr*` is a pointer in any address space."""
    return " ".join(slot.ir_type or "ptr*" for slot in slots)


def positions_in_bank(target, intrinsic, word):
    """Counted as in MIR, where the intrinsic's name stands between the results and the inputs."""
    slots = [*intrinsic.results, None, *intrinsic.inputs]
    return [index for index, slot in enumerate(slots) if slot and slot.bank is target.meaning_of(word)]


def test_every_declaration_builds(target):
    intrinsics = own_intrinsics(target)
    assert len(intrinsics) == COUNTS[target.name]
    assert all(each.has(INTRINSIC) for each in intrinsics)


def test_operands_have_distinct_names_and_a_type(target):
    for each in own_intrinsics(target):
        slots = each.results + each.inputs
        assert len({slot.name for slot in slots}) == len(slots), each.name
        for slot in slots:
            is_any_pointer = ".fifo." in each.name and slot.name.endswith("ptr")
            assert slot.ir_type or is_any_pointer or slot.kind == "imm", (each.name, slot.name)


def test_only_accumulators_hold_2048_bits_or_64_bit_lanes(target):
    for each in own_intrinsics(target):
        for slot in each.results + each.inputs:
            if slot.ir_type and (slot.type.bits == 2048 or slot.ir_type.endswith("i64")):
                assert slot.bank is target.meaning_of("acc"), (each.name, slot.name)


def test_fifo_intrinsics_pass_their_state_through_the_fifo_bank(target):
    for each in own_intrinsics(target):
        held = {slot.name for slot in each.results + each.inputs if slot.bank is target.meaning_of("fifo")}
        assert held - {"extra", "next_extra"} == ({"fifo", "next_fifo"} if ".fifo." in each.name else set()), each.name


def test_an_intrinsic_without_results_has_an_effect(target):
    for each in own_intrinsics(target):
        assert each.results or each.has(STORES | SIDE_EFFECTS), each.name


@pytest.mark.parametrize(
    ("name", "results", "inputs"),
    [
        ("aie2p.vmax.lt8", "v64i8 v2i32", "v64i8 v64i8 i32"),
        ("aie2p.vmax.ltbf16", "v32bf16 i32", "v32bf16 v32bf16"),
        ("aie2p.I256.v32.acc32.srs", "v32i8", "v32i32 i32 i32"),
        ("aie2p.pack.I1024.I4.I8", "v64i8", "v128i8 i32"),
        ("aie2p.v16accfloat.to.v8float", "v8f32", "v16f32"),
        ("aie2p.I1024.I512.ACC2048.mac.conf", "v32i64", "v32i32 v32i16 v32i64 i32"),
        ("aie2p.BFP576.BFP1152.ACC2048.mul.conf", "v64i32", "v64i8 v8i8 v64i8 v64i8 v8i8 v8i8 i32"),
        ("aie2p.fifo.ld.pop.2d.unaligned", "v64i8 ptr* v32i32 i32 i20", "ptr* v32i32 i32 i20 i20 i20 i20"),
        ("aie2p.fifo.ld.pop.640.unaligned.sparse", "ptr* v32i32 i32 v64i8 v16i8", "ptr* v32i32 i32"),
        ("aie2p.fifo.st.push.576.bfp16", "ptr* v32i32 i32", "ptr* v64i8 v8i8 v32i32 i32"),
        ("aie2ps.vgebfloat8", "v2i32", "v64i8 v64i8"),
        ("aie2ps.I512.I512.ACC2048.mul.conf", "v64i32", "v64i8 v64i8 i32"),
        ("aie2ps.I512.I512.ACC2048.mac.conf", "v64i32", "v32i16 v32i16 v64i32 i32"),
        ("aie2ps.bf16.I1024.fp16.ACC2048.bf.mul.conf", "v64f32", "v64bf16 f16 i32"),
        ("aie2ps.fp16.I512.bf16.I1024.ACC1024.bf.msc.conf", "v32f32", "v32f16 v64bf16 v32f32 i32"),
        ("aie2ps.v64accfloat.to.v64mx6", "v8i32 v2i32 i32 i32", "v64f32"),
        ("aie2ps.fifo.ld.pop.512.unaligned", "v64i8 ptr* v32i32 i32", "ptr* v32i32 i32"),
        ("aie2ps.fifo.st.push.BFP768", "ptr* v32i32 i32", "ptr* v32i32 i32 v8i32 v8i32 v2i32 v2i32 i32 i32 i32 i32"),
    ],
)
def test_ir_types(name, results, inputs):
    assert (types(declared(name).results), types(declared(name).inputs)) == (results, inputs)


@pytest.mark.parametrize(
    ("name", "bank", "positions"),
    [
        ("aie2p.mcd.write.acc32", "acc", [1]),
        ("aie2p.v16bf16.to.v16i32", "acc", []),
        ("aie2p.BFP576.BFP1152.ACC2048.addmsc.conf", "acc", [0, 8, 9]),
        ("aie2p.fifo.ld.popx", "fifo", [2, 4, 7, 9]),
        ("aie2p.fifo.ld.pop.544.3d.bfp16", "fifo", [1, 9]),
        ("aie2ps.exp2.bf20", "acc", [0, 2]),
        ("aie2ps.BFP640.BFP2560.ACC2048.bf.addmac.conf", "acc", [0, 17, 18]),
        ("aie2ps.BFP768.BFP1536.ACC2048.bf.mac.conf", "acc", [0, 26]),
        ("aie2ps.fifo.ld.pop.3d.BFP768", "fifo", [1, 15]),
        # Peano's bank tables miscount these two: they name the position, and a result.
        ("aie2ps.fifo.ld.pop.1d.BFP640", "fifo", [1, 8]),
        ("aie2ps.v64accfloat.to.v64mx9", "acc", [4]),
    ],
)
def test_banks(name, bank, positions):
    assert positions_in_bank(find_target(name.partition(".")[0]), declared(name), bank) == positions


@pytest.mark.parametrize(
    ("name", "effects"),
    [
        ("aie2p.I512.I512.ACC1024.mul.conf", 0),
        ("aie2p.I512.I512.ACC1024.bf.mul.conf", LOADS | HIDDEN_STATE),
        ("aie2p.pack.I512.I4.I8", LOADS | HIDDEN_STATE),
        ("aie2p.unpack.I512.I8.I4", 0),
        ("aie2p.set.ctrl.reg", STORES | HIDDEN_STATE),
        ("aie2ps.scd.read.vec", LOADS | STORES | HIDDEN_STATE),
        ("aie2ps.acquire", SIDE_EFFECTS),
        ("aie2ps.acquire.ptr", LOADS | STORES | SIDE_EFFECTS),
        ("aie2ps.load.4x16.lo", LOADS),
        ("aie2ps.fifo.st.flush", STORES),
    ],
)
def test_effects(name, effects):
    assert declared(name).traits == effects | INTRINSIC
