"""Products of lanes, and shifts as products: the vector unit has no shift of lanes.

The multiplier takes lanes of 8 or 16 bits, and gives lanes of 32. That the 16-bit mode does so lane by lane is inferred
from its name in Peano, and from mlir-aie's use of it.
"""

from functools import reduce

from gisel.generic.opcodes import G_ASHR, G_SMULH
from gisel.generic.queries import constant_behind
from gisel.legalize.fallback.pieces import uniform_lane
from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.registers import Reg
from gisel.mir.types import S32

from ..multiplier import SIGNED_LHS, SIGNED_RHS, narrow_product
from ..vector_parts import viewed
from ..vector_unit import WORDS
from .registers import LOWER, UPPER, broadcast_if_uniform, define_from_full_vectors, filled, halved, interleaved


def _products(b: Rewriter, bits: int, lhs: Reg, rhs: Reg, signs: int = 0) -> list[Reg]:
    """Full vectors of the whole products, in lanes of twice the `bits`."""
    accumulator = narrow_product(b, bits, lhs, rhs, signs)
    words = b.unmerge(WORDS, viewed(b, S32.with_lanes(accumulator.type.bits // 32), accumulator))
    return words if bits == 16 else halved(b, 16, words)


def multiply_in_accumulator(b: Rewriter, instr: Instr) -> None:
    result, bits = instr.reg(0), instr.type(0).lane_bits
    lhs, rhs = [broadcast_if_uniform(b, source) for source in instr.sources]
    if bits < 32:
        define_from_full_vectors(b, result, halved(b, bits, _products(b, bits, lhs, rhs)))
        return
    [lhs_low], [lhs_high], [rhs_low], [rhs_high] = [
        halved(b, 16, [x], half) for x in (lhs, rhs) for half in (LOWER, UPPER)
    ]
    crossed = b.add(_products(b, 16, lhs_low, rhs_high)[0], _products(b, 16, lhs_high, rhs_low)[0])
    raised = interleaved(b, 16, filled(b, WORDS, 0), halved(b, 16, [crossed])[0], LOWER)
    b.add(_products(b, 16, lhs_low, rhs_low)[0], raised, result)


def take_high_product(b: Rewriter, instr: Instr) -> None:
    bits, signs = instr.type(0).lane_bits, SIGNED_LHS | SIGNED_RHS if instr.opcode is G_SMULH else 0
    products = _products(b, bits, instr.reg(1), broadcast_if_uniform(b, instr.reg(2)), signs)
    define_from_full_vectors(b, instr.reg(0), halved(b, bits, products, UPPER))


def shift_up_by_product(b: Rewriter, instr: Instr) -> None:
    b.mul(instr.reg(1), _one_bit(b, instr.reg(2), from_top=False), instr.reg(0))


def shift_down_by_product(b: Rewriter, instr: Instr) -> None:
    """The upper half of a product with 2 ** (bits - amount). As that may not fit a lane, it is made in two steps."""
    result, bits = instr.reg(0), instr.type(0).lane_bits
    factor = _one_bit(b, instr.reg(2), from_top=True)
    products = _products(b, bits, instr.reg(1), factor, SIGNED_LHS if instr.opcode is G_ASHR else 0)
    wide = [viewed(b, result.type.with_lanes(result.type.lanes // 2).with_lane_bits(2 * bits), x) for x in products]
    define_from_full_vectors(b, result, halved(b, bits, [viewed(b, WORDS, b.add(x, x)) for x in wide], UPPER))


def _one_bit(b: Rewriter, amounts: Reg, from_top: bool) -> Reg:
    """In each lane, the bit that its amount numbers. Each bit of the amount rules out half of the places."""
    type, bits = amounts.type, amounts.type.lane_bits
    lane = uniform_lane(amounts)
    if lane is not None and (known := constant_behind(lane)) is not None:
        return filled(b, type, 1 << (~known if from_top else known) % bits)
    choices = []
    for stage in range(bits.bit_length() - 1):
        places = sum(1 << place for place in range(bits) if (place >> stage & 1) != from_top)
        bit = filled(b, type, 1 << stage)
        choices.append(
            b.select(b.icmp("eq", b.and_(amounts, bit), bit), filled(b, type, places), filled(b, type, ~places))
        )
    return reduce(b.and_, choices)
