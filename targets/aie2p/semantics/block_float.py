"""Conversions to bfp16, and its shuffle. A vector is 64 mantissas, and then an exponent for each eight of them."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.arrays import Array
from gisel.emulate.floats import F32
from gisel.emulate.meanings import Behaviour, Meaning, documented, inferred, opaque
from gisel.emulate.noise import uninterpreted
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, computed, concat

from ...aie.semantics.blocks import BlockLayout, block_shuffles
from ...aie.semantics.converting import Conversion
from ...aie.semantics.float_conversions import note_subnormals
from ...aie.semantics.rounding import rounding_mode, to_whole

BFP16 = BlockLayout((512, 64))
_BIAS = 133
"""That of f32, and six bits of fraction."""
_NOT_FINITE = 255
_MAX_MANTISSA = 127


def meanings(target: Target) -> Iterator[Meaning]:
    yield from block_shuffles("VSHUFFLE_vec_shuffle_ex", ".vshuffle.576.bfp16", BFP16)
    for size, basis, source in ((8, documented, "MLIR-AIE's host code"), (16, inferred, "blocks of eight do the same")):
        convert = partial(to_bfp16, block_size=size)
        yield basis(f"VCONV_bfp16ebs{size}_fp32", convert, source)
        yield basis(f".v64accfloat.to.v64bfp16ebs{size}", _in_parts(convert), source)
    evidence = "each two blocks are taken to share the larger of their exponents"
    yield inferred("VCONV_bfp16ebs16_ebs8", ebs8_to_ebs16, evidence)
    regroup = _in_parts(lambda x, *parts: ebs8_to_ebs16(x, BFP16.joined(parts)))
    yield inferred(".v64bfp16ebs8.to.v64bfp16ebs16", regroup, evidence)
    for lanes in (8, 16):
        for name in (f".v{2 * lanes}accfloat.to.v{lanes}float", f".v{lanes}float.to.v{2 * lanes}accfloat"):
            yield opaque(name, partial(_unexplained, name), "no source says how the number of lanes changes")


def _in_parts(convert: Conversion) -> Behaviour:
    return lambda x, *inputs: BFP16.parted(convert(x, *inputs))


def _unexplained(name: str, x: Step, source: Value) -> Value:
    return uninterpreted(name, x.bits(), source)


def _exponents(vector: Value) -> Value:
    """That of each lane."""
    return vector.slice(512, 64).as_lanes(8).moved(lambda exponents: exponents.repeat(8, axis=1))


def bfp16_floats(vector: Value, is_signed: Array | bool = True) -> tuple[Array, Array]:
    """The value of each lane, and whether it is undefined."""
    mantissas, exponents = vector.slice(0, 512).as_lanes(8), _exponents(vector)
    floats = np.ldexp(mantissas.numbers(is_signed).astype(np.float64), exponents.numbers() - _BIAS)
    return floats, (mantissas.undefined_bits | exponents.undefined_bits) != 0


def _largest_of_block(lanes: Array, block_size: int) -> Array:
    largest: Array = lanes.reshape(len(lanes), -1, block_size).max(axis=2)
    return largest.repeat(block_size, axis=1)


def _encoded(x: Step, floats: Array, exponents: Array, is_undefined: Array, block_size: int) -> Value:
    """The arrays have a column for each lane."""
    mode, shared = rounding_mode(x), _largest_of_block(exponents, block_size)
    mantissas = to_whole(mode)(np.ldexp(np.where(np.isfinite(floats), floats, 0), _BIAS - shared))
    if (mantissas > _MAX_MANTISSA).any():
        x.rests_on("a bfp16 mantissa that rounds up to 128 is guessed to stay at 127")
    spoiled = _largest_of_block(is_undefined, block_size)
    data = computed(np.minimum(mantissas, _MAX_MANTISSA).astype(np.int64), 8).undefined_where(spoiled)
    return concat([data, computed(shared[:, ::8], 8).undefined_where(spoiled[:, ::8])]).depending_on_all(mode)


def to_bfp16(x: Step, accumulator: Value, block_size: int) -> Value:
    source = accumulator.as_lanes(32)
    floats, exponents = F32.decode(source.data), source.numbers() >> F32.fraction_bits & _NOT_FINITE
    note_subnormals(x, F32, floats)
    result = _encoded(x, floats, exponents, source.undefined_bits != 0, block_size)
    unknown = _largest_of_block(exponents, block_size) == _NOT_FINITE
    if not unknown.any():
        return result
    x.rests_on("a bfp16 block with an infinity or a NaN is opaque")
    blocks = [
        uninterpreted("bfp16", 8 * block_size, block, rounding_mode(x)) for block in source.split(32 * block_size)
    ]
    return result.with_part(0, choose(~unknown, result.slice(0, 512), concat(blocks)))


def ebs8_to_ebs16(x: Step, vector: Value) -> Value:
    floats, is_undefined = bfp16_floats(vector)
    return _encoded(x, floats, _exponents(vector).numbers(), is_undefined, 16)
