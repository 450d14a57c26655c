"""Operations on bfp16 vectors."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.emulate.meanings import Meaning, opaque
from gisel.emulate.noise import uninterpreted
from gisel.emulate.step import Step
from gisel.emulate.values import Value, concat


def meanings(target: Target) -> Iterator[Meaning]:
    unknown = "no source says how a shuffle moves the exponents"
    yield opaque("VSHUFFLE_vec_shuffle_ex", _shuffle, unknown)
    yield opaque(
        ".vshuffle.576.bfp16",
        lambda x, *parts: _parts(_shuffle(x, concat(parts[:2]), concat(parts[2:4]), parts[4])),
        unknown,
    )


def _shuffle(x: Step, a: Value, b: Value, mode: Value) -> Value:
    return uninterpreted("vshuffle.576", 576, a, b, mode)


def _parts(block: Value) -> tuple[Value, Value]:
    return block.slice(0, 512), block.slice(512, 64)
