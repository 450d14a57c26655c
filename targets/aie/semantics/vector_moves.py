"""The instructions and intrinsics that move vectors and their lanes, and compute nothing."""

from collections.abc import Callable, Iterator

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.generic.vectors import lane_at, with_lane
from gisel.emulate.meanings import Behaviour, Meaning, documented, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, concat, constant, undefined, zeros

from .lanes import pushed_on_top, shifted_down
from .names import named
from .shuffles import SHUFFLES, shuffled

_BITS = 512
_PATTERNS = "Peano's patterns"
_PROBED = "AMD's API, and an emulator that was compared with AIE2 hardware"
_LAST_STEP = 4


def meanings(target: Target) -> Iterator[Meaning]:
    moves = named(target, r"VMOV_(alu_mv_mv_.*|D|D_vmov.*)|MOV_alu_mv_mv_mv_[eg]_mv_.*")
    yield documented(moves, lambda x, source: source, "Peano's lowering of copies")
    yield documented("VSHIFT", lambda x, a, b, count: shifted_down(a, b, count), _PATTERNS)
    yield inferred("VSHIFT_ALIGN", lambda x, a, step, b, count: _realigned(x, a, b, step, count), _PROBED)
    yield inferred(".vshift.I512.I512 .vshift.bf512.bf512", _realigned, _PROBED)
    yield inferred(".vshuffle VSHUFFLE_vec_shuffle_x VSHUFFLE_vec_shuffle_bm", shuffled, SHUFFLES)
    yield documented(".vbroadcast.zero.acc1024", lambda x: zeros(x.bits()), "AMD's API")
    for bits in (8, 16, 32, 64):
        yield from _between_scalars_and_lanes(bits)
    for bits in (8, 16, 32, 64, 128):
        yield from _broadcasts_of_a_lane(bits)
    yield documented(".ext.I32.I64", lambda x, pair, index: lane_at(pair, index), "AMD's API")
    yield documented(".upd.I64.I32", lambda x, pair, word, index: with_lane(pair, word, index), "AMD's API")
    yield documented(
        ".set.I64.I32", lambda x, word, index: with_lane(undefined(64).as_lanes(32), word, index), "AMD's API"
    )


def _between_scalars_and_lanes(bits: int) -> Iterator[Meaning]:
    def lane(scalar: Value) -> Value:
        return scalar.as_scalar().extended(bits)

    def broadcast(scalar: Value) -> Value:
        return lane(scalar).repeated(_BITS // bits)

    def insert(x: Step, vector: Value, index: Value, scalar: Value) -> Value:
        return with_lane(vector.as_lanes(bits), lane(scalar), index)

    moves: dict[str, Behaviour] = {
        f"VBCST_{bits} .vbroadcast{bits}.bf512": lambda x, scalar: broadcast(scalar),
        f"VINSERT_{bits}_mR29_insert .vinsert{bits}.bf512 .vinsert{bits}.accfloat": insert,
        f"VINSERT_{bits}_mIdxImm0": lambda x, vector, scalar: insert(x, vector, constant(0, 32), scalar),
        f"VPUSH_hi_{bits}": lambda x, vector, scalar: pushed_on_top(vector, lane(scalar)),
        f"VPUSH_lo_{bits}": lambda x, scalar, vector: concat([lane(scalar), vector.slice(0, _BITS - bits)]),
    }
    for sign in ("vaddSign0", "vaddSign1"):
        names = " ".join(f"VEXTRACT_{bits}_vec_extract_{form}_{sign}" for form in ("imm", "r"))
        moves[names] = _extracting(bits, sign.lower())
    yield from (documented(names, behaviour, _PATTERNS) for names, behaviour in moves.items())
    names = " ".join(f"VBCSTSHFL_{bits}_vec_broadcast_shuffle_{form}" for form in ("x", "bm"))
    yield inferred(f"{names} .vbcst.shuffle{bits}", _then_shuffled(broadcast), _PROBED)


def _broadcasts_of_a_lane(bits: int) -> Iterator[Meaning]:
    def broadcast(vector: Value, index: Value) -> Value:
        return lane_at(vector.as_lanes(bits), index).as_lanes(8).repeated(_BITS // bits)

    names = " ".join(f"VEXTBCST_{bits}_vec_extract_broadcast_{form}" for form in ("imm", "r"))
    names += f" .vextract.broadcast{bits}.I512 .vextract.broadcast{bits}.bf512"
    yield documented(names, lambda x, vector, index: broadcast(vector, index), _PATTERNS)
    yield inferred(f"VEXTBCSTSHFL_{bits}", _then_shuffled(broadcast), _PROBED)


def _then_shuffled(broadcast: Callable[..., Value]) -> Behaviour:
    return lambda x, *inputs: shuffled(x, broadcast(*inputs[:-1]), zeros(_BITS), inputs[-1])


def _extracting(bits: int, sign_register: str) -> Behaviour:
    def behaviour(x: Step, vector: Value, index: Value) -> Value:
        lane, sign, width = lane_at(vector.as_lanes(bits), index), x.read(sign_register), max(bits, 32)
        return choose(sign.data != 0, lane.extended(width, signed=True), lane.extended(width)).depending_on(sign)

    return behaviour


def _realigned(x: Step, a: Value, b: Value, step: Value, count: Value) -> Value:
    """The low bytes of `b` enter on top, as in a plain shift. A step from 1 to 4 moves `a` by 4 to 32 bytes instead."""
    places = np.arange(_BITS // 8)
    stepped = a.as_lanes(8).picked(places + (2 << np.minimum(step.numbers(), _LAST_STEP)))
    result = choose((step.data != 0) & (places + count.numbers() < len(places)), stepped, shifted_down(a, b, count))
    return result.undefined_where(step.data > _LAST_STEP).depending_on(step, count)
