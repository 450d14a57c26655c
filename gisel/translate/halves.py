"""Arithmetic on `half`. An `s16` float may be a bfloat, so a half is widened, and each result is rounded back.

A float has more than twice a half's digits, so rounding twice gives what rounding once would.
"""

from __future__ import annotations

from copy import copy

from ..generic import opcodes as g
from ..generic.builder import Builder
from ..mir.registers import Reg
from ..mir.types import S16, S32
from .formats import is_half, require_bfloat_support
from .state import Handler, Translation
from .types import IRType, Refusal
from .values import Instruction, Value

_SIGN, _INFINITY, _NAN, _LEAST_NORMAL = 0x8000, 0x7C00, 0x7E00, 0x400
_FRACTION, _BIAS = 10, 15
_FRACTIONS = {"float": 23, "double": 52, "fp128": 112}


def _widened(b: Builder, half: Reg) -> Reg:
    bits = b.zext(half.type.with_element(S32), half)
    magnitude = b.and_(bits, _SIGN - 1)
    moved = b.shl(magnitude, 23 - _FRACTION)
    large = b.select(b.icmp("ult", magnitude, _INFINITY), b.add(moved, 127 - _BIAS << 23), b.or_(moved, 0xFF << 23))
    # A subnormal is its bits times 2**-24.
    subnormal = b.sub(b.op(g.G_UITOFP, bits.type, magnitude), 24 << 23)
    small = b.select(b.icmp("eq", magnitude, 0), magnitude, subnormal)
    return b.or_(b.select(b.icmp("ult", magnitude, _LEAST_NORMAL), small, large), b.shl(b.and_(bits, _SIGN), 16))


def _rounded(b: Builder, wide: Reg, format: str) -> Reg:
    """To nearest, with ties to even."""
    if format not in _FRACTIONS:
        raise Refusal(f"a conversion from {format} to half is not supported")
    bits, fraction = wide.type.lane_bits, _FRACTIONS[format]
    bias, unit = (1 << bits - fraction - 2) - 1, 1 << fraction

    def constant(number: int) -> Reg:
        return b.constant(wide.type, number)

    magnitude = b.and_(wide, (1 << bits - 1) - 1)
    exponent = b.lshr(magnitude, fraction)
    is_normal = b.icmp("ugt", exponent, bias - _BIAS)
    exact = b.select(is_normal, b.sub(magnitude, (bias - _BIAS) * unit), b.or_(b.and_(magnitude, unit - 1), unit))
    subnormal_shift = b.binary(g.G_UMIN, b.sub(constant(bias + fraction - 24), exponent), fraction + 2)
    shift = b.select(is_normal, constant(fraction - _FRACTION), subnormal_shift)
    under_half = b.sub(b.shl(constant(1), b.sub(shift, 1)), 1)
    kept = b.lshr(b.add(b.add(exact, under_half), b.and_(b.lshr(exact, shift), 1)), shift)
    is_nan = b.icmp("ugt", magnitude, (2 * bias + 1) * unit)
    unsigned = b.select(is_nan, constant(_NAN), b.binary(g.G_UMIN, kept, _INFINITY))
    return b.trunc(wide.type.with_element(S16), b.or_(unsigned, b.and_(b.lshr(wide, bits - 16), _SIGN)))


def _with_lanes_of(t: Translation, type: IRType, format: str) -> IRType:
    layout = t.ir.scope.layout
    return layout.vector(type.count, layout.floating(format)) if type.kind == "vector" else layout.floating(format)


def _as(t: Translation, value: Value, type: IRType) -> Reg:
    wide = _widened(t.b, t.reg(value))
    return wide if wide.type is type.low else t.b.op(g.G_FPEXT, type.low, wide)


def involves_half(instr: Instruction) -> bool:
    return is_half(instr.type) or any(is_half(each.type) for each in instr.operands)


def through_floats(handler: Handler, t: Translation, instr: Instruction, format: str = "float") -> None:
    """Translates an instruction that computes with floats, which `handler` sees in `format` if they are halves."""
    require_bfloat_support(t.target.s16_float, instr)
    if not involves_half(instr):
        handler(t, instr)
    elif instr.opcode == "fpext":
        t.alias(instr, [_as(t, instr.operands[0], instr.type)])
    elif instr.opcode == "fptrunc":
        [source] = instr.operands
        t.alias(instr, [_rounded(t.b, t.reg(source), source.type.element.name)])
    else:
        _promote(handler, t, instr, format)


def _promote(handler: Handler, t: Translation, instr: Instruction, format: str) -> None:
    def widened(position: int, value: Value) -> Value:
        # No name in IR has a line break.
        type, name = _with_lanes_of(t, value.type, format), f"{instr.name}\n{position}"
        t.alias(Instruction("fpext", name), [_as(t, value, type)])
        return Value(type, "local", name)

    wide = copy(instr)
    wide.operands = [widened(at, each) if is_half(each.type) else each for at, each in enumerate(instr.operands)]
    if is_half(instr.type):
        wide.name, wide.type = f"{instr.name}\n", _with_lanes_of(t, instr.type, format)
    handler(t, wide)
    if is_half(instr.type):
        t.alias(instr, [_rounded(t.b, t.result(wide), format)])
