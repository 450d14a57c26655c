"""Computes a vector in shorter parts, or lane by lane. The last part takes the lanes that are left over."""

from __future__ import annotations

from math import gcd

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.operands import Operand, ShuffleMask
from ...mir.registers import Reg, register_in
from ...mir.types import Type
from ..rewriter import Declined, Rewriter
from .lanewise import LANEWISE
from .lower_vectors import picked_lanes, shuffle_mask
from .parts import join, part_types, regroup, split
from .table import retypes


@retypes("fewer", *LANEWISE)
def _each_part(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    results = instr.results
    types = [part_types(result.type, result.type.with_lanes(part.lanes)) for result in results]
    count = len(types[0])
    inputs = [_parts_of(b, operand, part.lanes, count) for operand in instr.operands[instr.result_count :]]
    computed: list[list[Reg]] = []
    for position in range(count):
        to, operands = [each[position] for each in types], [each[position] for each in inputs]
        if instr.opcode is g.G_SPLAT_VECTOR and not to[0].is_vector:
            computed.append([b.resize(g.G_ANYEXT, to[0], instr.reg(1))])
        else:
            computed.append(b.multi(instr.opcode, to, operands, instr.flags))
    for position, result in enumerate(results):
        join(b, result, [each[position] for each in computed])


def _parts_of(b: Rewriter, operand: Operand, lanes: int, count: int) -> list[Operand]:
    source = register_in(operand)
    if source is None or not source.type.is_vector:
        return [source or operand] * count
    return list(split(b, source, source.type.with_lanes(lanes)))


@retypes("fewer", g.G_BUILD_VECTOR, g.G_CONCAT_VECTORS)
def _merge_in_steps(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    pieces = instr.sources
    if part is pieces[0].type:
        raise Declined(f"it is made of {part} already")
    if part.lanes % pieces[0].type.lanes:
        pieces = [lane for piece in pieces for lane in b.unmerge(part.element, piece)]
    types = part_types(instr.type(0), part)
    if types[-1] is not part:
        raise Declined(f"{instr.type(0)} is no whole number of {part}")
    b.merge(instr.reg(0), regroup(b, pieces, types))


@retypes("fewer", g.G_UNMERGE_VALUES)
def _unmerge_in_steps(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    results, source = instr.results, instr.reg(instr.result_count)
    result_type = results[0].type
    if part is result_type or source.type.bits % part.bits:
        raise Declined(f"{part} is no step between {source.type} and {result_type}")
    if result_type.bits % part.bits == 0:
        pieces = b.unmerge(part, source)
        each = result_type.bits // part.bits
        for position, result in enumerate(results):
            join(b, result, pieces[position * each : (position + 1) * each])
    elif part.bits % result_type.bits == 0:
        each = part.bits // result_type.bits
        for position, piece in enumerate(b.unmerge(part, source)):
            b.insert(g.G_UNMERGE_VALUES, results[position * each : (position + 1) * each], [piece])
    else:
        raise Declined(f"{part} is no whole number of {result_type}")


@retypes("fewer", g.G_BITCAST)
def _bitcast(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    result, source = instr.reg(0), instr.reg(1)
    if source.type.bits % part.bits or part.bits % source.type.lane_bits or part.bits % result.type.lane_bits:
        raise Declined(f"{part} splits a lane of {source.type} or {result.type}")
    pieces = b.unmerge(source.type.with_lanes(part.bits // source.type.lane_bits), source)
    cast = result.type.with_lanes(part.bits // result.type.lane_bits)
    b.merge(result, [b.cast(cast, piece) for piece in pieces])


@retypes("fewer", g.G_SHUFFLE_VECTOR)
def _shuffle(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    """A part of the result stays a shuffle if it draws on at most two parts of the sources."""
    mask = shuffle_mask(instr)
    lanes = gcd(part.lanes, instr.type(1).lanes)
    sources = [piece for source in instr.sources for piece in split(b, source, part.with_lanes(lanes))]
    parts = []
    for start in range(0, len(mask), part.lanes):
        picks = mask[start : start + part.lanes]
        type = part.with_lanes(len(picks))
        used = sorted({pick // lanes for pick in picks if pick >= 0})
        if not used:
            parts.append(b.undef(type))
        elif len(used) <= 2 and lanes > 1 and type.is_vector:
            other = sources[used[1]] if len(used) == 2 else b.undef(sources[0].type)
            local = [-1 if pick < 0 else used.index(pick // lanes) * lanes + pick % lanes for pick in picks]
            parts.append(b.op(g.G_SHUFFLE_VECTOR, type, sources[used[0]], other, ShuffleMask(local)))
        else:
            picked = picked_lanes(b, sources, picks)
            parts.append(b.merge(type, picked) if type.is_vector else picked[0])
    join(b, instr.reg(0), parts)
