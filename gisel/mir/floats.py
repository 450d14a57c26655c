"""Float constants as LLVM writes them: decimal where that is exact, else the bits of a double or of the type itself."""

from __future__ import annotations

import struct
from typing import Final

from .operands import FloatConst

FLOAT_BITS: Final = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128}
_FRACTION_BITS: Final = {"half": 10, "bfloat": 7, "float": 23, "double": 52}
_HEX_LETTERS: Final = {"half": "H", "bfloat": "R", "x86_fp80": "K", "fp128": "L"}
_DOUBLE_INFINITY: Final = 0x7FF


def parse_float(format: str, text: str) -> FloatConst:
    """Raises ValueError when the text is no number, or one that the format cannot hold exactly."""
    if format in _HEX_LETTERS and text.startswith(f"0x{_HEX_LETTERS[format]}"):
        encoding = int(text[3:], 16)
        if encoding >> FLOAT_BITS[format]:
            raise ValueError(text)
        return FloatConst(format, _swap_halves(encoding) if format == "fp128" else encoding)
    double = int(text, 16) if text.startswith("0x") else int.from_bytes(struct.pack(">d", float(text)), "big")
    if double >> 64 or format not in _FRACTION_BITS:
        raise ValueError(text)
    constant = FloatConst(format, _narrowed(format, double))
    if _as_double(constant) != double:
        raise ValueError(text)
    return constant


def print_float(constant: FloatConst) -> str:
    format = constant.format
    if format in _HEX_LETTERS:
        encoding = _swap_halves(constant.encoding) if format == "fp128" else constant.encoding
        return "0x" + _HEX_LETTERS[format] + hex(encoding)[2:].upper().zfill(FLOAT_BITS[format] // 4)
    double = _as_double(constant)
    value = _value_of(double)
    decimal = f"{value:e}"
    is_finite = double >> 52 & _DOUBLE_INFINITY != _DOUBLE_INFINITY
    return decimal if is_finite and float(decimal) == value else "0x" + hex(double)[2:].upper()


def _swap_halves(encoding: int) -> int:
    return encoding >> 64 | (encoding & ((1 << 64) - 1)) << 64


def _value_of(double: int) -> float:
    return float(struct.unpack(">d", double.to_bytes(8, "big"))[0])


def _narrowed(format: str, double: int) -> int:
    """Cuts off the bits that do not fit, so the result is right only for a value that the format holds."""
    bits, fraction_bits = FLOAT_BITS[format], _FRACTION_BITS[format]
    if bits == 64:
        return double
    infinity = (1 << (bits - 1 - fraction_bits)) - 1
    exponent, fraction = double >> 52 & _DOUBLE_INFINITY, double & ((1 << 52) - 1)
    rebased = min(exponent - 1023 + infinity // 2, infinity)
    if rebased < 1:
        fraction, rebased = (fraction | 1 << 52) >> (1 - rebased), 0
    return double >> 63 << (bits - 1) | rebased << fraction_bits | fraction >> (52 - fraction_bits)


def _as_double(constant: FloatConst) -> int:
    bits, fraction_bits = FLOAT_BITS[constant.format], _FRACTION_BITS[constant.format]
    if bits == 64:
        return constant.encoding
    infinity = (1 << (bits - 1 - fraction_bits)) - 1
    exponent, fraction = constant.encoding >> fraction_bits & infinity, constant.encoding & ((1 << fraction_bits) - 1)
    sign = constant.encoding >> (bits - 1) << 63
    if exponent == 0:
        subnormal = fraction * 2.0 ** (1 - infinity // 2 - fraction_bits)
        return sign | int.from_bytes(struct.pack(">d", subnormal), "big")
    rebased = _DOUBLE_INFINITY if exponent == infinity else exponent - infinity // 2 + 1023
    return sign | rebased << 52 | fraction << (52 - fraction_bits)
