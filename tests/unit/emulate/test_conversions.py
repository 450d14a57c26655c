"""SRS, UPS, packing and the float conversions against references in exact arithmetic."""

import math
from fractions import Fraction

import numpy as np
import pytest
from one_operation import bfloats, from_bfloats, instruction, intrinsic, run

HALF = Fraction(1, 2)
DIRECTED = [math.floor, math.ceil, math.trunc, lambda q: math.ceil(q) if q > 0 else math.floor(q)]
TIES = [*DIRECTED, round, lambda q: math.floor(q) | 1]
MODES = [*range(4), *range(8, 14)]


def rounded(q, mode):
    return DIRECTED[mode](q) if mode < 8 else TIES[mode - 8](q) if q % 1 == HALF else round(q)


def limited(number, bits, signed, saturation):
    most = 2 ** (bits - signed) - 1
    least = (-most if saturation == 3 else -most - 1) if signed else 0
    return (min(max(number, least), most) if saturation else number) % 2**bits


def integers(bits, count, signed=True):
    """Of every magnitude, with both extremes."""
    generator, dtype = np.random.default_rng(bits), np.dtype(f"{'ui'[signed]}{bits // 8}")
    limits = np.iinfo(dtype)
    lanes = generator.integers(limits.min, limits.max, count, dtype) >> generator.integers(
        bits, size=count, dtype=dtype
    )
    lanes[:2] = limits.min, limits.max
    return lanes


def lanes_of(outcome, bits):
    return outcome.result_as(f"u{bits // 8}").tolist()


@pytest.mark.parametrize("signed", [0, 1])
@pytest.mark.parametrize(("wide", "ratio"), [(32, 2), (32, 4), (64, 2), (64, 4)])
@pytest.mark.parametrize("shift", [0, 1, 3, 31])
def test_srs_rounds_and_then_saturates(shift, wide, ratio, signed):
    bits = wide // ratio
    source = integers(wide, 512 // bits)
    settings = [{"crrnd": mode, "crsat": saturation} for mode in MODES for saturation in (0, 1, 3)]
    called = intrinsic("aie2p", f"I512.v{len(source)}.acc{wide}.srs", [source, shift, signed], *settings)
    form, register = ("2x_mv_x_srs_cm", "cml0") if ratio == 2 else ("4x_mv_x_srs_dm", "dm0")
    samples = [{register: source, "s0": shift, "crsrsmode": wide // 64} | setting for setting in settings]
    executed = instruction("aie2ps", f"VSRS_{form}_srsSign{signed}", "$x0", f"${register}, $s0", *samples)
    for setting, *outcomes in zip(settings, called, executed, strict=True):
        whole = [rounded(Fraction(lane, 2**shift), setting["crrnd"]) for lane in source.tolist()]
        expected = [limited(lane, bits, signed, setting["crsat"]) for lane in whole]
        assert [lanes_of(outcome, bits) for outcome in outcomes] == [expected] * 2, setting


@pytest.mark.parametrize("signed", [0, 1])
@pytest.mark.parametrize(("wide", "shift"), [(32, 0), (32, 16), (32, 20), (64, 5), (64, 32), (64, 59)])
def test_ups_extends_shifts_and_saturates(wide, shift, signed):
    source = integers(wide // 2, 1024 // wide, signed)
    settings = [{"crsat": saturation} for saturation in (0, 1, 3)]
    called = intrinsic("aie2ps", f"acc{wide}.v{len(source)}.I512.ups", [source, shift, signed], *settings)
    samples = [{"p0": np.tile(source, 2), "s0": shift, "crupsmode": wide // 64} | each for each in settings]
    name = f"VLDA_UPS_2x_dmx_lda_ups_x2c_idx_imm_upsSign{signed}"
    loaded = instruction("aie2p", name, "$cml0", "$s0, $p0, 64", *samples)
    for setting, *outcomes in zip(settings, called, loaded, strict=True):
        expected = [limited(lane << shift, wide, True, setting["crsat"]) for lane in source.tolist()]
        assert [lanes_of(outcome, wide) for outcome in outcomes] == [expected] * 2


@pytest.mark.parametrize("signed", [0, 1])
@pytest.mark.parametrize("saturation", [0, 1, 3])
def test_a_packing_store_takes_its_lane_width_from_a_register(signed, saturation):
    source = integers(16, 32, signed)
    samples = [{"p0": np.zeros(32, np.uint8), "x0": source, "crpacksize": n, "crsat": saturation} for n in (0, 1)]
    name = f"VST_PACK_dmw_sts_pack_idx_imm_packSign{signed}"
    nibbles, octets = (each.buffers[0].tolist() for each in instruction("aie2p", name, "", "$x0, $p0, 0", *samples))
    assert octets == [limited(lane, 8, signed, saturation) for lane in source.tolist()]
    lanes = [limited(lane, 4, signed, saturation) for lane in source.view(f"{'ui'[signed]}1").tolist()]
    assert nibbles == [low | high << 4 for low, high in zip(lanes[::2], lanes[1::2], strict=True)]


@pytest.mark.parametrize(("signed", "expected"), [(0, [15, 7, 1, 8]), (1, [-1, 7, 1, -8])])
def test_unpacking_nibbles_starts_with_the_low_one(signed, expected):
    [outcome] = intrinsic("aie2p", "unpack.I512.I8.I4", [np.tile(np.uint8([0x7F, 0x81]), 16), signed])
    assert outcome.result_as(np.int8).tolist() == expected * 16


@pytest.mark.parametrize(
    ("name", "fraction_bits", "decode"),
    [
        ("bf16", 7, lambda outcome: from_bfloats(outcome.result_as(np.uint16))),
        ("float16", 10, lambda outcome: outcome.result_as(np.float16)),
        ("bfloat8", 2, lambda outcome: (outcome.result_as(np.uint8).astype(np.uint16) << 8).view(np.float16)),
    ],
)
def test_narrowing_a_float_follows_the_rounding_mode(name, fraction_bits, decode):
    # Quarters of the last place, on both sides of zero and up to the next power of two.
    steps = [sign * (2 ** (fraction_bits + 1) - Fraction(n, 4)) for sign in (1, -1) for n in range(1, 17)]
    arguments = [np.float32([step / 8 for step in steps]), *[0] * (fraction_bits == 2)]
    outcomes = intrinsic("aie2ps", f"v32accfloat.to.v32{name}", arguments, *({"crrnd": mode} for mode in MODES))
    for mode, outcome in zip(MODES, outcomes, strict=True):
        assert decode(outcome).tolist() == [rounded(step, mode) / 8 for step in steps], mode


def test_fp16_overflows_to_infinity_unless_it_saturates():
    source = np.tile(np.float32([65520, -1e9]), 8)
    plain, saturated = intrinsic("aie2ps", "v16accfloat.to.v16float16", [source], *({"crfpconvsat": n} for n in (0, 1)))
    assert plain.result_as(np.float16).tolist() == [np.inf, -np.inf] * 8
    assert saturated.result_as(np.float16).tolist() == [65504, -65504] * 8


def test_a_tiny_negative_float_is_no_tie():
    [outcome] = intrinsic("aie2ps", "v16accfloat.to.v16float16", [np.full(16, -1e-38, np.float32)], {"crrnd": 8})
    assert lanes_of(outcome, 16) == [0x8000] * 16


@pytest.mark.parametrize("shift", [-2, 0, 8])
def test_fixed_point_scales_by_the_shift(shift):
    source = bfloats(np.linspace(-37, 41, 16))
    [floors] = intrinsic("aie2p", "v16bf16.to.v16i32", [source, shift])
    assert floors.result_as(np.int32).tolist() == np.floor(from_bfloats(source) * 2.0**shift).tolist()
    assert intrinsic("aie2p", "fx2flt", [-100, shift])[0].result_as(np.float32) == -100 / 2.0**shift
    assert intrinsic("aie2p", "flt2fx", [-7.3, shift])[0].result_as(np.int32) == round(-7.3 * 2.0**shift)


def test_a_scalar_function_converts_its_operand_and_its_result():
    name = "INVSQRT_mOptConvDel_mRx_mOptConv"
    [outcome] = instruction("aie2p", name, "$r0", "$s3, $r1, $s2", {"s3": 10, "r1": 16 << 4, "s2": 4})
    assert outcome.result == 256
    assert any("approximates" in caveat for caveat in outcome.rests_on)


@pytest.mark.parametrize("block", [8, 16])
@pytest.mark.parametrize("mode", [0, 2, 12])
def test_a_bfp16_block_shares_its_largest_exponent(block, mode):
    generator = np.random.default_rng(0)
    source = np.float32(
        generator.uniform(1, 1.9, 64) * generator.choice([-1, 1], 64) * 2.0 ** generator.integers(-4, 4, 64)
    )
    [outcome] = intrinsic("aie2p", f"v64accfloat.to.v64bfp16ebs{block}", [source], {"crrnd": mode})
    powers = np.floor(np.log2(abs(source))).reshape(-1, block).max(axis=1).repeat(block).astype(int)
    mantissas = [rounded(Fraction(lane), mode) for lane in (source * 2.0 ** (6 - powers)).tolist()]
    assert outcome.result_as(np.int8)[:64].tolist() == mantissas
    assert outcome.result_as(np.uint8)[64:].tolist() == (powers[::8] + 127).tolist()


def test_two_bfp16_blocks_join_under_the_larger_exponent():
    exponents = np.uint8([130, 128] * 4)
    [outcome] = intrinsic(
        "aie2p", "v64bfp16ebs8.to.v64bfp16ebs16", [np.full(64, -65, np.int8), exponents], {"crrnd": 0}
    )
    assert outcome.result_as(np.int8)[:64].tolist() == ([-65] * 8 + [-17] * 8) * 4
    assert outcome.result_as(np.uint8)[64:].tolist() == [130] * 8


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("I256.v16.acc32.srs", [np.arange(16, dtype=np.int32), 40, 1]),
        ("v32accfloat.to.v32float8", [np.ones(32, np.float32), 3]),
        ("flt2fx", [1e20, 0]),
    ],
)
def test_a_value_that_no_source_gives_is_called_opaque(name, arguments):
    assert any("opaque" in caveat for caveat in intrinsic("aie2ps", name, arguments)[0].rests_on)


@pytest.mark.parametrize(
    ("format", "whole", "parts"), [("mx9", "$ex0", "$x0 $g0 $e0"), ("mx6", "$fewl0", "$wl0 $fl0 $gl0 $el0")]
)
def test_the_parts_of_an_mx_vector_are_its_sub_registers(format, whole, parts):
    source = np.float32(np.random.default_rng(0).normal(size=64))
    [called] = intrinsic("aie2ps", f"v64accfloat.to.v64{format}", [source])
    state = "implicit-def $srf2bflags, implicit $crf2bmask, implicit $crrnd"
    [executed] = run("aie2ps", [f"{whole} = VCONV_{format}_fp32 $dm0, {state}"], parts.split(), [{"dm0": source}])
    assert (called.result, called.warnings) == (executed.result, [])
