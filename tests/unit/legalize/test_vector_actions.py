"""Each generic vector and memory action, applied once, leaves valid MIR that computes what it did before."""

import pytest
from vector_programs import assert_computes_the_same, program

from gisel.legalize.actions.table import perform
from gisel.legalize.decisions import Decisions
from gisel.legalize.rewriter import Declined, Rewriter
from gisel.legalize.rules import Legality
from gisel.mir.types import NO_TYPE, scalar, vector
from gisel.verify import verify


def v(lanes, bits):
    return scalar(bits) if lanes == 1 else vector(lanes, scalar(bits))


def apply(line, verb, index=0, type=NO_TYPE):
    parsed, function, instr = program(line)
    before = (list(instr.operands), instr.memory)
    target = parsed._target
    b = Rewriter(function, None, target, Decisions(target.table("legality", Legality)))
    b.before(instr)
    perform(verb, b, instr, index, type)
    if (instr.operands, instr.memory) == before:
        instr.erase()
    verify(function, target, verb)
    assert_computes_the_same(line, function)
    return function


LANEWISE = [
    "<N x s8> = G_ADD {<N x s8>}, {<N x s8>}",
    "<N x s32> = G_UDIV {<N x s32>}, {<N x s32>}",
    "<N x s16> = G_SEXT {<N x s8>}",
    "<N x s8> = G_TRUNC {<N x s32>}",
    "<N x s16> = G_SEXT_INREG {<N x s16>}, 5",
    "<N x s1> = G_ICMP intpred(slt), {<N x s8>}, {<N x s8>}",
    "<N x s8> = G_SELECT {s1=r0}, {<N x s8>}, {<N x s8>}",
    "<N x s8> = G_SELECT {<N x s1>}, {<N x s8>}, {<N x s8>}",
    "<N x s8> = G_SPLAT_VECTOR {s32}",
]


@pytest.mark.parametrize("line", LANEWISE)
@pytest.mark.parametrize(("lanes", "wanted"), [(8, 4), (7, 3), (7, 4), (3, 1), (3, 4), (2, 7)])
def test_lanewise(line, lanes, wanted):
    apply(line.replace("<N", f"<{lanes}"), "fewer" if wanted < lanes else "more", 0, v(wanted, 8))


@pytest.mark.parametrize("step", ["ADD", "MUL", "AND", "OR", "XOR", "SMIN", "SMAX", "UMIN", "UMAX"])
def test_reductions(step):
    line = f"s8 = G_VECREDUCE_{step} {{<15 x s8>}}"
    apply(line, "lower")
    apply(line, "more", 1, v(16, 8))
    apply(line, "widen", 0, v(1, 32))
    apply(line, "widen", 1, v(15, 16))
    for lanes in (2, 4, 5):
        apply(line, "fewer", 1, v(lanes, 8))


@pytest.mark.parametrize("index", ["s32=r0", "s8=r0", "s64=r0", "s32=1", "s32=5"])
@pytest.mark.parametrize("line", ["s16 = G_EXTRACT_VECTOR_ELT V,", "<6 x s16> = G_INSERT_VECTOR_ELT V, {s16},"])
def test_lane_accesses(line, index):
    line = f"{line.replace('V,', '{<6 x s16>},')} {{{index}}}"
    apply(line, "lower")
    apply(line, "widen", 0, v(1, 32))
    apply(line, "narrow", 0, v(1, 8))
    apply(line, "more", 0, v(8, 16))
    for lanes in (1, 3, 4, 5):
        apply(line, "fewer", 0, v(lanes, 16))
    for cast in (v(3, 32), v(12, 8)):
        apply(line, "bitcast", 0, cast)


SHUFFLE = "<5 x s16> = G_SHUFFLE_VECTOR {<6 x s16>}, {<6 x s16>}, shufflemask(11, 0, 7, 2, 5)"
BLOCKS = ":: (store (s8), align 4), (load (s8), align 2)"


@pytest.mark.parametrize(
    "case",
    [
        ("s1 = G_EXTRACT_VECTOR_ELT {<8 x s1>}, {s32=r0}", "lower"),
        ("<8 x s1> = G_INSERT_VECTOR_ELT {<8 x s1>}, {s1}, {s32=r0}", "lower"),
        ("<4 x s8> = G_INSERT_VECTOR_ELT {<4 x s8>}, {s8}, {s32=r0}", "bitcast", 0, v(1, 32)),
        ("s8 = G_EXTRACT_VECTOR_ELT {<200 x s8>}, {s8=-57}", "widen", 2, v(1, 32)),
        ("s8 = G_EXTRACT_VECTOR_ELT {<200 x s8>}, {s8=-57}", "fewer", 1, v(64, 8)),
        ("s8 = G_EXTRACT_VECTOR_ELT {<4 x s8>}, {s64=r0}", "narrow", 2, v(1, 32)),
        (SHUFFLE, "lower"),
        (SHUFFLE, "widen", 0, v(5, 32)),
        (SHUFFLE, "bitcast", 0, v(10, 8)),
        *[(SHUFFLE, "more", 0, v(lanes, 16)) for lanes in (6, 8)],
        *[(SHUFFLE, "fewer", 0, v(lanes, 16)) for lanes in (1, 2, 3, 4)],
        ("<4 x s8> = G_BUILD_VECTOR {s8}, {s8}, {s8}, {s8}", "fewer", 0, v(2, 8)),
        ("<3 x s8> = G_BUILD_VECTOR {s8}, {s8}, {s8}", "more", 0, v(4, 8)),
        ("<2 x s8> = G_BUILD_VECTOR {s8}, {s8}", "widen", 0, v(2, 16)),
        ("<2 x s8> = G_BUILD_VECTOR {s8}, {s8}", "widen", 1, v(1, 32)),
        ("<2 x s8> = G_BUILD_VECTOR_TRUNC {s32}, {s32}", "lower"),
        ("<6 x s8> = G_CONCAT_VECTORS {<3 x s8>}, {<3 x s8>}", "fewer", 1, v(2, 8)),
        ("<6 x s8> = G_CONCAT_VECTORS {<3 x s8>}, {<3 x s8>}", "more", 0, v(9, 8)),
        ("<6 x s8> = G_CONCAT_VECTORS {<3 x s8>}, {<3 x s8>}", "lower"),
        ("<4 x s8> = G_CONCAT_VECTORS {<2 x s8>}, {<2 x s8>}", "bitcast", 0, v(2, 16)),
        ("s8, s8, s8, s8 = G_UNMERGE_VALUES {<4 x s8>}", "fewer", 1, v(2, 8)),
        ("s8, s8, s8 = G_UNMERGE_VALUES {<3 x s8>}", "more", 1, v(4, 8)),
        ("s8, s8, s8, s8 = G_UNMERGE_VALUES {s32}", "bitcast", 1, v(4, 8)),
        ("<2 x s8>, <2 x s8> = G_UNMERGE_VALUES {<4 x s8>}", "bitcast", 1, v(2, 16)),
        ("<2 x s8>, <2 x s8> = G_UNMERGE_VALUES {<4 x s8>}", "fewer", 1, v(1, 8)),
        ("<4 x s16> = G_BITCAST {<8 x s8>}", "fewer", 0, v(2, 16)),
        ("<3 x s16> = G_BITCAST {<6 x s8>}", "more", 0, v(4, 16)),
        ("<2 x s24> = G_BITCAST {<3 x s16>}", "lower"),
        ("s16 = G_BITCAST {<16 x s1>}", "lower"),
        ("<4 x s8> = G_BITCAST {s32}", "lower"),
        ("<4 x s8> = G_XOR {<4 x s8>}, {<4 x s8>}", "bitcast", 0, v(1, 32)),
        ("s64 = G_SELECT {s1=r0}, {s64}, {s64}", "bitcast", 0, v(2, 32)),
        ("<3 x s8> = G_SELECT {s32=r0}, {<3 x s8>}, {<3 x s8>}", "lower"),
        ("<8 x s8> = G_SELECT {<8 x s1>}, {<8 x s8>}, {<8 x s8>}", "lower"),
        ("<4 x s32> = G_SEXT {<4 x s8>}", "lower"),
        ("<4 x s8> = G_TRUNC {<4 x s64>}", "lower"),
        ("<3 x s8> = G_SPLAT_VECTOR {s32}", "lower"),
        ("<3 x s8> = G_SPLAT_VECTOR {s8}", "widen", 0, v(3, 16)),
        ("<3 x s8> = G_STEP_VECTOR i8 100", "lower"),
        ("<2 x s8> = G_EXTRACT_SUBVECTOR {<5 x s8>}, 2", "lower"),
        ("<4 x s8> = G_EXTRACT_SUBVECTOR {<8 x s8>}, 4", "bitcast", 0, v(2, 16)),
        ("<6 x s8> = G_INSERT_SUBVECTOR {<6 x s8>}, {<2 x s8>}, 2", "lower"),
        ("<8 x s8> = G_VECTOR_COMPRESS {<8 x s8>}, {<8 x s1>}, {<8 x s8>}", "lower"),
        ("<7 x s16> = G_LOAD %p :: (load (<7 x s16>), align 2)", "fewer", 0, v(4, 16)),
        ("<3 x s16> = G_LOAD %p :: (load (<3 x s16>), align 8)", "more", 0, v(4, 16)),
        ("<3 x s16> = G_SEXTLOAD %p :: (load (<3 x s8>), align 1)", "lower"),
        ("<16 x s1> = G_LOAD %p :: (load (<16 x s1>), align 1)", "lower"),
        ("s96 = G_LOAD %p :: (load (s96), align 4)", "narrow", 0, v(1, 64)),
        ("s128 = G_SEXTLOAD %p :: (load (s64), align 4)", "narrow", 0, v(1, 32)),
        ("s64 = G_ZEXTLOAD %p :: (load (s56), align 1)", "lower"),
        ("s24 = G_SEXTLOAD %p :: (load (s13), align 1)", "lower"),
        ("G_STORE {<7 x s16>}, %p :: (store (<7 x s16>), align 2)", "fewer", 0, v(3, 16)),
        ("G_STORE {<3 x s16>}, %p :: (store (<3 x s8>), align 1)", "lower"),
        ("G_STORE {<16 x s1>}, %p :: (store (<16 x s1>), align 1)", "lower"),
        ("G_STORE {s128}, %p :: (store (s64), align 4)", "narrow", 0, v(1, 32)),
        ("G_STORE {s64}, %p :: (store (s56), align 1)", "lower"),
        ("G_STORE {s32}, %p :: (store (s13), align 1)", "lower"),
        (f"G_MEMCPY_INLINE %p, %q, {{s32=11}} {BLOCKS}", "lower"),
        (f"G_MEMMOVE %p, %q, {{s32=11}}, 0 {BLOCKS}", "lower"),
        ("G_MEMSET %p, {s8}, {s32=11}, 0 :: (store (s8), align 8)", "lower"),
        ("G_MEMSET %p, {s8=-3}, {s32=7}, 0 :: (store (s8), align 2)", "lower"),
        ("G_BZERO %p, {s32=7}, 0 :: (store (s8), align 4)", "lower"),
    ],
    ids=lambda case: " ".join(map(str, case)),
)
def test_action(case):
    apply(*case)


def test_overlapping_move_reads_before_it_writes():
    function = apply(f"G_MEMMOVE %p, %q, {{s32=6}}, 0 {BLOCKS}", "lower")
    assert [instr.opcode.name for instr in function.instructions() if instr.memory] == ["G_LOAD"] * 3 + ["G_STORE"] * 3


@pytest.mark.parametrize(
    ("line", "verb", "type", "reason"),
    [
        ("s64 = G_LOAD %p :: (load seq_cst (s64))", "narrow", v(1, 32), "atomic"),
        ("<3 x s16> = G_LOAD %p :: (load (<3 x s16>), align 2)", "more", v(4, 16), "may not be readable"),
        (f"G_MEMCPY %p, %q, {{s32=r0}}, 0 {BLOCKS}", "lower", NO_TYPE, "no constant"),
    ],
)
def test_refusals(line, verb, type, reason):
    with pytest.raises(Declined, match=reason):
        apply(line, verb, 0, type)
