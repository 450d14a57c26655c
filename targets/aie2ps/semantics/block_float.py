"""Conversions to the MX formats, and their shuffles."""

from collections.abc import Iterator
from functools import partial

from gisel.describe.target import Target
from gisel.emulate.meanings import Meaning, opaque
from gisel.emulate.noise import uninterpreted
from gisel.emulate.step import Step
from gisel.emulate.values import Value, concat

from ...aie.semantics.blocks import BlockLayout, block_shuffles
from ...aie.semantics.rounding import rounding_mode

MX9 = BlockLayout((512, 64, 64), pieces=2)
"""Data, shifts and exponents."""
MX6 = BlockLayout((256, 64, 32, 32))
"""Data, signs, shifts and exponents. It also holds mx4."""
LAYOUTS = {"mx4": MX6, "mx6": MX6, "mx9": MX9}
ENCODING = "no source gives the encoding of an MX mantissa, or the order of the shift bits"
_BLOCK_LANES = 16


def meanings(target: Target) -> Iterator[Meaning]:
    yield from block_shuffles("VSHUFFLE_vec_shuffle_egx", ".vshuffle.BFP640.BFP640.BFP640", MX9)
    yield from block_shuffles("VSHUFFLE_vec_shuffle_fex", ".vshuffle.BFP768.BFP768.BFP768", MX6)
    for format in LAYOUTS:
        yield opaque(f"VCONV_{format}_fp32", partial(to_mx, format=format), ENCODING)
        yield opaque(f".v64accfloat.to.v64{format}", partial(_to_parts, format=format), ENCODING)


def _to_parts(x: Step, accumulator: Value, format: str) -> list[Value]:
    """Each block depends on its own lanes only."""
    blocks, mode = accumulator.split(32 * _BLOCK_LANES), rounding_mode(x)
    return [
        concat([uninterpreted(f"{format} part {part}", bits // len(blocks), block, mode) for block in blocks])
        for part, bits in enumerate(LAYOUTS[format].parts)
    ]


def to_mx(x: Step, accumulator: Value, format: str) -> Value:
    """The whole register, for `format` "mx4", "mx6" or "mx9"."""
    return LAYOUTS[format].joined(_to_parts(x, accumulator, format))
