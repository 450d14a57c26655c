"""Multiplies float matrices in bfp16, where each eight numbers share an exponent.

python examples/bfp16_matmul.py
"""

import numpy as np
from gisel.targets.aie2p import kernel as aie
from gisel.targets.aie2p.kernel import int32, ptr, v8int8, v64accfloat, v64bfp16ebs8, v64int8

NEAREST_EVEN = 12


@aie.kernel
def matmul(a: ptr[v64accfloat], bt: ptr[v64accfloat], c: ptr[v64accfloat], rows: int32, depth: int32, columns: int32):
    """`c = a @ bt.T`. The matrices are stored, and counted, in tiles of 8 x 8."""
    aie.set_rnd(NEAREST_EVEN)
    for i in range(rows):
        for j in range(columns):
            total = v64accfloat(0)
            for k in range(depth):
                left = aie.to_v64bfp16ebs8(a[i * depth + k])
                right = aie.to_v64bfp16ebs8(bt[j * depth + k])
                total = aie.mac_8x8_8x8T(left, right, total)
            c[i * columns + j] = total


@aie.kernel
def round_trip(tiles: ptr[v64accfloat], count: int32):
    """No instruction turns bfp16 into floats, so it is multiplied by the identity: 64 * 2 ** (127 - 133) is 1."""
    aie.set_rnd(NEAREST_EVEN)
    identity = v64bfp16ebs8(mantissa=v64int8(64 * np.eye(8, dtype=int)), exponent=v8int8(127))
    for i in range(count):
        tiles[i] = aie.mul_8x8_8x8T(aie.to_v64bfp16ebs8(tiles[i]), identity)


def tiled(matrix):
    return matrix.reshape(len(matrix) // 8, 8, -1, 8).swapaxes(1, 2).copy()


def in_bfp16(matrix):
    """The rounded numbers, and the step between the numbers that each one's block can hold."""
    blocks = matrix.astype(np.float64).reshape(-1, 8)
    steps = np.ldexp(np.ones(8), np.frexp(abs(blocks).max(axis=1, keepdims=True))[1] - 7)
    rounded = np.minimum(np.rint(blocks / steps), 127) * steps
    return rounded.reshape(matrix.shape), steps.reshape(matrix.shape)


def main():
    random = np.random.default_rng(0)
    a, bt = random.standard_normal((16, 32), np.float32), random.standard_normal((24, 32), np.float32)
    (rounded_a, steps_a), (rounded_bt, steps_bt) = in_bfp16(a), in_bfp16(bt)

    tiles = tiled(a)
    round_trip(tiles, 8)
    np.testing.assert_array_equal(tiles, tiled(rounded_a))

    c, depth = tiled(np.zeros((16, 24), np.float32)), 4
    matmul(tiled(a), tiled(bt), c, 2, depth, 3)
    # The sum is rounded to a float once for each tile.
    summing = depth * 2.0**-24 * (abs(rounded_a) @ abs(rounded_bt).T)
    assert (abs(c - tiled(rounded_a @ rounded_bt.T)) <= tiled(summing)).all()
    # Conversion moves each factor by less than one step.
    converting = steps_a @ abs(bt).T + abs(rounded_a) @ steps_bt.T
    exact = tiled(a.astype(np.float64) @ bt.T)
    assert (abs(c - exact) <= tiled(converting + summing)).all()
    print(f"16x32 by 32x24: the largest error is {abs(c - exact).max() / abs(exact).max():.2%} of the largest result")
    print(f"it takes {matmul.run(tiled(a), tiled(bt), c, 2, depth, 3).cycles} cycles of the model, and multiplies by")
    print(*(line for line in matmul.to_assembly().splitlines() if "vconv" in line or "vmac" in line), sep="\n")


if __name__ == "__main__":
    main()
