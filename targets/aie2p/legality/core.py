"""What AIE2P's rules for vectors, memory and floats do not share with AIE2PS's."""

from gisel.describe.target import Target
from gisel.mir.types import S32, S128, scalar, vector

from ...aie.legality.core import Core


def build(target: Target) -> Core:
    return Core(
        scalar_accesses=(S32, S128, scalar(256)),
        float_sums=(vector(64, S32),),
        bf16="bf16",
        bf16_product=("I512.I512.ACC512.bf", 60),
        interleaves={8: 20, 16: 18, 32: 16},
        deinterleaves={8: 0, 16: 2, 32: 4, 128: 8},
        product_modes={8: 1, 16: 3},
    )
