"""AIE's rules for vectors and memory, run to the end, keep what a program computes."""

import numpy as np
import pytest
from vector_programs import assert_computes_the_same, program

from gisel.legalize.actions.rounding import round_once
from gisel.legalize.decisions import Decisions
from gisel.legalize.rewriter import Rewriter
from gisel.legalize.rules import Legality

pytestmark = pytest.mark.parametrize("triple", ["aie2p", "aie2ps"])


def types(sizes, lane_bits=(8, 16, 32)):
    return [(size // bits, bits) for size in sizes for bits in lane_bits if bits < size]


def check(line, triple):
    parsed, function, _ = program(line, triple)
    parsed.run("legalizer")
    assert_computes_the_same(line, function, triple)


@pytest.mark.parametrize(("lanes", "bits"), types([16, 32, 64, 128]) + types([256, 512, 1024], [64]))
def test_build_and_unmerge(triple, lanes, bits):
    if (lanes, bits) != (2, 64):
        check(f"<{lanes} x s{bits}> = G_BUILD_VECTOR " + ", ".join([f"{{s{bits}}}"] * lanes), triple)
    check(", ".join([f"s{bits}"] * lanes) + f" = G_UNMERGE_VALUES {{<{lanes} x s{bits}>}}", triple)


@pytest.mark.parametrize(("lanes", "bits"), types([16, 32, 64, 128, 256, 1024]) + types([2048], [32, 64]))
def test_lanes(triple, lanes, bits):
    whole = f"<{lanes} x s{bits}>"
    for index in ("r0", lanes - 1):
        check(f"s{bits} = G_EXTRACT_VECTOR_ELT {{{whole}}}, {{s32={index}}}", triple)
        check(f"{whole} = G_INSERT_VECTOR_ELT {{{whole}}}, {{s{bits}}}, {{s32={index}}}", triple)


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize(("lanes", "bits"), types([16, 32, 64, 128, 256]))
def test_parts(triple, lanes, bits, count):
    part, whole = f"<{lanes} x s{bits}>", f"<{count * lanes} x s{bits}>"
    check(f"{whole} = G_CONCAT_VECTORS " + ", ".join([f"{{{part}}}"] * count), triple)
    check(", ".join([part] * count) + f" = G_UNMERGE_VALUES {{{whole}}}", triple)


@pytest.mark.parametrize(("lanes", "bits"), types([16, 32, 64, 128, 256, 1024]))
def test_lanewise(triple, lanes, bits):
    type = f"<{lanes} x s{bits}>"
    check(f"{type} = G_SUB {{{type}}}, {{{type}}}", triple)
    check(f"{type} = G_SELECT {{s1=r0}}, {{{type}}}, {{{type}}}", triple)


@pytest.mark.parametrize("alignment", [1, 4, 32])
@pytest.mark.parametrize(
    "type", ["s20", "s24", "s40", "s64", "s96", "s128", "s256", "<2 x s8>", "<4 x s16>", "<4 x s32>", "<8 x s64>"]
)
def test_misaligned(triple, type, alignment):
    check(f"{type} = G_LOAD %p :: (load ({type}), align {alignment})", triple)
    check(f"G_STORE {{{type}}}, %p :: (store ({type}), align {alignment})", triple)


@pytest.mark.parametrize(
    "line",
    [
        "s64 = G_ZEXTLOAD %p :: (load (s20), align 4)",
        "<3 x s32> = G_BITCAST {s96}",
        "s16 = G_BITCAST {<2 x s8>}",
        "<2 x s8> = G_BITCAST {s16}",
        "s128 = G_EXTRACT_VECTOR_ELT {<2 x s128>}, {s32=r0}",
        "s128 = G_EXTRACT_VECTOR_ELT {<2 x s128>}, {s32=1}",
        "s256 = G_EXTRACT_VECTOR_ELT {<4 x s256>}, {s32=r0}",
        "s128 = G_MERGE_VALUES {s32}, {s32}, {s32}, {s32}",
        "s128 = G_MERGE_VALUES {s64}, {s64}",
        "s256 = G_MERGE_VALUES {s128}, {s128}",
        "s64, s64 = G_UNMERGE_VALUES {s128}",
        "s128, s128 = G_UNMERGE_VALUES {s256}",
        "<4 x s16> = G_SHUFFLE_VECTOR {<16 x s16>}, {<16 x s16>}, shufflemask(31, 0, 17, 4)",
        "<16 x s8> = G_TRUNC {<16 x s16>}",
        "<32 x s1> = G_ICMP intpred(slt), {<32 x s16>}, {<32 x s16>}",
        "<16 x s1> = G_ICMP intpred(ult), {<16 x s32>}, {<16 x s32>}",
        "<64 x s16> = G_FNEG {<64 x s16>}",
        "<4 x s16> = G_FABS {<4 x s16>}",
        "s64 = G_FABS {s64}",
        "G_MEMCPY_INLINE %p, %q, {s20=23} :: (store (s8), align 8), (load (s8), align 8)",
    ],
)
def test_others(triple, line):
    check(line, triple)


@pytest.mark.parametrize("opcode", ["G_SITOFP", "G_UITOFP"])
def test_integers_round_once(triple, opcode):
    near_ties = [
        sign * ((0x101 + odd << 16) + nudge << up)
        for sign in (1, -1)
        for odd in (0, 2)
        for nudge in (1, 0, -1)
        for up in (0, 6)
    ]
    samples = [number % (1 << 32) for number in [0, -1, 1 << 31, (1 << 31) - 1, *near_ties]]
    parsed, function, instr = program(f"s16 = {opcode} {{s32=r0}}", triple)

    def stored():
        calls = [(0, np.zeros(1, np.uint16), 0, 0, sample) for sample in samples]
        return [outcome.buffers[1][0] for outcome in parsed.call_each("f", calls)]

    expected = stored()
    b = Rewriter(function, None, parsed._target, Decisions(parsed._target.table("legality", Legality)))
    b.before(instr)
    round_once(b, instr)
    instr.erase()
    assert stored() == expected
