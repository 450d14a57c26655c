"""A function's constant pool, as bytes."""

from __future__ import annotations

import re
from contextlib import suppress

from ..mir.floats import FLOAT_BITS, parse_float
from ..mir.function import Function
from .meanings import Unsupported


def pooled_constant(function: Function, index: int) -> bytes:
    entries = re.findall(r"id: *(\d+),?\s+value: *['\"]?([^'\",}\n]*)", function.sections.get("constants", ""))
    text = next((value.strip() for number, value in entries if int(number) == index), "")
    type, _, number = text.partition(" ")
    with suppress(ValueError):
        if type in FLOAT_BITS:
            return parse_float(type, number).encoding.to_bytes(FLOAT_BITS[type] // 8, "little")
        if re.fullmatch(r"i\d{1,4}", type):
            bits = int(type[1:])
            return (int(number) % (1 << bits)).to_bytes(-(-bits // 8), "little")
    raise Unsupported(f"%const.{index} is not a single integer or float")
