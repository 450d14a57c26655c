"""Multiplies vectors lane by lane into accumulators: the five rows of `aievec.mul_elem`, on both cores.

python examples/mul_elem.py
"""

import numpy as np
from gisel.targets.aie2p import kernel as aie
from gisel.targets.aie2p.kernel import int32, ptr
from ml_dtypes import bfloat16

# The kernel's types, NumPy's, and the bound on the relative error.
ROWS = [
    (aie.v32int8, aie.v32acc32, np.int8, np.int32, 0),
    (aie.v32int16, aie.v32acc32, np.int16, np.int32, 0),
    (aie.v16int32, aie.v16acc64, np.int32, np.int64, 0),
    (aie.v16bfloat16, aie.v16accfloat, bfloat16, np.float32, 0),
    (aie.v16float, aie.v16accfloat, np.float32, np.float32, 2.0**-24 + 2.0**-29),
]


def kernel_for(vector, accumulator):
    @aie.kernel
    def multiply(lhs: ptr[vector], rhs: ptr[vector], out: ptr[accumulator], count: int32):
        for i in range(count):
            out[i] = aie.mul_elem(lhs[i], rhs[i])

    return multiply


def main():
    random = np.random.default_rng(0)
    for vector, accumulator, factor, product, bound in ROWS:
        shape = (2, 16, vector.lanes)
        if np.issubdtype(factor, np.integer):
            lhs, rhs = random.integers(np.iinfo(factor).min, np.iinfo(factor).max, shape, factor, endpoint=True)
            exact = lhs.astype(np.int64) * rhs
        else:
            lhs, rhs = random.standard_normal(shape).astype(factor)
            exact = lhs.astype(np.float64) * rhs.astype(np.float64)
        for core in ("aie2p", "aie2ps"):
            kernel, out = kernel_for(vector, accumulator).for_target(core), np.zeros(lhs.shape, product)
            kernel(lhs, rhs, out, len(out))
            assert (abs(out - exact) <= bound * abs(exact)).all()
            error, cycles = f"within {bound:.2e}" if bound else "exact", kernel.run(lhs, rhs, out, len(out)).cycles
            print(f"{core}: {vector} -> {accumulator}: {error}; {len(out)} vectors in {cycles} cycles of the model")


if __name__ == "__main__":
    main()
