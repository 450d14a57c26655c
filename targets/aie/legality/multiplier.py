"""Calls of the multiplier, and the bits of the word that configures it."""

from gisel.legalize.rewriter import Rewriter
from gisel.mir.registers import Reg
from gisel.mir.types import S32

from .core import core_of, own_intrinsic
from .vector_parts import viewed

ACC64, LANE_BY_LANE, WIDE_LANE_BY_LANE = 1 << 1, 1 << 5, 2 << 5
SIGNED_RHS, SIGNED_LHS, SHIFT_16 = 1 << 8, 1 << 9, 1 << 10
BMODE_AT = 3
_NARROW_SHAPES = {8: "I512.I512.ACC2048", 16: "I512.I512.ACC1024"}


def multiply(b: Rewriter, shape: str, lhs: Reg, rhs: Reg, conf: int, total: Reg | None, verb: str = "mac") -> Reg:
    """The product alone, or what `verb` makes of it and `total`."""
    callee = own_intrinsic(b.target, f"{shape}.{'mul' if total is None else verb}.conf")
    given = (lhs, rhs) if total is None else (lhs, rhs, total)
    inputs = [viewed(b, slot.type, value) for slot, value in zip(callee.inputs, given, strict=False)]
    return b.intrinsic(callee, [callee.results[0].type], *inputs, b.constant(S32, conf))[0]


def narrow_product(b: Rewriter, bits: int, lhs: Reg, rhs: Reg, signs: int) -> Reg:
    """Full vectors with lanes of 8 or 16 bits give an accumulator with lanes of 32."""
    conf = core_of(b.target).product_modes[bits] << BMODE_AT | LANE_BY_LANE | signs
    return multiply(b, _NARROW_SHAPES[bits], lhs, rhs, conf, None)
