"""What the whole legalizer makes of scalar integers on AIE computes what they did."""

import random

import pytest
from scalar_programs import INTEGERS, assert_computes_the_same, at_width, program


def legalize(text, triple="aie2p", opt_level=2):
    parsed, function, _ = program(text, triple)
    parsed.run("legalizer", opt_level=opt_level)
    assert_computes_the_same(text, function, parsed._target)
    return function


@pytest.mark.parametrize("name", INTEGERS)
def test_each_opcode(name):
    for line in INTEGERS[name]:
        for bits in (3, 20, 32) if "DIVFIX" in name else (3, 20, 32, 48):
            legalize(at_width(line, bits))


@pytest.mark.parametrize("name", ["ADD", "MUL", "SHL", "ASHR", "ICMP", "CTTZ", "BITREVERSE", "SMULO", "INSERT"])
def test_wide_scalars_stay_in_words(name):
    for line in INTEGERS[name]:
        function = legalize(at_width(line, 96))
        assert all(reg.type.bits <= 32 for instr in function.instructions() for reg in instr.results)


@pytest.mark.parametrize("name", ["SMIN", "UMAX", "UADDSAT", "SADDSAT", "USUBSAT", "SSUBSAT"])
def test_with_the_minimum_of_aie2ps(name):
    for bits in (7, 32, 64):
        legalize(at_width(INTEGERS[name][0], bits), "aie2ps")


@pytest.mark.parametrize(
    "text",
    [
        *[f"s{bits} = G_BSWAP {{s{bits}}}" for bits in (16, 32, 48, 64, 96)],
        "s32 = G_CONSTANT i32 0; s32 = G_BSWAP #0; s32 = G_SUB #0, #1",
        "s72 = G_SREM {s72}, {s72}",
        "s256 = G_ASHR {s256}, {s8}",
        "p0 = G_INTTOPTR {s8}; p0 = G_PTR_ADD #0, {s7}; s64 = G_PTRTOINT #1",
        "p0 = G_INTTOPTR {s64}; p0 = G_PTR_ADD #0, {s48}; s20 = G_PTRTOINT #1; s64 = G_SEXT #2",
        "p0 = G_INTTOPTR {s32}; p0 = G_PTRMASK #0, {s32}; s9 = G_PTRTOINT #1",
    ],
)
def test_single_cases(text):
    legalize(text)


def random_chain(choose):
    """Each step uses the last result, at a width that keeps changing. That exercises the artifact combiner."""
    bits = choose([8, 33, 64])
    lines = [f"s{bits} = G_XOR {{s{bits}}}, {{s{bits}}}"]
    for last in range(10):
        wanted = choose([1, 5, 8, 16, 20, 32, 40, 64, 72])
        if wanted != bits and choose([True, False]):
            operation, bits = f"{'TRUNC' if wanted < bits else choose(['SEXT', 'ZEXT'])} #{last}", wanted
        else:
            other = choose([f"{{s{bits}=word}}", f"{{s{bits}=1}}", f"{{s{bits}=-1}}"])
            shifts = [f"{name} #{last}, {{s8={choose(range(bits))}}}" for name in ("SHL", "LSHR", "ASHR")]
            pairs = [f"{name} #{last}, {other}" for name in ("ADD", "SUB", "MUL", "AND", "OR", "UMIN", "SMAX")]
            operation = choose([*shifts, *pairs, f"CTPOP #{last}", f"CTLZ #{last}", f"ABS #{last}"])
        lines.append(f"s{bits} = G_{operation}")
    return "; ".join(lines)


@pytest.mark.parametrize("seed", range(30))
def test_random_chains(seed):
    legalize(random_chain(random.Random(seed).choice), ["aie2p", "aie2ps"][seed % 2], opt_level=seed % 3)


def test_a_long_shift_grows_little_faster_than_its_width():
    def size(bits):
        parsed, function, _ = program(f"s{bits} = G_SEXT {{s128}}; s{bits} = G_SHL #0, {{s32}}")
        parsed.run("legalizer")
        return len(function.instructions())

    assert size(2048) <= 2.5 * size(1024)
