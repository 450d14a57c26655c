"""The facts in which the cores' rules for vectors, memory and floats differ."""

from gisel.describe.target import Target
from gisel.mir.opcode import Opcode
from gisel.mir.types import Type


class Core:
    """Each core builds one in its `legality/core.py`.

    `scalar_accesses` are the integers that one load or store moves, at their own alignment. `float_sums` are the
    vectors that one instruction adds. `bf16` spells that format in the names of intrinsics. `bf16_product`
    is the narrowest family of them that multiplies bf16 lane by lane, and its conf word.

    The rest are by the bits of a lane. `interleaves` and `deinterleaves` are the shuffle modes that give the lower half
    of two vectors' lanes taken in turn, and their even lanes. `product_modes` are the multiplier's bmodes.
    """

    def __init__(
        self,
        scalar_accesses: tuple[Type, ...],
        float_sums: tuple[Type, ...],
        bf16: str,
        bf16_product: tuple[str, int],
        interleaves: dict[int, int],
        deinterleaves: dict[int, int],
        product_modes: dict[int, int],
    ) -> None:
        self.scalar_accesses = scalar_accesses
        self.float_sums = float_sums
        self.bf16 = bf16
        self.bf16_product = bf16_product
        self.interleaves = interleaves
        self.deinterleaves = deinterleaves
        self.product_modes = product_modes


def core_of(target: Target) -> Core:
    return target.table("legality.core", Core)


def own_intrinsic(target: Target, name: str) -> Opcode:
    """An intrinsic that each core has under its own prefix."""
    return target.intrinsics[f"llvm.{target.name}.{name}"]
