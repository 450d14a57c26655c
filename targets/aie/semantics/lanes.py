"""The `G_AIE_*` opcodes that move lanes, and the moves that vector instructions share with them."""

from collections.abc import Iterator

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.generic.integers import compare
from gisel.emulate.generic.vectors import lane_at, with_lane
from gisel.emulate.meanings import Behaviour, Meaning, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, computed, concat
from gisel.mir.operands import Predicate

from .shuffles import SHUFFLES, shuffled

_EVIDENCE = "its name, and the instruction that Peano selects for it"


def meanings(target: Target) -> Iterator[Meaning]:
    moves: dict[str, Behaviour] = {
        "ZEXT_EXTRACT_VECTOR_ELT": lambda x, vector, index: lane_at(vector, index).extended(x.bits()),
        "SEXT_EXTRACT_VECTOR_ELT": lambda x, vector, index: lane_at(vector, index).extended(x.bits(), signed=True),
        "EXTRACT_SUBVECTOR": lambda x, vector, index: lane_at(vector.as_lanes(x.bits()), index),
        "INSERT_VECTOR_ELT": lambda x, vector, lane, index: with_lane(vector, _filling(lane, vector), index),
        "ADD_VECTOR_ELT_HI": lambda x, vector, lane: pushed_on_top(vector, _filling(lane, vector)),
        "BROADCAST_VECTOR": _broadcast,
        "PAD_VECTOR_UNDEF": lambda x, vector: vector.resized(x.bits()),
        "UNPAD_VECTOR": lambda x, vector: vector.resized(x.bits()),
        "VSEL": lambda x, a, b, mask: selected(a, b, mask),
        "VSHIFT_RIGHT": lambda x, a, b, count: shifted_down(a, b, count),
        "VECTOR_ICMP": _compare,
    }
    yield from (inferred(f"G_AIE_{name}", behaviour, _EVIDENCE) for name, behaviour in moves.items())
    yield inferred("G_AIE_SHUFFLE_VECTOR", shuffled, SHUFFLES)


def _filling(lane: Value, vector: Value) -> Value:
    return lane.as_scalar().any_extended(vector.lane_bits)


def _broadcast(x: Step, source: Value) -> Value:
    """A scalar is truncated to the lane; a short vector is repeated whole."""
    unit = source if source.lanes > 1 else source.any_extended(x.lane_bits())
    return unit.repeated(x.bits() // unit.bits)


def pushed_on_top(vector: Value, lane: Value) -> Value:
    return concat([vector.slice(lane.bits, vector.bits - lane.bits), lane])


def selected(a: Value, b: Value, mask: Value) -> Value:
    """A set bit picks the lane of `b`."""
    picks = mask.resized(a.lanes).as_lanes(1)
    return choose(picks.data != 0, b.as_lanes(a.lane_bits), a).depending_on(picks)


def shifted_down(a: Value, b: Value, count: Value) -> Value:
    """The bytes of `a` and then `b`, from byte `count` on. Those past the end of `b` are not known."""
    return concat([a, b]).as_lanes(8).picked(count.numbers() + np.arange(a.bits // 8)).depending_on(count)


def lane_mask(truths: Value, bits: int) -> Value:
    """A bit for each lane, below zeros."""
    return truths.as_scalar().extended(bits)


def _compare(x: Step, predicate: Predicate, a: Value, b: Value) -> Value:
    return lane_mask(computed(compare(predicate, a, b), 1, a, b), x.bits())
