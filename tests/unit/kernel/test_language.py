"""Statements and operators of kernels, against the same function run by Python on NumPy's values."""

import operator

import numpy as np
import pytest
from gisel.targets.aie2p import kernel as aie
from gisel.targets.aie2p.kernel import int32, ptr, select, unrolled, v16int32
from ml_dtypes import bfloat16

pytestmark = pytest.mark.filterwarnings("ignore")
CORES = ["aie2p", "aie2ps"]


def swapping(x: ptr[int32], n: int32) -> int32:
    a, b = 0, 1
    for i in range(n):
        a, b = b, a + b
        x[i] = a
    return b


def searching(x: ptr[int32], n: int32) -> int32:
    total = 0
    for i in range(n - 1, -1, -2):
        if x[i] < 0 and not x[i + 1] > 20:
            continue
        if x[i] > 45 or total > 100:
            break
        if x[i] == 7:
            return -1
        total += x[i]
    return total


def collatz(x: ptr[int32], n: int32) -> int32:
    steps = 0
    while True:
        if n <= 1:
            return steps
        if n % 2:  # noqa: SIM108
            n = 3 * n + 1
        else:
            n = n // 2
        x[steps % 4] += n
        steps += 1


def containers(x: ptr[int32], n: int32) -> int32:
    sums, seen = [0, 0, 0], []
    for j in unrolled(2):
        seen.append(n)
        n += j + 1
    for i in range(n // 2):
        for j in unrolled(3):
            if x[i] > 0:
                sums[j] += x[i + j]
        for j in range(i):
            x[j] -= 1
    return sums[0] - 2 * sums[1] + 3 * sums[2] + seen[0] * seen[1]


def leaving_an_unrolled_loop(x: ptr[int32], n: int32) -> int32:
    found = -1
    for place in (4, 2, 9):
        if x[place] > 4 * n:
            found = place
            break
    return found


def chained_comparisons(x: ptr[int32], n: int32) -> int32:
    for i in range(16):
        if 0 <= i < n <= 6 or not -20 < x[i] < 20:
            x[i] = +n
    return 0


def steps_past_the_ends_of_int32(x: ptr[int32], n: int32) -> int32:
    count = 0
    for i in range(n, 2**31 - 1, 2**30):
        x[count] = i
        count += 1
    for i in range(-n, n - 2**30 - 2**30, -(2**30) - 7):
        x[count] = i
        count += 1
    return count


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize(
    "function",
    [
        *(swapping, searching, collatz, containers, leaving_an_unrolled_loop),
        *(chained_comparisons, steps_past_the_ends_of_int32),
    ],
)
def test_control_flow_is_pythons(function, core):
    kernel = aie.Kernel(function, core)
    for n in (0, 1, 6, 13):
        ours = np.random.default_rng(n).integers(-50, 50, 16, np.int32)
        theirs = ours.copy()
        assert kernel(ours, n) == function(theirs, n)
        np.testing.assert_array_equal(ours, theirs)


OPERATORS = "add sub mul floordiv mod and_ or_ xor lt le gt ge eq ne".split()


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int32", "uint32", "int64"])
def test_scalar_operators_are_numpys(dtype):
    type, functions = getattr(aie, dtype), [getattr(operator, name) for name in OPERATORS]
    functions += [lambda a, b: a << 3, lambda a, b: a >> (b & 7), lambda a, b: ~a, lambda a, b: -a, lambda a, b: abs(a)]

    @aie.kernel
    def apply(x: ptr[type], y: ptr[type], out: ptr[type], n: int32):
        for i in range(n):
            for k, function in enumerate(functions):
                out[k * n + i] = type(function(x[i], y[i]))

    x, y = (np.array(each).astype(dtype) for each in ([7, -7, 7, -7, 100, 0, -6], [2, 2, -2, -2, 100, 5, 3]))
    out = np.zeros((len(functions), len(x)), dtype)
    apply(x, y, out, len(x))
    np.testing.assert_array_equal(out, np.array([function(x, y).astype(dtype) for function in functions]))


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize(("name", "dtype"), [("v64int8", "i1"), ("v32uint16", "u2"), ("v16int32", "i4")])
def test_vector_arithmetic(name, dtype, core):
    vector = getattr(aie, name)

    def blend(x: ptr[vector], k: vector.element) -> vector:
        result = select(x[0] < x[1], x[0] * k + 3, (x[1] >> 2) ^ ~x[0])
        result[1] = result[-1]
        return result - vector(range(vector.lanes))

    x = np.random.default_rng(0).integers(0, 256, 128, np.uint8).view(dtype).reshape(2, -1)
    expected = np.where(x[0] < x[1], x[0] * 5 + 3, (x[1] >> 2) ^ ~x[0])
    expected[1] = expected[-1]
    np.testing.assert_array_equal(aie.Kernel(blend, core)(x, 5), expected - np.arange(vector.lanes, dtype=dtype))


@pytest.mark.parametrize("core", CORES)
def test_assigning_slices_and_choosing_between_scalars(core):
    def rearrange(v: v16int32, k: int32) -> v16int32:
        v[:8] = v[8:] + len(v)
        v[15:8:-2] = v[:4]
        v[4:7] = k
        return v + select(v > 25, k, 0)

    expected = np.arange(16, dtype=np.int32)
    found = aie.Kernel(rearrange, core)(expected, 100)
    expected[:8] = expected[8:] + 16
    expected[15:8:-2] = expected[:4]
    expected[4:7] = 100
    np.testing.assert_array_equal(found, expected + np.where(expected > 25, 100, 0))


@pytest.mark.parametrize("core", CORES)
def test_floats_and_conversions(core):
    def scale(x: aie.v32bfloat16, k: aie.float32, n: ptr[aie.int16]) -> aie.v32accfloat:
        n[0] = aie.int16(-k / 0.5)
        return aie.v32accfloat(abs(x) * 2) + aie.v32accfloat(aie.concat(x[16:], x[:16])) + k

    x, n = np.arange(-16, 16).astype(bfloat16), np.zeros(1, np.int16)
    floats = x.astype(np.float32)
    np.testing.assert_array_equal(aie.Kernel(scale, core)(x, 1.75, n), abs(floats) * 2 + np.roll(floats, 16) + 1.75)
    assert n[0] == -3


@pytest.mark.parametrize("core", CORES)
def test_shifting_through_an_accumulator(core):
    def halve(x: aie.v32int16, y: aie.v32int16) -> aie.v32int16:
        aie.set_rnd(1)
        aie.set_satmode(1)
        return aie.srs(aie.v32int16, aie.ups(aie.v32acc32, x, 2) + aie.mul_elem(x, y), 3)

    x, y = np.random.default_rng(0).integers(-900, 900, (2, 32), np.int16)
    expected = np.ceil((4.0 * x + 1.0 * x * y) / 8).clip(-(2**15), 2**15 - 1)
    np.testing.assert_array_equal(aie.Kernel(halve, core)(x, y), expected)


@pytest.mark.parametrize("core", CORES)
def test_unaligned_vectors_and_copies_of_a_pointer(core):
    def gather(source: ptr[aie.int8], out: ptr[v16int32], n: int32):
        start, state = (source + 3).view(ptr[v16int32]), aie.fifo_state_t()
        for _ in range(2):
            moving = start
            aie.fifo_ld_reset(moving, state)
            for _ in range(n):
                out[0] = aie.fifo_ld_pop(moving, state)
                out += 1

    source, out = np.arange(256).astype(np.int8), np.zeros((2, 32), np.int32)
    aie.Kernel(gather, core)(source, out, 2)
    assert out.tobytes() == source[3:131].tobytes() * 2


def test_a_kernel_is_inlined_into_another():
    @aie.kernel
    def clamp(x: int32, limit: int32 = 10) -> int32:
        if x > limit:
            return limit
        x += 1
        return x

    @aie.kernel
    def outer(x: int32) -> int32:
        return clamp(x) * 100 + clamp(x, limit=3) * 10 + x

    assert [outer(2), outer(x=5)] == [332, 635]
    assert "clamp" not in outer.ir


def test_every_stage_prints_and_runs():
    kernel, x = aie.kernel(swapping), np.zeros(4, np.int32)
    assert "phi i32" in kernel.ir and "alloca" not in kernel.ir
    for after, word in (("irtranslator", "G_PHI"), ("regbankselect", "gprregbank"), ("instruction-select", "= PHI")):
        for opt_level in (0, 2):
            assert word in str(kernel.compile(after, opt_level=opt_level))
            outcome = kernel.run(x, 4, after=after, opt_level=opt_level)
            assert (outcome.result, outcome.buffers[0].tolist()) == (5, [1, 1, 2, 3])
    assert not x.any()
