"""Values and float formats, against Python's integers and NumPy's own conversions."""

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gisel.emulate.floats import BF16, F16, F32
from gisel.emulate.values import concat, constant, undefined

quick = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@quick
@given(st.integers(1, 130), st.integers(1, 130), st.data())
def test_lanes_are_the_bits_of_one_number(first, second, data):
    number = data.draw(st.integers(0, (1 << first * second) - 1))
    lanes = constant(number, first * second).as_lanes(first).as_lanes(second)
    assert lanes.data[0].tolist() == [number >> lane * second & (1 << second) - 1 for lane in range(first)]


@quick
@given(st.lists(st.integers(1, 100), min_size=2, max_size=4), st.data())
def test_a_slice_keeps_bits_and_their_definedness(sizes, data):
    number = data.draw(st.integers(0, (1 << sizes[1]) - 1))
    whole = concat([undefined(sizes[0]), constant(number, sizes[1]), *map(undefined, sizes[2:])])
    part = whole.slice(sizes[0] - 1, sizes[1] + 1).as_scalar()
    assert (part.data[0, 0] >> 1, part.undefined_bits[0, 0]) == (number, 1)


@pytest.mark.parametrize(("format", "dtype"), [(F16, np.float16), (BF16, ml_dtypes.bfloat16), (F32, np.float32)])
def test_floats_round_as_numpy_does(format, dtype):
    source = np.float64 if format is F32 else np.float32
    noise = np.random.default_rng(1).bytes(400_000)
    with np.errstate(all="ignore"):
        floats = np.frombuffer(noise, source)
        floats = floats[~np.isnan(floats)]
        wanted = floats.astype(dtype)
        encoded = format.encode(floats.astype(np.float64))
        assert encoded.tobytes() == wanted.tobytes()
        assert format.decode(encoded).tobytes() == wanted.astype(np.float64).tobytes()
