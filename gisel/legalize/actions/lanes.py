"""Every action on `G_EXTRACT_VECTOR_ELT` and `G_INSERT_VECTOR_ELT`. An index is unsigned, and comes last."""

from __future__ import annotations

from ...generic.opcodes import (
    G_ANYEXT,
    G_EXTRACT_VECTOR_ELT,
    G_FRAME_INDEX,
    G_INSERT_VECTOR_ELT,
    G_TRUNC,
    G_UMIN,
    G_ZEXT,
)
from ...generic.queries import constant_behind
from ...mir.instruction import Instr
from ...mir.memory import MemoryAccess
from ...mir.registers import Reg
from ...mir.types import Type, pointer, scalar, vector
from ..rewriter import Declined, Rewriter
from .more import pad_input, pad_results
from .parts import join, split, split_evenly
from .table import expands, retypes

_INDEX = 2
"""The type index of the lane's index, in both opcodes."""


def known_index(instr: Instr) -> int | None:
    value = constant_behind(instr.reg(-1))
    return None if value is None else value & ((1 << instr.type(-1).bits) - 1)


def _inserts(instr: Instr) -> bool:
    return instr.opcode is G_INSERT_VECTOR_ELT


@retypes("widen", G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT)
def _widen(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    if index == _INDEX:
        b.convert_input(instr, len(instr.operands) - 1, G_ZEXT, wide)
        return
    b.convert_input(instr, 1, G_ANYEXT, instr.type(1).with_element(wide.element))
    if _inserts(instr):
        b.convert_input(instr, 2, G_ANYEXT, wide.element)
    b.convert_result(instr, instr.type(0).with_element(wide.element))


@retypes("narrow", G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT)
def _narrow(b: Rewriter, instr: Instr, index: int, narrow: Type) -> None:
    if index == _INDEX:
        b.convert_input(instr, len(instr.operands) - 1, G_TRUNC, narrow)
    elif instr.type(1).lane_bits % narrow.lane_bits:
        raise Declined(f"a lane is no whole number of {narrow.element}")
    else:
        _bitcast(b, instr, index, vector(instr.type(1).bits // narrow.lane_bits, narrow.element))


@retypes("more", G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT)
def _more(b: Rewriter, instr: Instr, index: int, longer: Type) -> None:
    pad_input(b, instr, 1, longer.lanes)
    if _inserts(instr):
        b.after(instr)
        pad_results(b, instr, longer.lanes)


@retypes("fewer", G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT)
def _fewer(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    result, source, known = instr.reg(0), instr.reg(1), known_index(instr)
    if known is None or known >= source.type.lanes or not part.is_vector:
        _lower(b, instr)
        return
    parts = split(b, source, part) if source.type.lanes % part.lanes else b.unmerge(part, source)
    position, lane = divmod(known, part.lanes)
    holder = parts[position]
    if not holder.type.is_vector:
        _lower(b, instr)
    elif _inserts(instr):
        parts[position] = b.insert_lane(holder, instr.reg(2), b.constant(instr.type(-1), lane))
        join(b, result, parts)
    else:
        b.extract_lane(holder, b.constant(instr.type(-1), lane), result)


@expands("lower", G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT)
def _lower(b: Rewriter, instr: Instr) -> None:
    result, source, known = instr.reg(0), instr.reg(1), known_index(instr)
    element = source.type.element
    if known is None:
        (_by_selects if element.bits % 8 else _through_stack)(b, instr)
    elif known >= source.type.lanes:
        b.undef(result)
    elif _inserts(instr):
        lanes = split_evenly(b, source, element)
        lanes[known] = instr.reg(2)
        b.merge(result, lanes)
    else:
        b.copy(result, split_evenly(b, source, element)[known])


def _through_stack(b: Rewriter, instr: Instr) -> None:
    result, source = instr.reg(0), instr.reg(1)
    whole, element = source.type, source.type.element
    slot = b.function.new_stack_object(whole.size_in_bytes, 1 << (whole.size_in_bytes - 1).bit_length())
    start = b.op(G_FRAME_INDEX, pointer(0, b.target.pointer_bits), slot)
    b.store(source, start, MemoryAccess(whole, slot.alignment, False, True, slot))
    # An index out of range gives any value, but must not reach outside the slot.
    last = whole.lanes - 1
    index = b.binary(G_UMIN, instr.reg(-1), last) if whole.lanes & last else b.and_(instr.reg(-1), last)
    if index.type.bits != start.type.bits:
        index = b.resize(G_ZEXT, scalar(start.type.bits), index)
    size = element.size_in_bytes
    address = b.ptr_add(start, b.mul(index, size))
    if _inserts(instr):
        b.store(instr.reg(2), address, MemoryAccess(element, size & -size, False, True))
        b.load(result, start, MemoryAccess(whole, slot.alignment, True, False))
    else:
        b.load(result, address, MemoryAccess(element, size & -size, True, False))


def _by_selects(b: Rewriter, instr: Instr) -> None:
    """For lanes that have no address."""
    index = instr.reg(-1)
    lanes = b.unmerge(instr.type(1).element, instr.reg(1))
    reachable = range(min(len(lanes), 1 << index.type.bits))
    if _inserts(instr):
        for position in reachable:
            lanes[position] = b.select(b.icmp("eq", index, position), instr.reg(2), lanes[position])
        b.merge(instr.reg(0), lanes)
        return
    chosen = lanes[0]
    for position in reachable[1:]:
        chosen = b.select(b.icmp("eq", index, position), lanes[position], chosen)
    b.copy(instr.reg(0), chosen)


@retypes("bitcast", G_EXTRACT_VECTOR_ELT, G_INSERT_VECTOR_ELT)
def _bitcast(b: Rewriter, instr: Instr, index: int, cast: Type) -> None:
    old, new = instr.type(1).lane_bits, cast.lane_bits
    if old > new and old % new == 0:
        _as_several_lanes(b, instr, cast)
    elif old < new and not (old & (old - 1) or new & (new - 1)):
        _as_bit_field(b, instr, cast)
    else:
        raise Declined(f"the lanes of {instr.type(1)} and {cast} do not nest")


def _as_several_lanes(b: Rewriter, instr: Instr, cast: Type) -> None:
    pieces = cast.with_lanes(instr.type(1).lane_bits // cast.lane_bits)
    whole, index = b.bitcast(cast, instr.reg(1)), instr.reg(-1)
    if 1 << index.type.bits < cast.lanes:
        index = b.zext(scalar(32), index)
    first = b.mul(index, pieces.lanes)
    if _inserts(instr):
        for offset, piece in enumerate(b.unmerge(cast.element, b.bitcast(pieces, instr.reg(2)))):
            whole = b.insert_lane(whole, piece, b.add(first, offset))
        b.bitcast(instr.reg(0), whole)
    else:
        lanes = [b.extract_lane(whole, b.add(first, offset)) for offset in range(pieces.lanes)]
        b.bitcast(instr.reg(0), b.merge(pieces, lanes))


def _as_bit_field(b: Rewriter, instr: Instr, cast: Type) -> None:
    bits, index = instr.type(1).lane_bits, instr.reg(-1)
    if 1 << index.type.bits < cast.lane_bits:
        index = b.zext(scalar(32), index)
    fields = cast.lane_bits // bits
    holder = whole = b.bitcast(cast, instr.reg(1))
    holder_index = b.lshr(index, fields.bit_length() - 1)
    if cast.is_vector:
        holder = b.extract_lane(whole, holder_index)
    offset = b.shl(b.and_(index, fields - 1), bits.bit_length() - 1)
    if not _inserts(instr):
        b.trunc(instr.reg(0), b.lshr(holder, offset))
        return
    changed = _with_field(b, holder, instr.reg(2), offset)
    b.bitcast(instr.reg(0), b.insert_lane(whole, changed, holder_index) if cast.is_vector else changed)


def _with_field(b: Rewriter, holder: Reg, field: Reg, offset: Reg) -> Reg:
    placed = b.shl(b.zext(holder.type, field), offset)
    mask = b.shl(b.constant(holder.type, (1 << field.type.bits) - 1), offset)
    return b.or_(b.and_(holder, b.xor(mask, -1)), placed)
