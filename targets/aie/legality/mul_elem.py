"""`aievec.mul_elem` on the multiplier, whose factors have 8 or 16 bits. Wider ones are multiplied in parts."""

from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.registers import Reg
from gisel.mir.types import S16, S32, Type

from ..aievec import FLOAT
from . import multiplier as conf
from .core import core_of, own_intrinsic
from .fallback.registers import LOWER, UPPER, filled, full_vectors, halved
from .multiplier import multiply
from .vector_parts import viewed
from .vector_unit import WORDS, define_as_low_part, sized, with_undefined_parts

_SIGN, _INFINITY, _BF16_ONE = 1 << 31, 0x7F800000, 0x3F80
# Pairs of parts, where 0 is the leading one. Adding the smallest products first keeps their rounding errors small.
_LESSER_PRODUCTS = ((2, 2), (2, 1), (1, 2), (2, 0), (1, 1), (0, 2), (1, 0), (0, 1))


def multiply_elements(b: Rewriter, instr: Instr) -> None:
    result, bits, is_float = instr.reg(0), instr.type(2).lane_bits, instr.imm(4) == FLOAT
    [lhs], [rhs] = [full_vectors(b, source) for source in instr.sources]
    if is_float:
        accumulator = _bf16_product(b, lhs, rhs) if bits == 16 else _f32_product(b, lhs, rhs)
    elif bits == 32:
        accumulator = _i32_product(b, lhs, rhs)
    else:
        accumulator = conf.narrow_product(b, bits, lhs, rhs, conf.SIGNED_LHS | conf.SIGNED_RHS)
    if accumulator.type.bits > result.type.bits:
        define_as_low_part(b, result, viewed(b, sized(result.type, accumulator.type.bits), accumulator))
    else:
        b.replace(result, viewed(b, result.type, accumulator))


def _half(b: Rewriter, words: Reg, half: int) -> Reg:
    return halved(b, 16, [words], half)[0]


def _i32_product(b: Rewriter, lhs: Reg, rhs: Reg) -> Reg:
    """Horner's rule in lanes of 64 bits. Only an upper half has a sign."""
    mode = conf.ACC64 | core_of(b.target).product_modes[16] << conf.BMODE_AT | conf.WIDE_LANE_BY_LANE
    left, right = [{half: _half(b, factor, half) for half in (UPPER, LOWER)} for factor in (lhs, rhs)]
    total = None
    for i, j, shift in ((UPPER, UPPER, 0), (UPPER, LOWER, 1), (LOWER, UPPER, 0), (LOWER, LOWER, 1)):
        signs = conf.SIGNED_LHS * (i == UPPER) | conf.SIGNED_RHS * (j == UPPER)
        total = multiply(b, "I512.I512.ACC2048", left[i], right[j], mode | signs | conf.SHIFT_16 * shift, total)
    assert total is not None
    return total


def _bf16_product(b: Rewriter, lhs: Reg, rhs: Reg, total: Reg | None = None, verb: str = "mac") -> Reg:
    shape, word = core_of(b.target).bf16_product
    bits = own_intrinsic(b.target, f"{shape}.mul.conf").results[0].type.bits
    if total is not None and total.type.bits < bits:
        total = with_undefined_parts(b, total, bits)
    return multiply(b, shape, lhs, rhs, word, total, verb)


def _first_words(b: Rewriter, accumulator: Reg) -> Reg:
    return accumulator if accumulator.type is WORDS else b.unmerge(WORDS, accumulator)[0]


def _bf16_parts(b: Rewriter, floats: Reg) -> list[Reg]:
    """Three that sum to each float. They are cut off, not rounded, so that `crRnd` has no say and none overflows."""
    ones, parts = filled(b, sized(S16), _BF16_ONE), [_half(b, floats, UPPER)]
    for _ in range(2):
        floats = _bf16_product(b, parts[-1], ones, floats, "msc")
        parts.append(_half(b, _first_words(b, floats), UPPER))
    return parts


def _f32_product(b: Rewriter, lhs: Reg, rhs: Reg) -> Reg:
    left, right = _bf16_parts(b, lhs), _bf16_parts(b, rhs)
    lesser = None
    for i, j in _LESSER_PRODUCTS:
        lesser = _bf16_product(b, left[i], right[j], lesser)
    assert lesser is not None
    return _bf16_product(b, left[0], right[0], _keeping_specials(b, _first_words(b, lesser), lhs, rhs))


def _keeping_specials(b: Rewriter, lesser: Reg, lhs: Reg, rhs: Reg) -> Reg:
    """The lesser parts of an infinity are NaNs, and those of a zero have no sign. Neither may spoil the product."""

    def call(name: str, results: list[Type], *inputs: Reg) -> Reg:
        return b.intrinsic(own_intrinsic(b.target, name), results, *inputs)[0]

    sizes = [b.and_(factor, filled(b, WORDS, _SIGN - 1)) for factor in (lhs, rhs)]
    larger = call("vmax.lt32", [WORDS, S32], *sizes, b.constant(S32, 0))
    is_infinite = call("veqz32", [S32], b.xor(larger, filled(b, WORDS, _INFINITY)))
    sign = b.and_(b.xor(lhs, rhs), filled(b, WORDS, _SIGN))
    return call("vsel32", [WORDS], b.or_(lesser, sign), sign, is_infinite)
