"""Combines an extension or truncation with the instruction that produces its source."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...generic import opcodes as g
from ...generic.known_bits import known_bits, sign_bits
from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.registers import Reg
from ...mir.types import Type
from ..rewriter import Rewriter
from .values import earlier_value

if TYPE_CHECKING:
    from .combiner import Combiner


def anyext_of_trunc(c: Combiner, instr: Instr, trunc: Instr) -> bool:
    result, source = instr.reg(0), trunc.reg(1)
    if result.type is source.type:
        return c.replace(result, source)
    return c.updated(c.builder.resize(g.G_ANYEXT, result, source))


def anyext_of_extension(c: Combiner, instr: Instr, extension: Instr) -> bool:
    return c.updated(c.builder.op(extension.opcode, instr.reg(0), extension.reg(1)))


def sext_of_extension(c: Combiner, instr: Instr, extension: Instr) -> bool:
    """After a `G_ZEXT`, the sign bit is zero."""
    return anyext_of_extension(c, instr, extension)


def zext_as_mask(c: Combiner, instr: Instr, cast: Instr) -> bool:
    b, result, kept = c.builder, instr.reg(0), instr.type(1).lane_bits
    if not (b.is_supported(g.G_AND, result.type) and _has_constants(b, result.type)):
        return False
    source = _resized(b, g.G_SEXT if cast.opcode is g.G_SEXT else g.G_ANYEXT, result.type, cast.reg(1))
    zeros, _ = known_bits(source, c.depth)
    if zeros >> kept == (1 << (result.type.lane_bits - kept)) - 1:
        return c.replace(result, source)
    b.zext_inreg(source, kept, result)
    return True


def zext_of_zext(c: Combiner, instr: Instr, zext: Instr) -> bool:
    instr.set_reg(1, zext.reg(1))
    return c.updated(instr.reg(0))


def sext_of_trunc(c: Combiner, instr: Instr, trunc: Instr) -> bool:
    b, result, kept = c.builder, instr.reg(0), instr.type(1).lane_bits
    if not b.is_supported(g.G_SEXT_INREG, result.type):
        return False
    source = _resized(b, g.G_ANYEXT, result.type, trunc.reg(1))
    if sign_bits(source, c.depth) > result.type.lane_bits - kept:
        return c.replace(result, source)
    b.sext_inreg(source, kept, result)
    return True


def cast_of_constant(c: Combiner, instr: Instr, constant: Instr) -> bool:
    result, value = instr.reg(0), constant.imm(1)
    if not c.builder.is_legal(g.G_CONSTANT, result.type):
        return False
    if instr.opcode is g.G_ZEXT:
        value &= (1 << instr.type(1).bits) - 1
    return c.updated(c.builder.constant(result, value))


def extension_of_undef(c: Combiner, instr: Instr, undef: Instr) -> bool:
    """Only `G_ANYEXT` may stay undefined: the others tie the upper bits, which zero satisfies."""
    b, result = c.builder, instr.reg(0)
    if instr.opcode is g.G_ANYEXT:
        return b.is_legal(g.G_IMPLICIT_DEF, result.type) and c.replace(result, b.undef(result.type))
    return _has_constants(b, result.type) and c.replace(result, b.constant(result.type, 0))


def trunc_of_merge(c: Combiner, instr: Instr, merge: Instr) -> bool:
    b, result, lowest = c.builder, instr.reg(0), merge.reg(1)
    if not (result.type.is_scalar and lowest.type.is_scalar):
        return False
    count, rest = divmod(result.type.bits, lowest.type.bits)
    if count == 0:
        return b.is_supported(g.G_TRUNC, result.type, lowest.type) and c.updated(b.trunc(result, lowest))
    if rest:
        return False
    if count == 1:
        return c.replace(result, lowest)
    is_supported = b.is_supported(g.G_MERGE_VALUES, result.type, lowest.type)
    return is_supported and c.updated(b.merge(result, merge.sources[:count]))


def trunc_of_trunc(c: Combiner, instr: Instr, trunc: Instr) -> bool:
    return c.updated(c.builder.trunc(instr.reg(0), trunc.reg(1)))


def trunc_to_earlier_value(c: Combiner, instr: Instr, producer: Instr) -> bool:
    result = instr.reg(0)
    earlier = earlier_value(c.builder, result)
    return earlier is not result and earlier.type is result.type and c.replace(result, earlier)


def _resized(b: Rewriter, extension: Opcode, type: Type, source: Reg) -> Reg:
    return source if source.type is type else b.resize(extension, type, source)


def _has_constants(b: Rewriter, type: Type) -> bool:
    if type.is_vector and not b.is_supported(g.G_BUILD_VECTOR, type, type.element):
        return False
    return b.is_supported(g.G_CONSTANT, type.element)
