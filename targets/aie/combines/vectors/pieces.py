"""Which vectors the rules deal with, and the broadcasts and parts that several of them build."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gisel.generic.opcodes import G_FCONSTANT
from gisel.generic.queries import constant_behind, producer_of
from gisel.mir.operands import FloatConst
from gisel.mir.types import S8, S16, S32, S64, vector

from ...generic import (
    G_AIE_BROADCAST_VECTOR,
    G_AIE_EXTRACT_SUBVECTOR,
    G_AIE_SEXT_EXTRACT_VECTOR_ELT,
    G_AIE_ZEXT_EXTRACT_VECTOR_ELT,
)
from ...legality.vector_unit import FULL_BITS, sized

if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.mir.registers import Reg
    from gisel.mir.types import Type

EXTRACTS = (G_AIE_ZEXT_EXTRACT_VECTOR_ELT, G_AIE_SEXT_EXTRACT_VECTOR_ELT)
SCALAR_SIZES = (32, 64)
QUARTER_BITS, HALF_BITS, ACCUMULATOR_BITS = 128, 256, 2048


def is_regular(type: Type) -> bool:
    """Whether it is a vector with lanes that the vector unit has, in a number that halves evenly."""
    return type.is_vector and type.element in (S8, S16, S32, S64) and type.lanes.bit_count() == 1


def fills_register(type: Type) -> bool:
    return is_regular(type) and QUARTER_BITS <= type.bits <= ACCUMULATOR_BITS


def can_pad(narrow: Type, wide: Type) -> bool:
    """The same pairs can be unpadded."""
    fits = QUARTER_BITS <= narrow.bits < wide.bits <= FULL_BITS
    return fits and is_regular(narrow) and is_regular(wide) and narrow.element is wide.element


def broadcast(c: Combiner, result: Reg, unit: Reg) -> Reg:
    """Repeats a lane, or a vector of 32 or 64 bits. The instruction writes a full vector, or clears an accumulator."""
    type = result.type
    is_direct = type.bits == FULL_BITS or (type.bits == ACCUMULATOR_BITS and _is_zero(unit))
    if unit.type.bits < 32:
        unit = c.anyext(c.new(S32), unit)
    elif unit.type is S64:
        unit = c.bitcast(vector(2, S32), unit)
    if is_direct:
        return c.op(G_AIE_BROADCAST_VECTOR, result, unit)
    full = c.op(G_AIE_BROADCAST_VECTOR, sized(type), unit)
    if type.bits < FULL_BITS:
        return split_off(c, result, full, 0)
    return c.merge(result, [full] * (type.bits // FULL_BITS))


def _is_zero(reg: Reg) -> bool:
    producer = producer_of(reg)
    if producer is not None and producer.opcode is G_FCONSTANT:
        value = producer.operands[1]
        return isinstance(value, FloatConst) and value.encoding == 0
    return constant_behind(reg) == 0


def split_off(c: Combiner, part: Reg, whole: Reg, index: int) -> Reg:
    """`index` counts parts of that size."""
    count = whole.type.bits // part.type.bits
    c.unmerge_into([part if at == index else c.new(part.type) for at in range(count)], whole)
    return part


def goes_to_scalar_register(part: Type, whole: Type) -> bool:
    return part.bits in SCALAR_SIZES and whole.bits >= HALF_BITS


def take_part(c: Combiner, part: Reg, whole: Reg, index: int) -> Reg:
    """Like `split_off`, but by one instruction for what goes to a scalar register."""
    if not goes_to_scalar_register(part.type, whole.type):
        return split_off(c, part, whole, index)
    full = sized(whole.type)
    if whole.type.bits < FULL_BITS:
        whole = c.merge(full, [whole, c.undef(whole.type)])
    elif whole.type.bits > FULL_BITS:
        register, index = divmod(index, FULL_BITS // part.type.bits)
        whole = split_off(c, c.new(full), whole, register)
    return c.op(G_AIE_EXTRACT_SUBVECTOR, part, whole, c.constant(S32, index))
