"""The chains of integer opcodes. Scalars are computed in 32 bits, vectors in 512."""

from gisel.generic import opcodes as g
from gisel.legalize.conditions import (
    Condition,
    as_scalar,
    as_words,
    element_is,
    halved,
    immediate_is,
    is_scalar,
    is_vector,
    size_above,
    size_is,
    type_in,
)
from gisel.legalize.rules import Chain, Legality
from gisel.mir.types import S1, S8, S16, S32, S64, scalar, vector

from . import vector_unit
from .types import ACCUMULATORS, P0, S20, VECTORS, vectors
from .vector_unit import FULL_BITS

_FULL_VECTORS = vectors(FULL_BITS)
_SHORT_VECTOR = type_in(vector_unit.BYTE_PAIR, *vectors(32, 64, 128, 256))


def define(rules: Legality) -> None:
    _define_values(rules)
    _define_casts(rules)
    _define_alu(rules)
    _define_choices(rules)


def in_words(chain: Chain) -> Chain:
    """Brings every scalar to 32 bits."""
    return chain.widen_to_pow2().clamp_scalar(S32)


def _define_values(rules: Legality) -> None:
    wide_scalars = [scalar(bits) for bits in (128, 256, 512, 1024)]
    odd_vectors = (vector(32, S1), vector(2, scalar(1024)))
    held = (S20, S32, P0, *wide_scalars, *vectors(64, 128), *VECTORS, *ACCUMULATORS, *odd_vectors)
    in_words(rules(g.G_IMPLICIT_DEF, g.G_FREEZE).legal_for(*held))
    in_words(rules(g.G_CONSTANT).legal_for(S20, S32, P0))


def _define_casts(rules: Legality) -> None:
    # The 16 bits are the mask of a comparison of 16 lanes. A later combine removes that extension.
    rules(g.G_ZEXT, g.G_ANYEXT).legal_for((S32, S20), (S32, S16)).max_scalar(S32)
    rules(g.G_SEXT).legal_for((S32, S20)).max_scalar(S32)
    halves_lanes = Condition(
        "it halves each lane of a vector",
        lambda query: query.type("src").bits == 2 * query.type().bits,
    ) & element_is(S8, S16, S32)
    (
        rules(g.G_TRUNC)
        .legal_if(is_scalar() & ~size_above(2048, "src"))
        .legal_if(halves_lanes & size_is(FULL_BITS, 1024, of="src"))
        .custom_if(halves_lanes & size_is(256, of="src"), vector_unit.truncate_in_full_vector)
        .fewer_elements_if(halves_lanes & size_is(2048, of="src"), halved, of="src")
    )
    rules(g.G_SEXT_INREG).legal_if(type_in(S32) & immediate_is(8, 16)).lower()


def _define_alu(rules: Legality) -> None:
    for opcodes, whole, in_halves in (
        ((g.G_ADD, g.G_SUB), _FULL_VECTORS, vectors(64, of=(S32,))),
        ((g.G_XOR,), vectors(32, FULL_BITS), vectors(64)),
        ((g.G_AND, g.G_OR), VECTORS, vectors(64)),
    ):
        (
            in_words(rules(*opcodes).legal_for(S32, *whole))
            .fewer_elements_if(type_in(*in_halves), halved)
            .max_lanes(*_FULL_VECTORS)
            .custom_if(_SHORT_VECTOR, vector_unit.compute_in_full_vector)
        )
    in_words(rules(g.G_SHL, g.G_LSHR, g.G_ASHR).legal_for((S32, S32))).clamp_scalar(S32, of="amount")
    rules(g.G_MUL).legal_for(S32).widen_to_pow2().min_scalar(S32).libcall_for(S64)


def _define_choices(rules: Legality) -> None:
    (
        rules(g.G_ICMP)
        .legal_for((S32, S32), (S32, P0))
        .clamp_scalar(S32)
        .min_scalar(S32, of="lhs")
        .widen_to_pow2(of="lhs")
        .max_scalar(S32, of="lhs")
        .custom_for([(each.with_element(S1), each) for each in _FULL_VECTORS], vector_unit.compare_lanes)
    )
    (
        rules(g.G_SELECT)
        .legal_for(*[(each, S32) for each in (S32, P0, *_FULL_VECTORS)])
        .bitcast_if(is_vector() & size_is(32) & is_scalar("condition"), as_scalar)
        .clamp_scalar(S32, of="condition")
        .bitcast_if(is_scalar() & size_is(256, 512, 1024, 2048), as_words)
        .widen_to_pow2()
        .clamp_scalar(S32)
        .fewer_elements_if(type_in(*vectors(64)) & is_scalar("condition"), halved)
        .custom_if(_SHORT_VECTOR & is_scalar("condition"), vector_unit.select_in_full_vector)
        # Only the vector unit selects, and it has no 64-bit lanes.
        .bitcast_if(element_is(S64) & is_scalar("condition"), as_words)
        .max_lanes(*_FULL_VECTORS)
    )
