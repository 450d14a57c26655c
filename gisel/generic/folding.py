"""Integer operations on constants. Values are given in their signed reading, and results may need wrapping."""

from __future__ import annotations

from typing import Final

from ..mir.opcode import Opcode
from .opcodes import (
    G_ADD,
    G_AND,
    G_ASHR,
    G_CTLZ,
    G_LSHR,
    G_MUL,
    G_OR,
    G_PTR_ADD,
    G_SDIV,
    G_SHL,
    G_SMAX,
    G_SMIN,
    G_SREM,
    G_SUB,
    G_UDIV,
    G_UMAX,
    G_UMIN,
    G_UREM,
    G_XOR,
)

FOLDED_BINARY: Final = frozenset((G_ADD, G_PTR_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR)) | {
    G_UDIV,
    G_SDIV,
    G_UREM,
    G_SREM,
    G_SMIN,
    G_SMAX,
    G_UMIN,
    G_UMAX,
}


def fold_binary(opcode: Opcode, lhs: int, rhs: int, bits: int, rhs_bits: int) -> int | None:
    """One of `FOLDED_BINARY`. A division by zero is not folded."""
    unsigned_lhs, unsigned_rhs = lhs & ((1 << bits) - 1), rhs & ((1 << rhs_bits) - 1)
    if opcode is G_ADD or opcode is G_PTR_ADD:
        return lhs + rhs
    if opcode is G_SUB:
        return lhs - rhs
    if opcode is G_MUL:
        return lhs * rhs
    if opcode is G_AND:
        return lhs & rhs
    if opcode is G_OR:
        return lhs | rhs
    if opcode is G_XOR:
        return lhs ^ rhs
    if opcode is G_SHL:
        return lhs << min(unsigned_rhs, bits)
    if opcode is G_LSHR or opcode is G_ASHR:
        return (lhs if opcode is G_ASHR else unsigned_lhs) >> min(unsigned_rhs, bits)
    if opcode is G_SMIN or opcode is G_SMAX:
        return lhs if (lhs < rhs) == (opcode is G_SMIN) else rhs
    if opcode is G_UMIN or opcode is G_UMAX:
        return lhs if (unsigned_lhs < unsigned_rhs) == (opcode is G_UMIN) else rhs
    if rhs == 0:
        return None
    if opcode is G_UDIV or opcode is G_UREM:
        return unsigned_lhs // unsigned_rhs if opcode is G_UDIV else unsigned_lhs % unsigned_rhs
    quotient = abs(lhs) // abs(rhs) * (1 if (lhs < 0) == (rhs < 0) else -1)
    return quotient if opcode is G_SDIV else lhs - quotient * rhs


def fold_compare(predicate: str, lhs: int, rhs: int, bits: int) -> bool:
    if lhs == rhs:
        return predicate == "eq" or predicate[1:] in ("le", "ge")
    if predicate in ("eq", "ne"):
        return predicate == "ne"
    mask = (1 << bits) - 1
    is_less = lhs < rhs if predicate[0] == "s" else lhs & mask < rhs & mask
    return is_less == (predicate[1] == "l")


def fold_zero_count(opcode: Opcode, value: int, bits: int) -> int:
    """`G_CTLZ` or `G_CTTZ`."""
    value &= (1 << bits) - 1
    if opcode is G_CTLZ or value == 0:
        return bits - value.bit_length()
    return (value & -value).bit_length() - 1
