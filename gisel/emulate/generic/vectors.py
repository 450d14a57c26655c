"""Lanes: building, picking, shuffling and reducing."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

import numpy as np

from ...describe.target import Target
from ...mir.operands import ShuffleMask
from ..meanings import Behaviour, Meaning, documented
from ..step import Step
from ..values import Value, choose, computed, concat
from . import bits, floats, integers


def meanings(target: Target) -> Iterator[Meaning]:
    yield documented("G_BUILD_VECTOR_TRUNC", lambda x, *parts: concat(parts).extended(x.lane_bits()))
    yield documented("G_SPLAT_VECTOR", lambda x, lane: lane.extended(x.lane_bits()).repeated(x.bits() // x.lane_bits()))
    yield documented("G_STEP_VECTOR", _steps)
    yield documented("G_VSCALE", lambda x, factor: factor)
    yield documented("G_EXTRACT_VECTOR_ELT", lambda x, vector, index: lane_at(vector, index).any_extended(x.bits()))
    yield documented("G_INSERT_VECTOR_ELT", lambda x, vector, lane, index: with_lane(vector, lane, index))
    yield documented("G_EXTRACT_SUBVECTOR", lambda x, vector, index: vector.slice(index * vector.lane_bits, x.bits()))
    yield documented(
        "G_INSERT_SUBVECTOR", lambda x, vector, part, index: vector.with_part(index * vector.lane_bits, part)
    )
    yield documented("G_SHUFFLE_VECTOR", _shuffle)
    yield documented("G_VECTOR_COMPRESS", _compress)
    for name, combine in _REDUCTIONS.items():
        yield documented(f"G_VECREDUCE_{name}", _reducing(combine))
    for name in ("FADD", "FMUL"):
        yield documented(f"G_VECREDUCE_SEQ_{name}", _reducing_in_order(floats.BINARY[name]))


def lane_at(vector: Value, index: Value) -> Value:
    return vector.picked(index.numbers()).depending_on(index)


def with_lane(vector: Value, lane: Value, index: Value) -> Value:
    changed = choose(index.numbers() == np.arange(vector.lanes), lane.any_extended(vector.lane_bits), vector)
    return changed.undefined_where(index.data >= vector.lanes).depending_on(index)


def _steps(x: Step, step: Value) -> Value:
    return computed(step.numbers(room=32) * np.arange(x.bits() // x.lane_bits()), x.lane_bits())


def _shuffle(x: Step, a: Value, b: Value, mask: ShuffleMask) -> Value:
    return concat([a, b]).picked(np.array([mask.lanes]))


def _compress(x: Step, vector: Value, mask: Value, rest: Value) -> Value:
    kept = mask.data != 0
    packed = vector.picked(np.argsort(~kept, axis=1, kind="stable"))
    return choose(np.arange(vector.lanes) < kept.sum(axis=1, keepdims=True), packed, rest).depending_on_all(mask)


def _reducing(combine: Behaviour) -> Behaviour:
    """By halves, as LLVM expands a reduction whose order is free. The order matters only to rounding."""

    def behaviour(x: Step, vector: Value) -> Value:
        while vector.lanes > 1:
            half = vector.lanes // 2 * vector.lane_bits
            folded = combine(x, vector.slice(0, half), vector.slice(half, half))
            assert isinstance(folded, Value)
            vector = concat([folded, vector.slice(2 * half, vector.lane_bits)]) if vector.lanes % 2 else folded
        return vector.any_extended(x.bits())

    return behaviour


def _reducing_in_order(combine: floats.FloatOperation) -> Behaviour:
    return lambda x, start, vector: reduce(lambda a, b: combine(x, a, b), vector.split(vector.lane_bits), start)


def _extreme(predicate: str) -> Behaviour:
    return lambda x, a, b: choose(integers.compare(predicate, a, b), a, b).depending_on(a, b)


_REDUCTIONS: dict[str, Behaviour] = {
    "ADD": integers.add,
    "MUL": integers.multiply,
    "AND": bits.and_,
    "OR": bits.or_,
    "XOR": bits.xor,
    "SMAX": _extreme("sgt"),
    "SMIN": _extreme("slt"),
    "UMAX": _extreme("ugt"),
    "UMIN": _extreme("ult"),
    "FMAX": floats.BINARY["FMAXNUM"],
    "FMIN": floats.BINARY["FMINNUM"],
    **{name: floats.BINARY[name] for name in ("FADD", "FMUL", "FMAXIMUM", "FMINIMUM")},
}
