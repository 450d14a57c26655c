"""Intrinsics on block floating-point (MX) vectors, which are passed as one value for each register file.

`data` is in x or w, `signs` (a bit for each lane) in f, `shifts` (a bit for each two lanes) in g, `exponents` in e.
"""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic

from ...aie.intrinsics.multiply import products
from ...aie.intrinsics.words import READS_CONTROL, prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


MX9 = ("data:v16i32", "shifts:v2i32", "exponents:v2i32")
"""The parts of 640 bits."""
MX6 = ("data:v8i32", "signs:v2i32", "shifts:i32", "exponents:i32")
"""The parts of 384 bits, which also hold mx4."""


def block(parts: tuple[str, ...], count: int = 1, prefix: str = "") -> str:
    """The operands of `count` vectors side by side: the first part of each, then the second part of each, and so on."""
    numbers = [str(number) for number in range(count)] if count > 1 else [""]
    return " ".join(prefix + part.replace(":", f"{number}:") for part in parts for number in numbers)


@prefixed
def declarations() -> Iterator[Declaration]:
    for format, parts in (("mx4", MX6), ("mx6", MX6), ("mx9", MX9)):
        yield intrinsic(f"v64accfloat.to.v64{format}", f"{block(parts)} = src:v64f32@acc", READS_CONTROL)
    for bits, wide_bits, parts, count in ((640, 2560, MX9, 1), (768, 1536, MX6, 2)):
        size, lhs = f"BFP{bits}", block(parts, count, "lhs_")
        rhs, wide_rhs = block(parts, count, "rhs_"), block(parts, 4, "rhs_")
        yield intrinsic(f"vshuffle.{size}.{size}.{size}", f"{block(parts, count)} = {lhs} {rhs} mode:i32")
        yield from products(f"{size}.BFP{wide_bits}.ACC2048.bf", f"{lhs} {wide_rhs}", "v64f32", READS_CONTROL)
