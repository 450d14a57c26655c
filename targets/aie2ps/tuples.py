"""The register tuples: those of both cores, and the halves of an mx9 product's first factor."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.describe.tuples import Tuple, Tuples
from gisel.mir.opcode import Opcode

from ..aie import tuples


def build(target: Target) -> Tuples:
    shared, indices = tuples.build(target), target.registers.sub_indices
    factors = target.registers.find_class("mexm")
    assert factors is not None

    def find(opcode: Opcode) -> Iterator[Tuple]:
        yield from shared.of(opcode)
        if any(slot.name == "a_hi" for slot in opcode.inputs):
            yield Tuple(factors, {"a_lo": indices["sub_bfp320_lo"], "a_hi": indices["sub_bfp320_hi"]}, name="a")

    return Tuples(find)
