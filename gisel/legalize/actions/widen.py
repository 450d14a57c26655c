"""Computes an integer operation in a wider scalar, and truncates the result."""

from __future__ import annotations

from typing import Final

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.operands import IntConst
from ...mir.registers import Reg
from ...mir.types import Type
from ..rewriter import Declined, Rewriter
from .table import retypes

_ANY, _SIGN, _ZERO = g.G_ANYEXT, g.G_SEXT, g.G_ZEXT

_EXTENSIONS: Final[dict[tuple[Opcode, ...], tuple[Opcode | None, ...]]] = {
    (g.G_IMPLICIT_DEF, g.G_FREEZE, g.G_CONSTANT_FOLD_BARRIER, g.G_SEXT_INREG): (_ANY,),
    (g.G_ADD, g.G_SUB, g.G_MUL, g.G_AND, g.G_OR, g.G_XOR): (_ANY,),
    (g.G_SDIV, g.G_SREM, g.G_SDIVREM, g.G_SMIN, g.G_SMAX, g.G_ABS, g.G_ABDS, g.G_SAVGFLOOR, g.G_SAVGCEIL): (_SIGN,),
    (g.G_UDIV, g.G_UREM, g.G_UDIVREM, g.G_UMIN, g.G_UMAX, g.G_ABDU, g.G_UAVGFLOOR, g.G_UAVGCEIL): (_ZERO,),
    (g.G_SHL, g.G_SBFX, g.G_UBFX, g.G_SELECT): (_ANY, _ZERO),
    (g.G_LSHR, g.G_UCMP): (_ZERO, _ZERO),
    (g.G_ASHR,): (_SIGN, _ZERO),
    (g.G_SCMP,): (_ANY, _SIGN),
    (g.G_BRCOND,): (_ZERO,),
    (g.G_PTRTOINT,): (_ANY, None),
    (g.G_PTR_ADD,): (None, _SIGN),
    (g.G_INTTOPTR, g.G_BRJT, g.G_DYN_STACKALLOC): (None, _ZERO),
    (g.G_ANYEXT, g.G_ZEXT): (_ANY, _ZERO),
    (g.G_SEXT,): (_ANY, _SIGN),
}
"""For each type of an opcode, how to extend the inputs of that type so that the result's low bits stay the same."""

_BY_OPCODE: Final = {opcode: extensions for opcodes, extensions in _EXTENSIONS.items() for opcode in opcodes}


def widen_operands(
    b: Rewriter, instr: Instr, index: int, wide: Type, extension: Opcode, truncation: Opcode = g.G_TRUNC
) -> None:
    """Converts, in place, every operand whose type is the opcode's type of that index."""
    slots = [instr.slot(position) for position in range(len(instr.operands))]
    positions = [position for position, slot in enumerate(slots) if slot is not None and slot.type_index == index]
    for position in positions:
        if position >= instr.result_count:
            b.convert_input(instr, position, extension, wide)
    for position in positions:
        if position < instr.result_count:
            b.before(instr)
            b.convert_result(instr, wide, truncation, position)


@retypes("widen", *_BY_OPCODE)
def _in_place(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    extension = _BY_OPCODE[instr.opcode][index]
    if extension is None:
        raise Declined("a pointer cannot be widened")
    if extension is _ANY:
        b.drop_claims(instr)
    widen_operands(b, instr, index, wide, extension)


@retypes("widen", g.G_CONSTANT)
def _constant(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    """Any extension is right. As in LLVM, whole bytes keep their sign, and `i1 true` becomes 1."""
    bits, value = instr.type(0).bits, instr.imm(1)
    instr.set_operand(1, IntConst(value & ((1 << bits) - 1) if bits % 8 else value, wide.bits))
    b.convert_result(instr, wide)


@retypes("widen", g.G_ICMP)
def _comparison(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    widen_operands(b, instr, index, wide, _SIGN if instr.predicate(1).name.startswith("s") else _ZERO)


@retypes("widen", g.G_UADDO, g.G_USUBO, g.G_UADDE, g.G_USUBE, g.G_SADDO, g.G_SSUBO, g.G_SADDE, g.G_SSUBE)
def _sum_with_overflow(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    if index:
        widen_operands(b, instr, index, wide, _ZERO)
        return
    (result, overflow), (lhs, rhs, *carry) = instr.results, instr.sources
    extension, adds = extension_for(instr.opcode), "ADD" in instr.opcode.name
    inputs = [b.op(extension, wide, lhs), b.op(extension, wide, rhs), *carry]
    if carry:
        exact = b.multi(g.G_UADDE if adds else g.G_USUBE, [wide, overflow.type], inputs)[0]
    else:
        exact = b.op(g.G_ADD if adds else g.G_SUB, wide, *inputs)
    b.icmp("ne", exact, b.op(extension, wide, b.trunc(result.type, exact)), overflow)
    b.trunc(result, exact)


@retypes("widen", g.G_UMULO, g.G_SMULO)
def _product_with_overflow(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    if index:
        widen_operands(b, instr, index, wide, _ZERO)
        return
    (result, overflow), extension = instr.results, extension_for(instr.opcode)
    bits = result.type.lane_bits
    factors = [b.op(extension, wide, each) for each in instr.sources]
    if wide.lane_bits >= 2 * bits:
        product, wide_overflow = b.mul(*factors), None
    else:
        product, wide_overflow = b.multi(instr.opcode, [wide, overflow.type], factors)
    b.trunc(result, product)
    kept = b.sext_inreg(product, bits) if extension is _SIGN else b.zext_inreg(product, bits)
    if wide_overflow is None:
        b.icmp("ne", product, kept, overflow)
    else:
        b.or_(wide_overflow, b.icmp("ne", product, kept, overflow.type), overflow)


@retypes("widen", g.G_UMULH, g.G_SMULH)
def _high_product(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    lhs, rhs = instr.sources
    at_top = _at_top(b, lhs, wide)
    b.trunc(instr.reg(0), b.op(instr.opcode, wide, at_top, b.op(extension_for(instr.opcode), wide, rhs)))


@retypes("widen", g.G_UADDSAT, g.G_SADDSAT, g.G_USUBSAT, g.G_SSUBSAT, g.G_USHLSAT, g.G_SSHLSAT)
def _saturating(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    """At the top of the wider type, values saturate where the narrow ones do."""
    if index:
        widen_operands(b, instr, index, wide, _ZERO)
        return
    result, (lhs, rhs) = instr.reg(0), instr.sources
    shifts = "SHL" in instr.opcode.name
    lhs, rhs = b.anyext(wide, lhs), b.resize(_ZERO if shifts else _ANY, wide, rhs)
    gap = b.constant(wide, wide.lane_bits - result.type.lane_bits)
    saturated = b.op(instr.opcode, wide, b.shl(lhs, gap), rhs if shifts else b.shl(rhs, gap), flags=instr.flags)
    b.trunc(result, b.binary(g.G_ASHR if extension_for(instr.opcode) is _SIGN else g.G_LSHR, saturated, gap))


@retypes("widen", g.G_BSWAP, g.G_BITREVERSE)
def _reversal(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    result = instr.reg(0)
    at_top = b.op(instr.opcode, wide, b.anyext(wide, instr.reg(1)))
    b.trunc(result, b.lshr(at_top, wide.lane_bits - result.type.lane_bits))


@retypes("widen", g.G_ROTL, g.G_ROTR, g.G_FSHL, g.G_FSHR)
def _rotation(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    """With the low input at the top of its wider type, the two inputs still lie side by side."""
    if index:
        widen_operands(b, instr, index, wide, _ZERO)
        return
    result, high, low = instr.reg(0), instr.reg(1), instr.reg(-2)
    bits = result.type.lane_bits
    amount = b.binary(g.G_UREM, b.holding(instr.reg(-1), wide.lane_bits), bits)
    high, low = b.anyext(wide, high), _at_top(b, low, wide)
    if instr.opcode is g.G_ROTL or instr.opcode is g.G_FSHL:
        b.trunc(result, b.op(g.G_FSHL, wide, high, low, amount))
    else:
        b.trunc(result, b.op(g.G_FSHR, wide, high, low, b.add(amount, wide.lane_bits - bits)))


def extension_for(opcode: Opcode) -> Opcode:
    """For an opcode whose name starts with `G_S` or `G_U` to say how it reads its inputs."""
    return _SIGN if opcode.name.startswith("G_S") else _ZERO


def _at_top(b: Rewriter, value: Reg, wide: Type) -> Reg:
    return b.shl(b.anyext(wide, value), wide.lane_bits - value.type.lane_bits)
