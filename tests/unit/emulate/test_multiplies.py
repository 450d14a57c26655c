"""Products and sums of accumulators against NumPy."""

import re
from itertools import product

import numpy as np
import pytest
from mir_text import function
from one_operation import bfloats, from_bfloats, instruction, intrinsic

import gisel
from gisel.emulate.meanings import semantics_of
from gisel.registry import find_target

SIGNED = 0x300


def conf(amode, bmode, variant):
    return amode << 1 | bmode << 3 | variant << 5


def noise(bits, dtype, seed):
    return np.random.default_rng(seed).integers(256, size=bits // 8, dtype=np.uint8).view(dtype)


def matrix(rows, depth, columns):
    return lambda a, b: a[: rows * depth].reshape(rows, depth) @ b[: depth * columns].reshape(depth, columns)


def paired(a, b):
    return (a * b).reshape(2, -1).sum(axis=0)


def sliding(outputs, taps, channels):
    def reference(a, b):
        columns = [np.correlate(a[n::channels], b[n::channels][:taps])[:outputs] for n in range(channels)]
        return np.stack(columns, axis=1)

    return reference


@pytest.mark.parametrize(
    ("core", "mode", "sizes", "lane_bytes", "reference"),
    [
        ("aie2p", (0, 1, 0), (512, 512), (1, 1), matrix(8, 8, 8)),
        ("aie2p", (0, 1, 1), (512, 512), (1, 1), np.multiply),
        ("aie2p", (0, 1, 1), (1024, 1024), (1, 1), paired),
        ("aie2p", (0, 2, 0), (512, 512), (2, 1), matrix(8, 4, 8)),
        ("aie2p", (0, 3, 0), (512, 512), (2, 2), matrix(8, 2, 8)),
        ("aie2p", (0, 3, 1), (1024, 1024), (2, 2), np.multiply),
        ("aie2p", (1, 0, 0), (512, 512), (4, 2), matrix(4, 2, 8)),
        ("aie2p", (1, 2, 0), (512, 512), (2, 1), matrix(4, 8, 8)),
        ("aie2p", (1, 3, 0), (512, 512), (2, 2), matrix(4, 4, 8)),
        ("aie2p", (1, 3, 2), (1024, 1024), (2, 2), paired),
        ("aie2ps", (0, 0, 0), (512, 512), (1, 1), matrix(8, 8, 8)),
        ("aie2ps", (0, 0, 2), (1024, 512), (1, 1), sliding(8, 8, 8)),
        ("aie2ps", (0, 0, 4), (1024, 512), (1, 1), sliding(64, 8, 1)),
        ("aie2ps", (0, 0, 6), (512, 1024), (1, 1), matrix(4, 8, 16)),
        ("aie2ps", (1, 1, 0), (512, 512), (2, 2), matrix(4, 4, 8)),
        ("aie2ps", (1, 1, 1), (1024, 512), (2, 2), sliding(4, 4, 8)),
        ("aie2ps", (1, 1, 2), (512, 512), (2, 2), np.multiply),
        ("aie2ps", (1, 1, 3), (1024, 512), (2, 2), sliding(32, 4, 1)),
    ],
)
def test_an_integer_product_has_the_shape_and_signs_of_its_conf_word(core, mode, sizes, lane_bytes, reference):
    wide = np.int64 if mode[0] else np.int32
    for signs in product((0, 1), repeat=2):
        a, b = (noise(sizes[n], f"{'ui'[signs[n]]}{lane_bytes[n]}", n) for n in (0, 1))
        accumulator = noise(2048, wide, 2)
        word = conf(*mode) | signs[0] << 9 | signs[1] << 8
        [outcome] = intrinsic(core, f"I{sizes[0]}.I{sizes[1]}.ACC2048.mac.conf", [a, b, accumulator, word])
        expected = accumulator + reference(a.astype(np.int64), b.astype(np.int64)).ravel().astype(wide)
        assert outcome.result_as(wide).tolist() == expected.tolist()
        assert not any("opaque" in caveat for caveat in outcome.rests_on)


@pytest.mark.parametrize(("mnemonic", "sign"), [("VADDMAC", 1), ("VADDMSC", -1)])
def test_each_sample_has_its_own_conf_word(mnemonic, sign):
    a, b = (noise(1024, np.int16, n) for n in (0, 1))
    first, second = (noise(2048, np.uint8, n) for n in (2, 3))
    cases = list(product((0, 1), repeat=6))
    samples = [
        {"y2": a, "y3": b, "dm0": first, "dm1": second}
        | {"r0": conf(amode, 3, 1 + amode) | SIGNED | zero | shift << 10 | p << 11 | q << 12 | r << 13}
        for amode, zero, shift, p, q, r in cases
    ]
    name = f"{mnemonic}_vmac_cm2_add_reg_vmul_cm_core_Y_Y"
    outcomes = instruction("aie2p", name, "$dm0", "$dm0, $dm1, $y2, $y3, $r0", *samples)
    for (amode, zero, shift, p, q, r), outcome in zip(cases, outcomes, strict=True):
        wide = np.int64 if amode else np.int32
        products = (paired if amode else np.multiply)(a.astype(wide), b.astype(wide))
        start = (first.view(wide) << 16 * shift) * (1 - zero)
        expected = start * (-1) ** q + products * sign * (-1) ** p + second.view(wide) * (-1) ** r
        assert outcome.result_as(wide).tolist() == expected.tolist()


def test_a_scalar_factor_serves_every_lane():
    a = noise(512, np.int8, 0)
    [outcome] = intrinsic("aie2ps", "I512.char.ACC2048.negmul.conf", [a, 0x12FD, conf(0, 0, 1) | SIGNED])
    assert outcome.result_as(np.int32).tolist() == [3 * lane for lane in a.tolist()]


def test_a_bf16_product_is_added_before_it_is_rounded():
    generator = np.random.default_rng(0)
    a, b = bfloats(generator.normal(size=(2, 32)))
    accumulator = np.float32(generator.normal(size=32))
    a[0], b[0], accumulator[0] = 0, 0, -0.0
    [outcome] = intrinsic("aie2p", "I512.I512.ACC1024.bf.msc.conf", [a, b, accumulator, 60])
    expected = np.float32(accumulator - from_bfloats(a).astype(np.float64) * from_bfloats(b))
    assert outcome.result_as(np.uint32).tolist() == expected.view(np.uint32).tolist()


def test_aie2ps_takes_each_float_format_from_the_conf_word():
    a, b = (np.random.default_rng(n).integers(-7, 8, size=64) / 4 for n in (0, 1))
    arguments = [bfloats(a[:32]), np.float16(b), conf(2, 3, 2) | 1 << 24]
    [outcome] = intrinsic("aie2ps", "bf16.I512.fp16.I1024.ACC1024.bf.mul.conf", arguments)
    assert outcome.result_as(np.float32).tolist() == matrix(4, 8, 8)(a, b).ravel().tolist()
    # These bytes are 2 as e4m3, and those of b are the upper halves of fp16.
    arguments = [np.full(64, 0x40, np.uint8), np.float16(b).view(np.uint8)[1::2], conf(2, 2, 0) | 1 << 25]
    [outcome] = intrinsic("aie2ps", "fp8.I512.fp8.I512.ACC2048.bf.mul.conf", arguments)
    assert outcome.result_as(np.float32).tolist() == matrix(8, 8, 8)(np.full(64, 2), b).ravel().tolist()


def test_the_bfp16_product_transposes_its_second_factor():
    a, b = (noise(512, np.int8, n) for n in (0, 1))
    exponents_a, exponents_b = (120 + noise(64, np.uint8, n) % 16 for n in (2, 3))
    left, right = (m.reshape(8, 8) * 2.0 ** (e[:, None] - 133.0) for m, e in ((a, exponents_a), (b, exponents_b)))
    [called] = intrinsic("aie2p", "BFP576.BFP576.ACC2048.mul.conf", [a, exponents_a, b, exponents_b, 780])
    sample = {"x0": a, "e0": exponents_a, "x1": b, "e1": exponents_b, "r0": 780}
    [executed] = instruction("aie2p", "VMUL_f_vmul_bfp_vmul_bfp_core_EX_EX", "$dm0", "$ex0, $ex1, $r0", sample)
    assert called.result == executed.result
    assert called.result_as(np.float32).tolist() == (left @ right.T).ravel().tolist()


@pytest.mark.parametrize(("verb", "reference"), [("add", np.add), ("sub", np.subtract), ("neg", np.negative)])
def test_sums_of_accumulators(verb, reference):
    floats = list(np.float32(np.random.default_rng(0).normal(size=(reference.nin, 64))))
    wide = [noise(2048, np.int64, n) for n in range(reference.nin)]
    for kind, operands, word in ((".accfloat", floats, 60), ("", wide, conf(1, 0, 0))):
        [outcome] = intrinsic("aie2p", f"ACC2048{kind}.{verb}.conf", [*operands, word])
        assert outcome.result_as(operands[0].dtype).tolist() == reference(*operands).tolist()


def test_an_unknown_conf_word_is_called_opaque():
    factor = noise(512, np.int8, 0)
    [outcome] = intrinsic("aie2p", "I512.I512.ACC2048.mul.conf", [factor, factor, conf(0, 1, 7)])
    assert any("opaque" in caveat for caveat in outcome.rests_on)


@pytest.mark.parametrize("core", ["aie2p", "aie2ps"])
def test_all_arithmetic_has_a_meaning(core):
    target = find_target(core)
    family = re.compile(
        r"^V(NEG)?MUL|^V(ADD)?M[AS]C|_v(acc|neg|mac)|SRS|UPS|PACK|V(LDA|ST|)(_.D)?_?CONV|\.conf$|\.to\."
    )
    declared = [
        table[name] for table in (target.opcodes, target.intrinsics) for name in table.names() if family.search(name)
    ]
    assert len(declared) > 400
    assert [each.name for each in declared if not semantics_of(target).find(each)] == []


def test_a_narrow_product_stays_defined_in_a_wide_instruction():
    callee = "intrinsic(@llvm.aie2p.I512.I512.ACC512.bf.mac.conf)"
    body = f"""
        liveins: $x0, $x1, $bmll0, $r0
        %a:_(<32 x s16>) = COPY $x0
        %b:_(<32 x s16>) = COPY $x1
        %acc:_(<16 x s32>) = COPY $bmll0
        %conf:_(s32) = COPY $r0
        %sum:_(<16 x s32>) = G_INTRINSIC_W_SIDE_EFFECTS {callee}, %a, %b, %acc, %conf
        PseudoRET implicit $lr, implicit %sum
    """
    [verdict] = gisel.parse(function(body)).check("legalizer", "regbankselect", "instruction-select", samples=256)
    assert (verdict.verdict, verdict.defined) == ("equal", 256)
