"""The five rows of `aievec.mul_elem`, from MIR to selected code, against NumPy."""

import numpy as np
import pytest
from ml_dtypes import bfloat16

import gisel

CORES = ["aie2p", "aie2ps"]
ROWS = {
    "i8": (32, np.int8, np.int32),
    "i16": (32, np.int16, np.int32),
    "i32": (16, np.int32, np.int64),
    "bf16": (16, bfloat16, np.float32),
    "f32": (16, np.float32, np.float32),
}
F32_BOUND = 2.0**-24 + 2.0**-29


def program(row, core):
    lanes, factor, product = ROWS[row]
    bits, wide = (8 * np.dtype(each).itemsize for each in (factor, product))
    first, second = ("$wl0", "$wl2") if lanes * bits == 256 else ("$x0", "$x2")
    result = "$bmll0" if lanes * wide == 512 else "$cml0"
    text = f"""
name: f
body: |
  bb.0:
    liveins: {first}, {second}
    %a:_(<{lanes} x s{bits}>) = COPY {first}
    %b:_(<{lanes} x s{bits}>) = COPY {second}
    %c:_(<{lanes} x s{wide}>) = G_INTRINSIC intrinsic(@aievec.mul_elem), %a, %b, {int("f" in row)}
    {result} = COPY %c
    PseudoRET implicit $lr, implicit {result}
"""
    return gisel.parse("---" + text, core)


def products(row, core, lhs, rhs, opt_level=2):
    lanes, factor, product = ROWS[row]
    compiled = program(row, core).run(opt_level=opt_level, options={"gisel-no-fallback": True})
    outcomes = compiled.call_each("f", zip(*(x.astype(factor).reshape(-1, lanes) for x in (lhs, rhs)), strict=True))
    assert not any(each.warnings for each in outcomes)
    return np.concatenate([each.result_as(product) for each in outcomes])


def all_pairs(values):
    return [each.ravel() for each in np.meshgrid(values, values)]


def random_floats(seed, count):
    random = np.random.default_rng(seed)
    sizes = np.ldexp(random.uniform(1, 2, (2, count)), random.integers(-39, 63, (2, count)))
    return (sizes * random.choice([-1, 1], (2, count))).astype(np.float32)


@pytest.mark.parametrize("opt_level", [0, 2])
@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("row", ["i8", "i16", "i32"])
def test_integers_are_exact(row, core, opt_level):
    limits = np.iinfo(ROWS[row][1])
    middle = 1 << limits.bits // 2 - 1
    edges = [limits.min, limits.max, -1, 0, 1, middle, -middle, 2 * middle - 1]
    lhs, rhs = all_pairs([*edges, *np.random.default_rng(0).integers(limits.min, limits.max, 24)])
    np.testing.assert_array_equal(products(row, core, lhs, rhs, opt_level), lhs * rhs)


@pytest.mark.parametrize("core", CORES)
def test_bf16_is_exact(core):
    lhs, rhs = random_floats(1, 1024).astype(bfloat16).astype(np.float64)
    np.testing.assert_array_equal(products("bf16", core, lhs, rhs), lhs * rhs)


@pytest.mark.parametrize("core", CORES)
def test_f32_is_within_its_bound(core):
    lhs, rhs = random_floats(2, 8192)
    lhs[:16], rhs[:16] = np.nextafter(np.float32(2.0**-102), np.float32(0)), rhs[:16] % 1 * 2.0**40 + 2.0**30
    exact = lhs.astype(np.float64) * rhs
    assert (abs(products("f32", core, lhs, rhs) - exact) <= F32_BOUND * abs(exact)).all()


@pytest.mark.parametrize("core", CORES)
def test_f32_keeps_zeros_infinities_and_nans(core):
    low_nan = np.uint32(0x7F800001).view(np.float32)
    largest = np.finfo(np.float32).max
    lhs, rhs = all_pairs(np.array([0.0, -0.0, np.inf, -np.inf, low_nan, largest, -1, 1 + 2.0**-20], np.float32))
    with np.errstate(all="ignore"):
        expected = lhs * rhs
    found = products("f32", core, lhs, rhs)
    np.testing.assert_array_equal(found, expected)
    assert (np.signbit(found) == np.signbit(expected))[~np.isnan(expected)].all()


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize(("row", "count"), [("i8", 1), ("i16", 1), ("i32", 4), ("bf16", 1), ("f32", 13)])
def test_the_multiplier_does_the_work_and_refines_the_meaning(row, count, core):
    source = program(row, core)
    [verdict] = source.check(samples=256)
    assert verdict.verdict == "equal" and verdict.defined > 200, verdict
    code = str(source.run())
    assert sum(code.count(f" = {name}_") for name in ("VMUL", "VMAC", "VMSC")) == count
    assert "PseudoJL" not in code
