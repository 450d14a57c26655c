"""Reads sparse vectors through the load FIFO, and writes out their data and their masks.

python examples/sparse_pass_through.py
"""

import numpy as np
from gisel.targets.aie2p import kernel as aie
from gisel.targets.aie2p.kernel import int32, ptr, sparsity_t, v64int8


@aie.kernel
def narrow(source: ptr[aie.v128int8_sparse_unaligned], data: ptr[v64int8], masks: ptr[sparsity_t], count: int32):
    stream = aie.sparse_vector_input_buffer_stream(source)
    for i in range(count):
        vector = stream.pop()
        data[i] = aie.extract_sparse_data(vector)
        masks[i] = aie.extract_sparsity(vector)


@aie.kernel
def wide(source: ptr[aie.v256int8_sparse_unaligned], data: ptr[v64int8], masks: ptr[sparsity_t], count: int32):
    state = aie.fifo_state_t()
    aie.fifo_ld_reset(source, state)
    for i in range(count):
        aie.fifo_ld_fill(source, state)
        vector = aie.fifo_ld_pop(source, state)
        for half in aie.unrolled(2):
            part = aie.extract_v128int8_sparse(vector, half)
            data[2 * i + half] = aie.extract_v64int8(part)
            masks[2 * i + half] = aie.extract_sparsity(part)


def main():
    random = np.random.default_rng(0)
    data = random.integers(-128, 128, (10, 64), np.int8)
    masks = random.integers(0, 256, (10, 16), np.uint8)
    # The emulator takes a pop's 80 bytes to be twice 8 of mask and 32 of data. That order is a guess.
    stream = np.concatenate([masks.reshape(-1, 8), data.view(np.uint8).reshape(-1, 32)], axis=1)
    for kernel, count in ((narrow, 10), (wide, 5)):
        new_data, new_masks = np.zeros_like(data), np.zeros_like(masks)
        kernel(stream, new_data, new_masks, count)
        np.testing.assert_array_equal(new_data, data)
        np.testing.assert_array_equal(new_masks, masks)
        cycles = kernel.run(stream, new_data, new_masks, count).cycles
        print(f"{kernel.name}: all {stream.size} bytes arrive in {cycles} cycles of the model, by")
        print(*(line for line in kernel.to_assembly().splitlines() if ".pop." in line), sep="\n")


if __name__ == "__main__":
    main()
