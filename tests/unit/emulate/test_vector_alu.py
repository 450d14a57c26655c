"""The vector ALU against NumPy."""

import numpy as np
import pytest
from one_instruction import CORES, instruction, mask, number, random_lanes, run

MASKS = {8: "l8", 16: "r16", 32: "r16"}
WITH_SIGN = {
    "VMAX_LT": lambda a, b: (np.where(a < b, b, a), a < b),
    "VMIN_GE": lambda a, b: (np.where(a >= b, b, a), a >= b),
    "VSUB_LT": lambda a, b: (a - b, a < b),
    "VSUB_GE": lambda a, b: (a - b, a >= b),
    "VMAXDIFF_LT": lambda a, b: (np.where(a < b, 0, a - b), a < b),
}
every_width = pytest.mark.parametrize("bits", MASKS)
every_core = pytest.mark.parametrize("triple", CORES)


def operands(bits, signed):
    dtype = f"{'i' if signed else 'u'}{bits // 8}"
    a, b, limits = random_lanes(dtype, 1), random_lanes(dtype, 2), np.iinfo(dtype)
    a[:4], b[:4] = (limits.min, limits.max, 0, 5), (limits.max, limits.min, 0, 5)
    return a, b


def with_mask(lanes, truths):
    return number(lanes) | mask(truths) << 512


@every_core
@every_width
@pytest.mark.parametrize("sign", [0, 1])
def test_instructions_with_a_sign(triple, bits, sign):
    a, b = operands(bits, sign)
    pair, suffix, both = {"x0": a, "x1": b}, f"{bits}_vaddSign{sign}", f"x2 {MASKS[bits]}"
    for name, reference in WITH_SIGN.items():
        assert instruction(f"{name}_{suffix}", both, pair, triple) == with_mask(*reference(a, b)), name
    assert instruction(f"VLT_{suffix}", MASKS[bits], pair, triple) == mask(a < b)
    assert instruction(f"VGE_{suffix}", MASKS[bits], pair, triple) == mask(a >= b)
    absolute = "VABS_GTZ_" if triple == "aie2p" else "VABS_GTZ"
    assert instruction(absolute + suffix, both, {"x0": a}, triple) == with_mask(abs(a), a > 0)


@every_width
def test_instructions_without_a_sign(bits):
    a, b = operands(bits, True)
    pair, both, picks = {"x0": a, "x1": b}, f"x2 {MASKS[bits]}", random_lanes("u1", 3, len(a)) < 128
    for name, expected in ((f"VADD_{bits}", a + b), (f"VSUB_{bits}", a - b), ("VBAND", a & b), ("VBOR", a | b)):
        assert instruction(name, "x2", pair) == number(expected), name
    for name, clear, set_ in (("VSEL", a, b), ("VADDSUB", a + b, a - b)):
        result = instruction(f"{name}_{bits}", "x2", pair | {MASKS[bits]: mask(picks)})
        assert result == number(np.where(picks, set_, clear)), name
    assert instruction(f"VEQZ_{bits}", MASKS[bits], {"x0": a}) == mask(a == 0)
    assert instruction(f"VNEG_GTZ_{bits}", both, {"x0": a}) == with_mask(-a, a > 0)
    assert instruction(f"VBNEG_LTZ_s{bits}", both, {"x0": a}) == with_mask(~a, a < 0)


@pytest.mark.parametrize("sign", [0, 1])
@pytest.mark.parametrize("name", WITH_SIGN)
def test_an_intrinsic_takes_its_sign_as_an_operand(name, sign):
    a, b = operands(16, sign)
    body = f"""
        liveins: $x0, $x1, $r0
        %a:_(<32 x s16>) = COPY $x0
        %b:_(<32 x s16>) = COPY $x1
        %sign:_(s32) = COPY $r0
        %v:_(<32 x s16>), %m:_(s32) = G_INTRINSIC intrinsic(@.{name.lower().replace("_", ".")}16), %a, %b, %sign
        PseudoRET implicit $lr, implicit %v, implicit %m
    """
    assert run(body, number(a), number(b), sign).result == with_mask(*WITH_SIGN[name](a, b))


def test_a_sign_register_can_be_borrowed():
    a, b = operands(32, True)
    body = """
        liveins: $x0, $x1, $r0
        $vaddsign0 = COPY $r0
        $r16 = VLT_32_vaddSign0 $x0, $x1
        PseudoRET implicit $lr, implicit $r16
    """
    assert run(body, number(a), number(b), 1).result == mask(a < b)


def from_top_bits(wide):
    return lambda lanes: (lanes.astype(f"u{2 * lanes.itemsize}") << 8 * lanes.itemsize).view(wide)


def from_e4m3(lanes):
    exponent, fraction = (lanes >> 3 & 15).astype(int), lanes & 7
    return np.where(lanes >> 7, -1, 1) * np.where(exponent, (8 + fraction) * 2.0**exponent, 2.0 * fraction)


@pytest.mark.parametrize(
    ("triple", "format", "bits", "decode"),
    [
        ("aie2p", "bf16", 16, from_top_bits("f4")),
        ("aie2ps", "fp16", 16, lambda lanes: lanes.view("f2")),
        ("aie2ps", "bf8", 8, from_top_bits("f2")),
        ("aie2ps", "fp8", 8, from_e4m3),
    ],
)
def test_floats_compare_by_value(triple, format, bits, decode):
    # A clear bit in each exponent keeps the lanes finite, and a set one in each fraction keeps them from zero.
    a, b = (random_lanes(f"u{bits // 8}", seed) & (1 << bits) - 1 - (1 << bits - 3) | 1 for seed in (4, 5))
    pair, less, both = {"x0": a, "x1": b}, decode(a) < decode(b), f"x2 {MASKS[bits]}"
    assert instruction(f"VLT_{format}", MASKS[bits], pair, triple) == mask(less)
    assert instruction(f"VGE_{format}", MASKS[bits], pair, triple) == mask(~less)
    assert instruction(f"VMAX_LT_{format}", both, pair, triple) == with_mask(np.where(less, b, a), less)
    assert instruction(f"VMIN_GE_{format}", both, pair, triple) == with_mask(np.where(less, a, b), ~less)


@pytest.mark.parametrize("name", ["VLT_bf16", "VGE_bf16"])
def test_a_nan_is_neither_less_nor_greater(name):
    assert instruction(name, "r16", {"x0": np.full(32, 0x7FC0, "u2"), "x1": 0}) == 0
