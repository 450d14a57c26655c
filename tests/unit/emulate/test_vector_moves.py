"""Lane moves, shifts and shuffles against NumPy."""

import numpy as np
import pytest
from one_instruction import CORES, instruction, number, random_lanes

A, B = random_lanes("u1", 1), random_lanes("u1", 2)
SCALAR = 0x8899AABB_CCDDEEFF


@pytest.mark.parametrize("triple", CORES)
@pytest.mark.parametrize("bits", [8, 16, 32, 64])
def test_a_scalar_enters_and_leaves_a_lane(triple, bits):
    lanes, register = A.view(f"u{bits // 8}"), "l0" if bits == 64 else "r0"
    scalar, lane = {register: SCALAR % 2 ** max(bits, 32)}, np.array([SCALAR % 2**bits], lanes.dtype)
    for name, inputs, expected in (
        (f"VBCST_{bits}", scalar, [lane] * len(lanes)),
        (f"VINSERT_{bits}_mIdxImm0", {"x0": A} | scalar, [lane, lanes[1:]]),
        (f"VINSERT_{bits}_mR29_insert", {"x0": A, "r29": 5} | scalar, [lanes[:5], lane, lanes[6:]]),
        (f"VPUSH_hi_{bits}", {"x0": A} | scalar, [lanes[1:], lane]),
        (f"VPUSH_lo_{bits}", scalar | {"x0": A}, [lane, lanes[:-1]]),
        (f"VEXTBCST_{bits}_vec_extract_broadcast_r", {"x0": A, "r2": 3}, [lanes[3:4]] * len(lanes)),
    ):
        assert instruction(name, "x1", inputs, triple) == number(np.concatenate(expected)), name
    top = int(lanes.argmax())
    for sign, seen in enumerate((lanes, A.view(f"i{bits // 8}"))):
        name = f"VEXTRACT_{bits}_vec_extract_imm_vaddSign{sign}"
        assert instruction(name, register, {"x0": A}, triple, f", {top}") == int(seen[top]) % 2 ** max(bits, 32)


@pytest.mark.parametrize("count", [0, 1, 37, 64])
def test_a_shift_runs_from_one_vector_into_the_next(count):
    expected = number(np.concatenate([A[count:], B[:count]]))
    assert instruction("VSHIFT", "x2", {"x0": A, "x1": B, "r0": count}) == expected
    assert instruction("VSHIFT_ALIGN", "x2", {"x0": A, "s0": 0, "x1": B, "r30": count}) == expected


def test_a_step_moves_the_first_vector_by_its_own_amount():
    result = instruction("VSHIFT_ALIGN", "x2", {"x0": A, "s0": 3, "x1": B, "r30": 48})
    assert result == number(np.concatenate([A[16:32], B[:48]]))


BOTH = np.concatenate([A, B])


@pytest.mark.parametrize(
    ("modes", "expected"),
    [
        ((0, 28), BOTH[::2]),
        ((3, 27), BOTH.view("u2")[1::2]),
        ((9, 21), np.concatenate([A[16:32], A[48:], B[16:32], B[48:]])),
        ((16, 66), np.stack([A.view("u4"), B.view("u4")], axis=1)[:8]),
        ((23, 1), B),
        ((28, 88), A.view("u2").reshape(8, 4).T),
        ((35, 72), A.reshape(8, 8).T),
        ((38, 59), A.view("u2").reshape(16, 2)[:, ::-1]),
        ((39, 91), A.view("u2").reshape(2, 4, 4).swapaxes(1, 2)),
        ((53, 55), BOTH.view("u2").reshape(8, 8).T[4:]),
        ((54, 73), A.view("u4")[::-1]),
        ((55, 45), A.view("u4").byteswap()),
    ],
)
def test_each_core_numbers_its_shuffles_in_its_own_way(modes, expected):
    for triple, mode in zip(CORES, modes, strict=True):
        assert instruction("VSHUFFLE_vec_shuffle_x", "x2", {"x0": A, "x1": B, "r0": mode}, triple) == number(expected)


def test_a_broadcast_is_shuffled_with_zeros():
    interleaved = 18
    result = instruction("VBCSTSHFL_16_vec_broadcast_shuffle_x", "x0", {"r0": 0x1234, "r29": interleaved})
    assert result == number(np.array([0x1234, 0] * 16, "u2"))
    result = instruction("VEXTBCSTSHFL_16", "x1", {"x0": A, "r0": 7, "r29": interleaved})
    assert result == number(np.array([A.view("u2")[7], 0] * 16, "u2"))
