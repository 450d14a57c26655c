"""How the bytes of AIE2P's block-float and sparse pops reach their registers."""

from collections.abc import Iterator

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.meanings import Meaning, inferred, opaque
from gisel.emulate.step import Step
from gisel.emulate.values import Value

from ...aie.semantics.fifo_loads import FIFO, Unpacking, instruction_pop, intrinsic_pop, scrambling
from ...aie.semantics.names import named


def meanings(target: Target) -> Iterator[Meaning]:
    for bits, name, unpack in (
        (544, "544{}.bfp16", _blocks(16)),
        (576, "576{}.bfp16", _blocks(8)),
        (640, "640{}.unaligned.sparse", _sparse),
    ):
        intrinsics = " ".join(f".fifo.ld.pop.{name.format(mode)}" for mode in ("", ".1d", ".2d", ".3d"))
        yield inferred(intrinsics, intrinsic_pop(bits // 8, unpack), FIFO)
        yield inferred(named(target, rf"VLD[AB]?_POP_{bits}_.*"), instruction_pop(bits // 8, unpack), FIFO)
    unknown = "no source gives the order of data, mask and exponents in memory"
    yield opaque(named(target, r"VLD[AB]?_POP_704_.*"), instruction_pop(88, scrambling(704)), unknown)


def _blocks(lanes: int) -> Unpacking:
    """In memory a block is its exponent and then its mantissas. The register has an exponent for each eight lanes."""
    places = np.arange(64 // lanes * (lanes + 1)).reshape(-1, lanes + 1)
    mantissas, exponents = places[:, 1:].reshape(1, -1), places[:, 0].repeat(lanes // 8)[None]
    return lambda x, popped: [popped.picked(mantissas), popped.picked(exponents)]


def sparse_byte_order() -> tuple[list[int], list[int]]:
    """Which of a sparse pop's 80 bytes are its 64 of data, and which its 16 of mask.

    The order is not known. This is the likeliest: twice 8 bytes of mask and 32 of data. Replace it to try another.
    """
    return [*range(8, 40), *range(48, 80)], [*range(8), *range(40, 48)]


def _sparse(x: Step, popped: Value) -> list[Value]:
    x.rests_on("the order of data and mask bytes in a sparse pop is a guess (sparse_byte_order)")
    return [popped.picked(np.array([places])) for places in sparse_byte_order()]
