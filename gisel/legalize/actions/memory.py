"""Every action on loads and stores. Memory is little-endian; a value that ends inside a byte is padded with zeros."""

from __future__ import annotations

from typing import Final

from ...generic.opcodes import (
    G_ANYEXT,
    G_ASSERT_ZEXT,
    G_BITCAST,
    G_LOAD,
    G_SEXT,
    G_SEXTLOAD,
    G_STORE,
    G_ZEXT,
    G_ZEXTLOAD,
)
from ...mir.instruction import Instr
from ...mir.memory import MemoryAccess
from ...mir.operands import Imm
from ...mir.registers import Reg
from ...mir.types import Type, scalar
from ..rewriter import Declined, Rewriter
from .parts import join, part_types, split
from .table import expands, retypes

_EXTENSIONS: Final = {G_LOAD: G_ANYEXT, G_SEXTLOAD: G_SEXT, G_ZEXTLOAD: G_ZEXT}


def _access(instr: Instr) -> MemoryAccess:
    if not instr.memory or not instr.memory[0].type.bits:
        raise Declined("the size of its access is unknown")
    return instr.memory[0]


def divisible_access(instr: Instr) -> MemoryAccess:
    access = _access(instr)
    if access.ordering:
        raise Declined("an atomic access cannot be split")
    return access


def _next_pow2(bits: int) -> int:
    return 1 << (bits - 1).bit_length()


@retypes("widen", *_EXTENSIONS)
def _load_into_wider(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    if index or wide.is_vector:
        raise Declined("only a scalar result can be widened")
    b.convert_result(instr, wide)


@retypes("widen", G_STORE)
def _store_from_wider(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    if index or not instr.type(0).is_scalar:
        raise Declined("only a scalar value can be widened")
    b.convert_input(instr, 0, G_ZEXT if instr.type(0).bits == 1 else G_ANYEXT, wide)


@retypes("bitcast", G_LOAD, G_STORE)
def _access_as(b: Rewriter, instr: Instr, index: int, cast: Type) -> None:
    access = _access(instr)
    if index or access.type.bits != cast.bits:
        raise Declined("it extends or truncates")
    instr.memory = (access.piece(0, cast),)
    if instr.opcode is G_STORE:
        b.convert_input(instr, 0, G_BITCAST, cast)
    else:
        b.convert_result(instr, cast, G_BITCAST)


@retypes("narrow", *_EXTENSIONS)
def _load_narrower(b: Rewriter, instr: Instr, index: int, narrow: Type) -> None:
    result, address, access = instr.reg(0), instr.reg(1), _access(instr)
    stored_bits = 8 * access.type.size_in_bytes
    if index or not result.type.is_scalar:
        raise Declined("only a scalar result can be narrowed")
    if access.type.bits <= narrow.bits:
        opcode = G_LOAD if access.type.bits == narrow.bits else instr.opcode
        b.op(_EXTENSIONS[instr.opcode], result, b.load(narrow, address, access, opcode))
    elif access.type.bits != stored_bits:
        _load_whole_bytes(b, instr)
    elif stored_bits < result.type.bits:
        b.op(_EXTENSIONS[instr.opcode], result, b.load(scalar(stored_bits), address, access))
    else:
        _access_in_parts(b, instr, narrow)


@retypes("narrow", G_STORE)
def _store_narrower(b: Rewriter, instr: Instr, index: int, narrow: Type) -> None:
    value, address, access = instr.reg(0), instr.reg(1), _access(instr)
    stored_bits = 8 * access.type.size_in_bytes
    if index or not value.type.is_scalar:
        raise Declined("only a scalar value can be narrowed")
    if access.type.bits <= narrow.bits:
        b.store(b.trunc(narrow, value), address, access)
    elif access.type.bits != stored_bits:
        _store_whole_bytes(b, instr)
    elif stored_bits < value.type.bits:
        b.store(b.trunc(scalar(stored_bits), value), address, access)
    else:
        _access_in_parts(b, instr, narrow)


@retypes("fewer", *_EXTENSIONS, G_STORE)
def _access_fewer_lanes(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    value, address, access = instr.reg(0), instr.reg(1), _access(instr)
    stored = value.type.with_lane_bits(access.type.bits // value.type.lanes)
    if index or stored.bits != access.type.bits:
        raise Declined(f"{access.type} in memory does not have the lanes of {value.type}")
    if stored.bits < value.type.bits:
        if instr.opcode is G_STORE:
            b.store(b.trunc(stored, value), address, access)
        else:
            b.op(_EXTENSIONS[instr.opcode], value, b.load(stored, address, access))
    elif part.bits % 8 == 0 and stored.bits % 8 == 0:
        _access_in_parts(b, instr, part)
    else:
        _access_packed_lanes(b, instr)


def _access_packed_lanes(b: Rewriter, instr: Instr) -> None:
    """Lanes that are no whole bytes lie in memory as in an integer. A load assumes nothing of the bits after them."""
    value, address, access = instr.reg(0), instr.reg(1), instr.memory[0]
    type, stored = value.type, scalar(8 * value.type.size_in_bytes)
    if instr.opcode is G_STORE:
        bits = b.as_integer(value)
        b.store(bits if bits.type is stored else b.zext(stored, bits), address, access.piece(0, stored))
        return
    bits = b.load(stored, address, access.piece(0, stored))
    if stored.bits > type.bits:
        bits = b.trunc(scalar(type.bits), bits)
    b.cast(value, b.bitcast(type.with_lane_bits(type.lane_bits), bits) if type.element.is_pointer else bits)


@retypes("more", G_LOAD)
def _load_more_lanes(b: Rewriter, instr: Instr, index: int, longer: Type) -> None:
    access = _access(instr)
    if access.is_ordered or access.alignment < longer.size_in_bytes or access.type.bits != instr.type(0).bits:
        raise Declined(f"the bytes of a {longer} there may not be readable")
    b.shortened(instr.reg(0), b.load(longer, instr.reg(1), access.piece(0, longer)))


def _access_in_parts(b: Rewriter, instr: Instr, part: Type) -> None:
    value, start, access = instr.reg(0), instr.reg(1), divisible_access(instr)
    stores = instr.opcode is G_STORE
    pieces = split(b, value, part) if stores else []
    for position, type in enumerate(part_types(value.type, part)):
        offset = position * part.size_in_bytes
        address = b.piece_address(start, offset)
        if stores:
            b.store(pieces[position], address, access.piece(offset, type))
        else:
            pieces.append(b.load(type, address, access.piece(offset, type)))
    if not stores:
        join(b, value, pieces)


def _two_pieces(access: MemoryAccess) -> tuple[MemoryAccess, MemoryAccess]:
    """The greatest power of two below its size, and the rest."""
    bits = access.type.bits
    if bits <= 8:
        raise Declined("a byte cannot be split")
    low = _next_pow2(bits) // 2
    return access.piece(0, scalar(low)), access.piece(low // 8, scalar(bits - low))


@expands("lower", *_EXTENSIONS)
def _lower_load(b: Rewriter, instr: Instr) -> None:
    result, address = instr.reg(0), instr.reg(1)
    if result.type.is_vector:
        _access_fewer_lanes(b, instr, 0, result.type.element)
        return
    if _access(instr).type.bits % 8:
        _load_whole_bytes(b, instr)
        return
    low_access, high_access = _two_pieces(divisible_access(instr))
    type, low_bits = scalar(_next_pow2(result.type.bits)), low_access.type.bits
    low = b.load(type, address, low_access, G_ZEXTLOAD)
    high = b.load(type, b.piece_address(address, low_bits // 8), high_access, instr.opcode)
    if type is result.type:
        b.or_(b.shl(high, low_bits), low, result)
    else:
        _define_from_low_bits(b, result, b.or_(b.shl(high, low_bits), low))


def _load_whole_bytes(b: Rewriter, instr: Instr) -> None:
    result, address, access = instr.reg(0), instr.reg(1), instr.memory[0]
    stored = scalar(8 * access.type.size_in_bytes)
    bytes_access = access.piece(0, stored)
    if result.type.is_pointer and access.type.bits < result.type.bits:
        b.cast(result, b.load(scalar(result.type.bits), address, access, instr.opcode))
        return
    if result.type.is_pointer:
        _define_from_low_bits(b, result, b.load(stored, address, bytes_access))
        return
    loaded = result if result.type.bits >= stored.bits else b.new(stored)
    if instr.opcode is G_SEXTLOAD:
        b.sext_inreg(b.load(loaded.type, address, bytes_access), access.type.bits, loaded)
    elif loaded.type is stored:
        b.op(G_ASSERT_ZEXT, loaded, b.load(stored, address, bytes_access), Imm(access.type.bits))
    elif instr.opcode is G_ZEXTLOAD:
        # LLVM asserts this of an any-extending load, whose upper bits may be anything.
        b.op(G_ASSERT_ZEXT, loaded, b.load(loaded.type, address, bytes_access, G_ZEXTLOAD), Imm(access.type.bits))
    else:
        b.load(loaded, address, bytes_access)
    if loaded is not result:
        b.trunc(result, loaded)


def _define_from_low_bits(b: Rewriter, result: Reg, value: Reg) -> None:
    if result.type.is_scalar:
        b.trunc(result, value)
    else:
        b.cast(result, value if value.type.bits == result.type.bits else b.trunc(scalar(result.type.bits), value))


@expands("lower", G_STORE)
def _lower_store(b: Rewriter, instr: Instr) -> None:
    value, address = instr.reg(0), instr.reg(1)
    if value.type.is_vector:
        _access_fewer_lanes(b, instr, 0, value.type.element)
        return
    if _access(instr).type.bits % 8:
        _store_whole_bytes(b, instr)
        return
    low_access, high_access = _two_pieces(divisible_access(instr))
    low_bits = low_access.type.bits
    whole = b.resize(G_ANYEXT, scalar(2 * low_bits), b.as_integer(value))
    high = b.lshr(whole, low_bits)
    high_address = b.piece_address(address, low_bits // 8)
    b.store(whole, address, low_access)
    b.store(high, high_address, high_access)


def _store_whole_bytes(b: Rewriter, instr: Instr) -> None:
    value, access = b.as_integer(instr.reg(0)), instr.memory[0]
    stored = scalar(8 * access.type.size_in_bytes)
    if value.type.bits < stored.bits:
        value = b.anyext(stored, value)
    b.store(b.zext_inreg(value, access.type.bits), instr.reg(1), access.piece(0, stored))
