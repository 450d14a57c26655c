"""Puts vectors together from lanes or shorter vectors, and takes them apart."""

from gisel.generic.opcodes import G_ANYEXT
from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.registers import Reg
from gisel.mir.types import S8, S16, S32, S64, Type, scalar, vector

from ..generic import (
    G_AIE_ADD_VECTOR_ELT_HI,
    G_AIE_PAD_VECTOR_UNDEF,
    G_AIE_UNPAD_VECTOR,
    G_AIE_VSEL,
    G_AIE_VSHIFT_RIGHT,
)
from .core import own_intrinsic
from .vector_unit import FULL_BITS, HALF_PAIR, WORDS, sized

_QUARTER_BYTES = 16
_FULL_BYTES = FULL_BITS // 8


def in_register(b: Rewriter, lane: Reg) -> Reg:
    """The lane as a scalar register holds it."""
    return b.anyext(b.new(S32), lane) if lane.type.bits < 32 else lane


def viewed(b: Rewriter, type: Type, value: Reg) -> Reg:
    return value if value.type is type else b.bitcast(type, value)


# From lanes


def pack_into_scalar(b: Rewriter, instr: Instr) -> None:
    """Lane i takes the bits from i times its size. Each word is packed by itself, as shifts have 32 bits."""
    lanes, per_word = instr.sources, 32 // instr.type(0).lane_bits
    words = [_pack_word(b, lanes[at : at + per_word]) for at in range(0, len(lanes), per_word)] if per_word else lanes
    b.bitcast(instr.reg(0), b.merge(S64, words) if len(words) > 1 else words[0])


def _pack_word(b: Rewriter, lanes: list[Reg]) -> Reg:
    word = b.constant(b.new(S32), 0)
    for position, lane in enumerate(lanes):
        field = b.zext(b.new(S32), lane)
        word = b.or_(word, b.shl(field, position * lane.type.bits) if position else field, b.new(S32))
    return word


def push_lanes(b: Rewriter, instr: Instr) -> None:
    """Lanes enter a full vector at its top, so a shorter result ends up there."""
    result, lanes = instr.reg(0), instr.sources
    full = b.undef(b.new(sized(result.type)))
    for count, lane in enumerate(lanes, 1):
        to = result if count == full.type.lanes else full.type
        full = b.op(G_AIE_ADD_VECTOR_ELT_HI, to, full, in_register(b, lane))
    if result.type.bits == 256:
        b.unmerge_into([b.new(result.type), result], full)
    elif result.type.bits == 128:
        step, distance = b.constant(S32, 0), b.constant(S32, _FULL_BYTES - _QUARTER_BYTES)
        words = viewed(b, WORDS, full)
        [rotated] = b.intrinsic(own_intrinsic(b.target, "vshift.I512.I512"), [WORDS], words, words, step, distance)
        b.op(G_AIE_UNPAD_VECTOR, result, viewed(b, full.type, rotated))


def join_as_words(b: Rewriter, instr: Instr) -> None:
    """A lane of 128 bits or more fills a vector register of its own."""
    parts = [b.bitcast(sized(WORDS, lane.type.bits), lane) for lane in instr.sources]
    b.bitcast(instr.reg(0), b.merge(sized(WORDS, instr.type(0).bits), parts))


def merge_as_vector(b: Rewriter, instr: Instr) -> None:
    parts = instr.sources
    b.bitcast(instr.reg(0), b.merge(b.new(vector(len(parts), parts[0].type)), parts))


# Into lanes


def unpack_from_scalar(b: Rewriter, instr: Instr) -> None:
    [source] = instr.sources
    packed = b.bitcast(scalar(source.type.bits), source)
    for position, lane in enumerate(instr.results):
        b.resize(G_ANYEXT, lane, b.lshr(packed, position * lane.type.bits) if position else packed)


def extract_each_lane(b: Rewriter, instr: Instr) -> None:
    [source] = instr.sources
    if source.type.bits == 128:
        source = b.op(G_AIE_PAD_VECTOR_UNDEF, sized(source.type, 256), source)
    for position, lane in enumerate(instr.results):
        b.extract_lane(source, b.constant(S32, position), lane)


# From and into shorter vectors. Those of 128 bits are no sub-registers, so the upper one moves by a byte shift.


def concatenate_in_pairs(b: Rewriter, instr: Instr) -> None:
    parts = instr.sources
    pair = sized(parts[0].type, 2 * parts[0].type.bits)
    b.merge(instr.reg(0), [b.merge(pair, parts[at : at + 2]) for at in range(0, len(parts), 2)])


def join_quarters(b: Rewriter, instr: Instr) -> None:
    full = sized(instr.type(0))
    padded = [b.op(G_AIE_PAD_VECTOR_UNDEF, full, part) for part in instr.sources]
    low, high = [viewed(b, WORDS, part) for part in padded]
    distance = b.constant(S32, _FULL_BYTES - _QUARTER_BYTES)
    raised = b.op(G_AIE_VSHIFT_RIGHT, WORDS, b.undef(WORDS), high, distance)
    joined = b.op(G_AIE_VSEL, WORDS, raised, low, b.constant(S32, 0b1111))
    b.op(G_AIE_UNPAD_VECTOR, instr.reg(0), viewed(b, full, joined))


def split_into_quarters(b: Rewriter, instr: Instr) -> None:
    (low, high), [source] = instr.results, instr.sources
    b.op(G_AIE_UNPAD_VECTOR, low, source)
    distance = b.constant(S32, _QUARTER_BYTES)
    full = b.merge(sized(source.type), [source, b.undef(source.type)])
    b.op(G_AIE_UNPAD_VECTOR, high, b.op(G_AIE_VSHIFT_RIGHT, full.type, full, b.undef(full.type), distance))


# Pairs of bytes


def build_byte_pair(b: Rewriter, instr: Instr) -> None:
    b.trunc(instr.reg(0), b.merge(HALF_PAIR, [b.anyext(S16, lane) for lane in instr.sources]))


def spread_bytes(b: Rewriter, instr: Instr) -> None:
    """From `s16` to a pair of bytes: the second moves up into the second lane of a `HALF_PAIR`."""
    word = b.anyext(S32, instr.reg(1))
    second = b.and_(b.shl(word, S8.bits), 0xFF << S16.bits)
    b.trunc(instr.reg(0), b.bitcast(HALF_PAIR, b.or_(b.and_(word, 0xFF), second)))


def gather_bytes(b: Rewriter, instr: Instr) -> None:
    """The way back. Older Peano keeps the first lane's 16 bits here, and so loses the second byte."""
    word = b.bitcast(S32, b.anyext(HALF_PAIR, instr.reg(1)))
    second = b.and_(b.lshr(word, S8.bits), 0xFF << S8.bits)
    b.trunc(instr.reg(0), b.or_(b.and_(word, 0xFF), second))
