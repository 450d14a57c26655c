"""What AIE2PS's rules for vectors, memory and floats do not share with AIE2P's."""

from gisel.describe.target import Target
from gisel.mir.types import S32, S64, S128, scalar, vector

from ...aie.legality.core import Core


def build(target: Target) -> Core:
    return Core(
        # A register pair needs 8-byte alignment (llvm-aie pull request 998); older Peano accepted 4.
        scalar_accesses=(S32, S64, S128, scalar(256)),
        float_sums=(vector(32, S32), vector(64, S32)),
        bf16="bfloat16",
        bf16_product=("bf16.I512.bf16.I512.ACC1024.bf", 0b11 << 24 | 60),
        interleaves={8: 98, 16: 82, 32: 66},
        deinterleaves={8: 28, 16: 26, 32: 24, 128: 20},
        product_modes={8: 0, 16: 1},
    )
