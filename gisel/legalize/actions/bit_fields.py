"""Widens, narrows and lowers the opcodes that join, split, read and replace the bits of scalars."""

from __future__ import annotations

from functools import reduce
from math import lcm

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.registers import Reg
from ...mir.types import Type, scalar
from ..rewriter import Declined, Rewriter
from .narrow import join_padded, split_padded
from .parts import common_piece, regroup, split_evenly
from .table import expands, retypes


@expands("lower", g.G_MERGE_VALUES)
def _merge(b: Rewriter, instr: Instr) -> None:
    result, size = instr.reg(0), instr.type(1).bits
    whole = scalar(result.type.bits)
    _define(b, result, _packed(b, whole, [(part, index * size) for index, part in enumerate(instr.sources)]))


@expands("lower", g.G_UNMERGE_VALUES)
def _unmerge(b: Rewriter, instr: Instr) -> None:
    whole = b.as_integer(instr.reg(-1))
    for index, part in enumerate(instr.results):
        _define(b, part, _shifted_down(b, whole, index * part.type.bits))


@expands("lower", g.G_EXTRACT)
def _extract(b: Rewriter, instr: Instr) -> None:
    _define(b, instr.reg(0), _shifted_down(b, b.as_integer(instr.reg(1)), instr.imm(2)))


@expands("lower", g.G_INSERT)
def _insert(b: Rewriter, instr: Instr) -> None:
    whole, part, offset = b.as_integer(instr.reg(1)), b.as_integer(instr.reg(2)), instr.imm(3)
    placed = _packed(b, whole.type, [(part, offset)])
    _define(b, instr.reg(0), b.or_(b.and_(whole, ~((1 << part.type.bits) - 1 << offset)), placed))


@retypes("widen", g.G_EXTRACT, g.G_INSERT)
def _widen_field(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    result, whole = instr.reg(0), instr.reg(1)
    if not whole.type.is_scalar:
        raise Declined("only the bits of a scalar can be widened")
    if instr.opcode is g.G_EXTRACT and index == 0:
        _define(
            b, result, _shifted_down(b, whole if whole.type.bits >= wide.bits else b.anyext(wide, whole), instr.imm(2))
        )
    elif instr.opcode is g.G_INSERT and index == 1:
        raise Declined("a wider part would replace more bits")
    else:
        b.convert_input(instr, 1, g.G_ANYEXT, wide)
        if instr.opcode is g.G_INSERT:
            b.convert_result(instr, wide)


@retypes("widen", g.G_MERGE_VALUES)
@retypes("narrow", g.G_MERGE_VALUES)
def _merge_by_units(b: Rewriter, instr: Instr, index: int, unit: Type) -> None:
    """It becomes a merge of such units, or one of them. A wider result is instead filled up with undefined parts."""
    result, parts = instr.reg(0), instr.sources
    if index and unit.bits > parts[0].type.bits and result.type.is_scalar:
        _merge_in_wider_parts(b, result, parts, unit)
    elif index == 0 and unit.bits > result.type.bits and unit.bits % parts[0].type.bits == 0:
        join_padded(b, result, parts + [b.undef(parts[0].type)] * (unit.bits // parts[0].type.bits - len(parts)))
    else:
        join_padded(b, result, _regrouped(b, [(part, 0, part.type.bits) for part in parts], unit))


def _merge_in_wider_parts(b: Rewriter, result: Reg, parts: list[Reg], wide: Type) -> None:
    if wide.bits < result.type.bits:
        piece = common_piece(wide, parts[0].type)
        pieces = [each for part in parts for each in split_evenly(b, part, piece)]
        pieces += [b.undef(piece)] * (-result.type.bits % wide.bits // piece.bits)
        join_padded(b, result, regroup(b, pieces, [wide] * (len(pieces) * piece.bits // wide.bits)))
        return
    packed = b.zext(wide, parts[0])
    for index, part in enumerate(parts[1:], 1):
        gives_result = index == len(parts) - 1 and wide is result.type
        packed = b.or_(
            packed, b.shl(b.zext(wide, part), index * part.type.bits), result if gives_result else b.new(wide)
        )
    if packed is not result:
        b.trunc(result, packed)


@retypes("widen", g.G_UNMERGE_VALUES)
@retypes("narrow", g.G_UNMERGE_VALUES)
def _unmerge_by_units(b: Rewriter, instr: Instr, index: int, unit: Type) -> None:
    """The parts are taken from such units. A wider source is instead split into more parts, which go unused."""
    parts, whole = instr.results, b.as_integer(instr.reg(-1))
    if index == 0 and unit.bits > parts[0].type.bits and parts[0].type.is_scalar:
        _unmerge_from_wider_parts(b, parts, whole, unit)
        return
    if index and unit.bits > whole.type.bits and unit.bits % parts[0].type.bits == 0 and parts[0].type.is_scalar:
        unused = [b.new(parts[0].type) for _ in range(unit.bits // parts[0].type.bits - len(parts))]
        b.unmerge_into(parts + unused, b.anyext(unit, whole))
        return
    units = split_padded(b, whole, unit)
    for position, part in enumerate(parts):
        _define_from_units(b, part, units, position * part.type.bits)


def _unmerge_from_wider_parts(b: Rewriter, parts: list[Reg], whole: Reg, wide: Type) -> None:
    part = parts[0].type
    if wide.bits >= whole.type.bits:
        whole = whole if whole.type is wide else b.anyext(wide, whole)
        for index, each in enumerate(parts):
            b.trunc(each, _shifted_down(b, whole, index * part.bits))
        return
    padded, piece = scalar(lcm(whole.type.bits, wide.bits)), common_piece(wide, part)
    units = b.unmerge(wide, whole if whole.type is padded else b.anyext(padded, whole))
    if piece is part:
        count = wide.bits // part.bits
        parts = parts + [b.new(part) for _ in range(count * len(units) - len(parts))]
        for index, unit in enumerate(units):
            b.unmerge_into(parts[index * count : (index + 1) * count], unit)
    else:
        pieces, count = [each for unit in units for each in b.unmerge(piece, unit)], part.bits // piece.bits
        for index, each in enumerate(parts):
            b.merge(each, pieces[index * count : (index + 1) * count])


@retypes("narrow", g.G_EXTRACT)
def _extract_by_units(b: Rewriter, instr: Instr, index: int, unit: Type) -> None:
    _define_from_units(b, instr.reg(0), split_padded(b, b.as_integer(instr.reg(1)), unit), instr.imm(2))


@retypes("narrow", g.G_INSERT)
def _insert_by_units(b: Rewriter, instr: Instr, index: int, unit: Type) -> None:
    result, part, start = instr.reg(0), b.as_integer(instr.reg(2)), instr.imm(3)
    units = split_padded(b, b.as_integer(instr.reg(1)), unit)
    below, above = _runs(units, 0, start), _runs(units, start + part.type.bits, result.type.bits)
    _define_joined(b, result, _regrouped(b, [*below, (part, 0, part.type.bits), *above], unit))


Run = tuple[Reg, int, int]
"""A scalar, and where some of its bits start and end."""


def _runs(units: list[Reg], start: int, end: int) -> list[Run]:
    """The bits from `start` to `end` of the value that the units make up."""
    size = units[0].type.bits
    touched = range(start // size, -(-end // size)) if start < end else range(0)
    return [(units[index], max(start - index * size, 0), min(end - index * size, size)) for index in touched]


def _regrouped(b: Rewriter, runs: list[Run], unit: Type) -> list[Reg]:
    """The same bits, in order, in units. Those past the end are zero or undefined."""
    groups: list[list[tuple[Reg, int]]] = []
    filled = 0
    for whole, first, last in runs:
        for value, start, end in _runs(split_padded(b, whole, unit), first, last):
            while start < end:
                offset = filled % unit.bits
                length = min(end - start, unit.bits - offset)
                piece = _shifted_down(b, value, start)
                if offset == 0:
                    groups.append([])
                groups[-1].append((piece if length == unit.bits else b.trunc(scalar(length), piece), offset))
                start, filled = start + length, filled + length
    return [_packed(b, unit, group) for group in groups]


def _define_from_units(b: Rewriter, result: Reg, units: list[Reg], start: int) -> None:
    _define_joined(b, result, _regrouped(b, _runs(units, start, start + result.type.bits), units[0].type))


def _define_joined(b: Rewriter, result: Reg, units: list[Reg]) -> None:
    _define(b, result, b.merge(scalar(len(units) * units[0].type.bits), units) if units[1:] else units[0])


def _packed(b: Rewriter, whole: Type, fields: list[tuple[Reg, int]]) -> Reg:
    """Each field is a value and the offset of its lowest bit."""

    def placed(value: Reg, offset: int) -> Reg:
        extended = value if value.type is whole else b.zext(whole, b.as_integer(value))
        return b.shl(extended, offset) if offset else extended

    return reduce(b.or_, (placed(value, offset) for value, offset in fields))


def _shifted_down(b: Rewriter, whole: Reg, offset: int) -> Reg:
    return b.lshr(whole, offset) if offset else whole


def _define(b: Rewriter, result: Reg, bits: Reg) -> None:
    """As the low bits of that scalar."""
    if result.type.is_scalar:
        b.resize(g.G_ANYEXT, result, bits)
        return
    if bits.type.bits != result.type.bits:
        bits = b.trunc(scalar(result.type.bits), bits)
    if result.type.is_vector and result.type.element.is_pointer:
        bits = b.bitcast(result.type.with_lane_bits(result.type.lane_bits), bits)
    b.cast(result, bits)
