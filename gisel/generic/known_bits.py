"""Which bits of a value are known, from the few instructions before it. For a vector, they are those of every lane.

It knows what LLVM's analysis knows, to the same depth, as that decides which masks the legalizer leaves out. Scalar
comparisons and carries are taken to give 0 or 1.
"""

from __future__ import annotations

from typing import Final

from ..mir.instruction import Instr
from ..mir.registers import Reg
from ..mir.types import NO_TYPE
from . import opcodes as g
from .queries import constant_of

Bits = tuple[int, int]
"""The mask of the bits known to be zero, and that of those known to be one."""

UNKNOWN: Final[Bits] = (0, 0)

_LONGEST_COPY_CHAIN: Final = 64

_CARRIES: Final = frozenset(
    (g.G_UADDO, g.G_UADDE, g.G_SADDO, g.G_SADDE, g.G_USUBO, g.G_USUBE, g.G_SSUBO, g.G_SSUBE, g.G_UMULO, g.G_SMULO)
)
_ZERO_FILLS: Final = frozenset((g.G_ZEXT, g.G_TRUNC, g.G_INTTOPTR, g.G_PTRTOINT))
_EXTREMA: Final = frozenset((g.G_SMIN, g.G_SMAX, g.G_UMIN, g.G_UMAX))
_KEEP_SIGN_BITS: Final = _EXTREMA | {g.G_AND, g.G_OR, g.G_XOR, g.G_SELECT}
_COUNTS: Final = frozenset((g.G_CTPOP, g.G_CTLZ, g.G_CTLZ_ZERO_UNDEF))


def search_depth(opt_level: int) -> int:
    return 6 if opt_level else 2


def known_bits(reg: Reg, depth: int) -> Bits:
    """`depth` is how many instructions deep to look; copies do not count."""
    instr = reg.definition
    if depth <= 0 or instr is None or reg.type is NO_TYPE:
        return UNKNOWN
    opcode, bits = instr.opcode, reg.type.lane_bits
    depth -= 1
    if opcode is g.G_CONSTANT:
        return ~instr.imm(1) & _low(bits), instr.imm(1) & _low(bits)
    if opcode is g.G_ADD or opcode is g.G_SUB or opcode is g.G_XOR or opcode is g.G_PTR_ADD:
        rhs = known_bits(instr.reg(2), depth)
        if rhs == UNKNOWN or instr.type(2).lane_bits != bits:
            return UNKNOWN
        lhs = known_bits(instr.reg(1), depth)
        if opcode is g.G_XOR:
            return lhs[0] & rhs[0] | lhs[1] & rhs[1], lhs[0] & rhs[1] | lhs[1] & rhs[0]
        return _sum(lhs, (rhs[1], rhs[0]), 1, bits) if opcode is g.G_SUB else _sum(lhs, rhs, 0, bits)
    if opcode is g.G_AND or opcode is g.G_OR or opcode is g.G_MUL or opcode in _EXTREMA:
        return _of_pair(instr, known_bits(instr.reg(1), depth), known_bits(instr.reg(2), depth), bits)
    if opcode is g.G_SHL or opcode is g.G_LSHR or opcode is g.G_ASHR:
        return _of_shift(instr, depth, bits)
    if opcode is g.COPY:
        source = _copied(reg)
        return UNKNOWN if source is reg else known_bits(source, depth + 1)
    if opcode is g.G_ICMP or opcode is g.G_FCMP or (opcode in _CARRIES and reg is instr.reg(1)):
        return UNKNOWN if reg.type.is_vector else (_low(bits) - 1, 0)
    if opcode is g.G_SELECT:
        return _common(instr.sources[1:], depth)
    if opcode is g.G_PHI or opcode is g.G_BUILD_VECTOR:
        return _common(instr.sources, depth)
    return _of_regrouping(instr, reg, depth, bits)


def sign_bits(reg: Reg, depth: int) -> int:
    """How many of the top bits are known to be equal: at least 1."""
    instr = reg.definition
    if instr is None or reg.type is NO_TYPE:
        return 1
    opcode, bits = instr.opcode, reg.type.lane_bits
    value = constant_of(reg)
    if value is not None:
        return bits - max(value, ~value).bit_length()
    if depth <= 0:
        return 1
    count = 1
    if opcode is g.COPY:
        source = _copied(reg)
        return 1 if source is reg else sign_bits(source, depth)
    if opcode is g.G_SEXT or opcode is g.G_TRUNC:
        count = sign_bits(instr.reg(1), depth - 1) + bits - instr.type(1).lane_bits
    elif opcode is g.G_SEXT_INREG or opcode is g.G_ASSERT_SEXT:
        count = max(sign_bits(instr.reg(1), depth - 1), bits - instr.imm(2) + 1)
    elif opcode is g.G_SEXTLOAD and instr.memory and not reg.type.is_vector:
        count = bits - instr.memory[0].type.bits + 1
    elif opcode in _KEEP_SIGN_BITS:
        count = _fewer_sign_bits(instr, depth - 1)
    elif opcode is g.G_ADD or opcode is g.G_SUB:
        count = _sign_bits_of_sum(instr, depth - 1, bits)
    elif opcode is g.G_ASHR or opcode is g.G_SHL:
        count = _sign_bits_of_shift(instr, depth - 1, bits)
    zeros, ones = known_bits(reg, depth)
    return max(count, _leading(zeros, bits), _leading(ones, bits), 1)


def _fewer_sign_bits(instr: Instr, depth: int) -> int:
    count = sign_bits(instr.reg(-1), depth)
    return min(count, sign_bits(instr.reg(-2), depth)) if count > 1 else 1


def _sign_bits_of_sum(instr: Instr, depth: int, bits: int) -> int:
    """A carry may cost one. It cannot where a value that is not negative is negated, or loses 1."""
    count = _fewer_sign_bits(instr, depth)
    if count == 1:
        return 1
    value, other, wanted = (1, 2, _low(bits)) if instr.opcode is g.G_ADD else (2, 1, 0)
    if known_bits(instr.reg(other), depth) == (_low(bits) - wanted, wanted):
        zeros, _ = known_bits(instr.reg(value), depth)
        if zeros >> bits - 1:
            return bits if zeros | 1 == _low(bits) else count
    return count - 1


def _sign_bits_of_shift(instr: Instr, depth: int, bits: int) -> int:
    count = sign_bits(instr.reg(1), depth)
    zeros, least = known_bits(instr.reg(2), max(depth, 1))
    most = ~zeros & _low(instr.type(2).lane_bits)
    if instr.opcode is g.G_SHL:
        return count - most
    return min(count + least, bits) if most < bits else count


def _copied(reg: Reg) -> Reg:
    """The start of a chain of copies, or `reg` where that has another type or none."""
    source = reg
    for _ in range(_LONGEST_COPY_CHAIN):
        if source.definition is None or source.definition.opcode is not g.COPY:
            return source
        operand = source.definition.operands[1]
        if not isinstance(operand, Reg) or operand.type is not reg.type:
            break
        source = operand
    return reg


def _of_pair(instr: Instr, lhs: Bits, rhs: Bits, bits: int) -> Bits:
    opcode = instr.opcode
    if opcode is g.G_AND:
        return lhs[0] | rhs[0], lhs[1] & rhs[1]
    if opcode is g.G_OR:
        return lhs[0] & rhs[0], lhs[1] | rhs[1]
    if opcode is g.G_MUL:
        if not lhs[0] | rhs[0]:
            return UNKNOWN
        largest = (~lhs[0] & _low(bits)) * (~rhs[0] & _low(bits))
        return _low(bits) & (_low(_trailing(lhs[0]) + _trailing(rhs[0])) | ~_low(largest.bit_length())), 0
    zeros = lhs[0] & rhs[0]
    if opcode is g.G_UMIN:
        zeros |= _low(bits) - _low(bits - max(_leading(lhs[0], bits), _leading(rhs[0], bits)))
    return zeros, lhs[1] & rhs[1]


def _of_shift(instr: Instr, depth: int, bits: int) -> Bits:
    zeros, ones = known_bits(instr.reg(1), depth)
    amount_zeros, amount_ones = known_bits(instr.reg(2), depth)
    mask = _low(bits)
    if instr.opcode is g.G_ASHR:
        zeros, ones = _sign_filled(zeros, bits, 2 * bits), _sign_filled(ones, bits, 2 * bits)
    elif instr.opcode is g.G_LSHR:
        zeros |= mask << bits
    largest = min(~amount_zeros & _low(instr.type(2).lane_bits), bits - 1)
    if amount_ones > largest:
        # The result is poison, which LLVM takes for zero.
        return mask, 0
    always_zero = always_one = mask
    for amount in range(amount_ones, largest + 1):
        if amount & amount_zeros or amount & amount_ones != amount_ones:
            continue
        if instr.opcode is g.G_SHL:
            always_zero &= zeros << amount | _low(amount)
            always_one &= ones << amount
        else:
            always_zero &= zeros >> amount
            always_one &= ones >> amount
        if not always_zero | always_one:
            break
    return always_zero, always_one


def _of_regrouping(instr: Instr, reg: Reg, depth: int, bits: int) -> Bits:
    """The operations that move, drop or add bits, and counts of bits."""
    opcode, mask = instr.opcode, _low(bits)
    if opcode in _ZERO_FILLS or opcode is g.G_ASSERT_ZEXT:
        kept = _low(instr.imm(2) if opcode is g.G_ASSERT_ZEXT else instr.type(1).lane_bits)
        zeros, ones = known_bits(instr.reg(1), depth)
        return (zeros | ~kept) & mask, ones & kept & mask
    if opcode is g.G_ANYEXT:
        return known_bits(instr.reg(1), depth)
    if opcode is g.G_SEXT or opcode is g.G_SEXT_INREG or opcode is g.G_ASSERT_SEXT:
        width = instr.type(1).lane_bits if opcode is g.G_SEXT else instr.imm(2)
        zeros, ones = known_bits(instr.reg(1), depth)
        return _sign_filled(zeros, width, bits), _sign_filled(ones, width, bits)
    if reg.type.is_vector:
        return UNKNOWN
    if opcode is g.G_ZEXTLOAD and instr.memory:
        return mask & ~_low(instr.memory[0].type.bits), 0
    if opcode in _COUNTS:
        zeros, ones = known_bits(instr.reg(1), depth)
        width = instr.type(1).bits
        largest = width - (zeros.bit_count() if opcode is g.G_CTPOP else ones.bit_length())
        return mask & ~_low(largest.bit_length()), 0
    if opcode is g.G_MERGE_VALUES:
        zeros = ones = 0
        for index, part in enumerate(instr.sources):
            known = known_bits(part, depth)
            zeros |= known[0] << index * part.type.bits
            ones |= known[1] << index * part.type.bits
        return zeros, ones
    if opcode is g.G_UNMERGE_VALUES and not instr.type(-1).is_vector:
        zeros, ones = known_bits(instr.reg(-1), depth)
        offset = instr.results.index(reg) * bits
        return zeros >> offset & mask, ones >> offset & mask
    return UNKNOWN


def _common(choices: list[Reg], depth: int) -> Bits:
    zeros = ones = -1 if choices else 0
    for choice in dict.fromkeys(choices):
        known = known_bits(choice, depth)
        zeros &= known[0]
        ones &= known[1]
        if not zeros | ones:
            break
    return zeros, ones


def _sum(lhs: Bits, rhs: Bits, carry: int, bits: int) -> Bits:
    """A carry is known where the least and the greatest possible operands produce the same one."""
    least = lhs[1] + rhs[1] + carry
    greatest = ~lhs[0] + ~rhs[0] + carry
    known = (lhs[0] | lhs[1]) & (rhs[0] | rhs[1]) & ~(least ^ greatest) & _low(bits)
    return ~least & known, least & known


def _low(count: int) -> int:
    return (1 << count) - 1


def _leading(mask: int, bits: int) -> int:
    return bits - (~mask & _low(bits)).bit_length()


def _trailing(mask: int) -> int:
    return (~mask & (mask + 1)).bit_length() - 1


def _sign_filled(mask: int, width: int, bits: int) -> int:
    return mask | _low(bits) & ~_low(width) if mask >> (width - 1) & 1 else mask & _low(width)
