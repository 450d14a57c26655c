"""What both cores add to the fallback tier: work that Peano refuses, and that the vector unit can do."""

from gisel.generic import opcodes as g
from gisel.legalize.conditions import Condition, about, element_is, is_pow2, type_in, types_in
from gisel.legalize.rules import Legality
from gisel.mir.types import S1, S8, S16, S32, S64, Type, vector

from ..types import vectors
from ..vector_unit import FULL_BITS
from . import casts, floats, masks, products

_FULL_VECTORS = vectors(FULL_BITS)
_MASKS_AND_VECTORS = [(each.with_element(S1), each) for each in _FULL_VECTORS]
_VECTORS_AND_MASKS = [(each, mask) for mask, each in _MASKS_AND_VECTORS]
_BYTES_AND_HALVES = vectors(FULL_BITS, of=(S8, S16))
_FEWEST_SHUFFLED_LANES = 4
_EXACT_FLOATS = (
    *(g.G_FMINNUM, g.G_FMINNUM_IEEE, g.G_FMINIMUM, g.G_FMINIMUMNUM),
    *(g.G_FMAXNUM, g.G_FMAXNUM_IEEE, g.G_FMAXIMUM, g.G_FMAXIMUMNUM),
    *(g.G_FCEIL, g.G_FFLOOR, g.G_FRINT, g.G_FNEARBYINT, g.G_FCANONICALIZE, g.G_FMODF, g.G_FFREXP),
    *(g.G_INTRINSIC_TRUNC, g.G_INTRINSIC_ROUND, g.G_INTRINSIC_ROUNDEVEN),
)


def define(rules: Legality) -> None:
    shuffles = _is_shuffled("dst") & _is_shuffled("src")
    extensions = rules(g.G_ANYEXT, g.G_SEXT, g.G_ZEXT).custom_for(_VECTORS_AND_MASKS, masks.spread_mask)
    extensions.custom_if(shuffles, casts.interleave_with_upper_halves)
    truncations = rules(g.G_TRUNC).custom_for(_MASKS_AND_VECTORS, masks.gather_lowest_bits)
    truncations.custom_if(shuffles, casts.keep_lower_halves)
    rules(g.G_SELECT).custom_for(_VECTORS_AND_MASKS, masks.select_by_mask)
    rules(g.G_SPLAT_VECTOR).custom_for(_FULL_VECTORS, casts.broadcast)
    rules(g.G_MUL).custom_for(_FULL_VECTORS, products.multiply_in_accumulator)
    rules(g.G_UMULH, g.G_SMULH).custom_for(_BYTES_AND_HALVES, products.take_high_product)
    rules(g.G_SHL).custom_if(_shifts(*_FULL_VECTORS), products.shift_up_by_product)
    rules(g.G_LSHR, g.G_ASHR).custom_if(_shifts(*_BYTES_AND_HALVES), products.shift_down_by_product)

    rules(g.G_FPEXT).custom_if(element_is(S32) & element_is(S16, of="src") & shuffles, floats.append_zero_fractions)
    rules(g.G_FPTRUNC).custom_for([(vector(n, S16), vector(n, S32)) for n in (16, 32)], floats.round_in_accumulator)
    rules(g.G_FCMP).custom_for([(vector(32, S1), vector(32, S16))], floats.compare_bf16_lanes)
    rules(*_EXACT_FLOATS).custom_for([S16], floats.compute_as_float)
    rules(g.G_IS_FPCLASS).custom_if(type_in(S16, of="src"), floats.classify_as_float)


def _is_shuffled(of: str) -> Condition:
    def holds(type: Type) -> bool:
        return type.lanes >= _FEWEST_SHUFFLED_LANES and is_pow2(type.lanes) and type.element in (S8, S16, S32, S64)

    return about(of, "has 4, 8, 16 or more lanes of 8, 16, 32 or 64 bits", holds)


def _shifts(*types: Type) -> Condition:
    return types_in(*[(type, type) for type in types])
