"""The chains of the opcodes that build, split, reinterpret and index vectors."""

from gisel.generic.opcodes import (
    G_BITCAST,
    G_BUILD_VECTOR,
    G_CONCAT_VECTORS,
    G_EXTRACT_VECTOR_ELT,
    G_INSERT_VECTOR_ELT,
    G_MERGE_VALUES,
    G_SHUFFLE_VECTOR,
    G_UNMERGE_VALUES,
)
from gisel.legalize.conditions import (
    Condition,
    about,
    as_scalar,
    element_is,
    halved,
    is_scalar,
    is_vector,
    size_above,
    size_below,
    size_is,
    size_is_pow2,
    type_in,
)
from gisel.legalize.query import Query
from gisel.legalize.rules import Legality
from gisel.mir.types import S1, S8, S16, S32, S64, S128, Type, scalar, vector

from . import vector_lanes as lanes
from . import vector_parts as parts
from .types import ACCUMULATORS, VECTORS, vectors
from .vector_unit import BYTE_PAIR, FULL_BITS

_ELEMENTS = (S8, S16, S32, S64)
_WORD_PAIR = vector(2, S32)
_QUARTER_PAIR = vector(2, S128)
_MASK_16 = vector(16, S1)
_HALF_VECTORS = vectors(256, of=_ELEMENTS)
_FULL_VECTORS = vectors(FULL_BITS, of=_ELEMENTS)
_REGISTER_SIZES = (256, 512, 1024, 2048)


def define(rules: Legality) -> None:
    _define_joins(rules)
    _define_splits(rules)
    _define_lane_accesses(rules)
    (
        rules(G_BITCAST)
        .legal_if(_fills_registers("dst") & _fills_registers("src"))
        # These only link a 16-lane comparison to its users, and a later combine removes them.
        .legal_for((S16, _MASK_16), (_MASK_16, S16))
        .custom_for([(BYTE_PAIR, S16)], parts.spread_bytes)
        .custom_for([(S16, BYTE_PAIR)], parts.gather_bytes)
    )
    rules(G_SHUFFLE_VECTOR).lower()


def _define_joins(rules: Legality) -> None:
    (
        rules(G_BUILD_VECTOR)
        .legal_for((_WORD_PAIR, S32))
        .unsupported_if(~is_scalar("parts"))
        .custom_if(size_is(32, 64) & size_is_pow2("parts"), parts.pack_into_scalar)
        .custom_for([BYTE_PAIR], parts.build_byte_pair)
        .max_lanes(*_FULL_VECTORS)
        .custom_if(size_is(128, 256, FULL_BITS) & element_is(*_ELEMENTS), parts.push_lanes)
        .custom_if(size_is(*_REGISTER_SIZES) & size_above(64, "parts") & ~_SINGLE, parts.join_as_words)
    )
    (
        rules(G_CONCAT_VECTORS)
        .unsupported_if(~_fills_registers("dst"))
        .custom_if(size_is(256) & size_is(128, of="parts"), parts.join_quarters)
        .legal_if(_is_half("parts", "dst") & size_above(16, "parts"))
        .bitcast_if(size_is(16, 32, 64, of="parts"), _lane_for_each_part)
        .custom_if(size_is_pow2() & size_above(64, "parts"), parts.concatenate_in_pairs)
    )
    (
        rules(G_MERGE_VALUES)
        .legal_for((S64, S32))
        .custom_if(size_is(128, *_REGISTER_SIZES) & ~size_below(8, "parts"), parts.merge_as_vector)
    )


def _define_splits(rules: Legality) -> None:
    gives_lanes = Condition("parts are the lanes of src", lambda query: query.type() is query.type("src").element)
    gives_halves = _is_half("parts", "src")
    gives_registers = (is_vector() & size_is(128, *_REGISTER_SIZES)) | (gives_lanes & size_is(*_REGISTER_SIZES))
    (
        rules(G_UNMERGE_VALUES)
        .legal_for((S32, S64), (S32, _WORD_PAIR), *[(scalar(n), vector(2, scalar(n))) for n in (256, 512, 1024)])
        .legal_if(gives_halves & size_is(32))
        .unsupported_if(~(_fills_registers("src") | type_in(BYTE_PAIR, of="src")) | size_below(8))
        .bitcast_if(is_vector() & size_is(16, 32, 64) & ~_SINGLE, _lane_for_each_part, of="src")
        # Sub-register indices name halves only.
        .fewer_elements_if(gives_registers & _SPLITS_EVENLY, halved, of="src")
        .bitcast_if(is_scalar("src") & is_scalar(), _lane_for_each_part, of="src")
        .custom_if(gives_halves & size_is(128), parts.split_into_quarters)
        .custom_if(gives_lanes & size_is(16, 32, 64, of="src"), parts.unpack_from_scalar)
        .custom_if(gives_lanes & size_is(128, *_REGISTER_SIZES, of="src"), parts.extract_each_lane)
        .legal_if(gives_halves & size_above(64))
    )


def _define_lane_accesses(rules: Legality) -> None:
    gives_lane = Condition("dst is the element of vector", lambda query: query.type() is query.type("vector").element)
    (
        rules(G_EXTRACT_VECTOR_ELT)
        .unsupported_if(~gives_lane)
        .clamp_scalar(S32, of="index")
        .bitcast_if(size_is(32, of="vector"), as_scalar, of="vector")
        .more_elements_if(type_in(BYTE_PAIR, of="vector"), vector(4, S8), of="vector")
        .custom_if(type_in(_WORD_PAIR, of="vector"), lanes.extract_from_register_pair)
        .min_lanes(*_HALF_VECTORS, of="vector")
        .custom_if(type_in(*VECTORS, *ACCUMULATORS, of="vector"), lanes.extract_from_full_vector)
        .max_lanes(_QUARTER_PAIR, of="vector")
        .custom_if(type_in(_QUARTER_PAIR, of="vector"), lanes.extract_by_shuffle)
        .custom_if(size_is(*_REGISTER_SIZES) & size_is_pow2("vector"), lanes.extract_by_selects)
    )
    (
        rules(G_INSERT_VECTOR_ELT)
        .clamp_scalar(S32, of="index")
        .custom_for([_WORD_PAIR], lanes.insert_into_register_pair)
        .min_lanes(*_HALF_VECTORS)
        .max_lanes(*_FULL_VECTORS)
        .custom_for(_HALF_VECTORS + _FULL_VECTORS, lanes.insert_into_full_vector)
    )


_SINGLE = about("", "has one lane", lambda type: type.lanes == 1)

_SPLITS_EVENLY = Condition(
    "src is a vector of 4, 8, 16 or more such parts",
    lambda query: query.type("src").is_vector and query.type("src").bits % (4 * query.type().bits) == 0,
)


def _is_half(part: str, whole: str) -> Condition:
    def holds(query: Query) -> bool:
        half = query.type(part)
        return half.is_vector and query.type(whole) is vector(2 * half.lanes, half.element)

    return Condition(f"{part} are the two halves of {whole}", holds)


def _fills_registers(of: str) -> Condition:
    def holds(type: Type) -> bool:
        return type.bits in (32, 64) or (type.bits in (128, *_REGISTER_SIZES) and type.lane_bits >= 8)

    return about(
        of, "has 32 or 64 bits, or fills a vector or accumulator register and has no lanes below 8 bits", holds
    )


def _lane_for_each_part(type: Type, query: Query) -> Type:
    bits = query.type("parts").bits
    return vector(type.bits // bits, scalar(bits))
