"""Expands vector opcodes into moves of single lanes, or into steps on shorter or narrower vectors."""

from __future__ import annotations

from math import gcd

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.operands import ShuffleMask
from ...mir.registers import Reg
from ...mir.types import S32, Type, scalar
from ..rewriter import Declined, Rewriter
from .parts import join
from .table import expands, retypes


def shuffle_mask(instr: Instr) -> list[int]:
    mask = instr.operands[3]
    assert isinstance(mask, ShuffleMask)
    return mask.lanes


def picked_lanes(b: Rewriter, sources: list[Reg], picks: list[int]) -> list[Reg]:
    """Each pick counts through the lanes of all the sources; a negative one gives an undefined lane."""
    type = sources[0].type
    lanes = []
    for pick in picks:
        if pick < 0:
            lanes.append(b.undef(type.element))
        elif type.is_vector:
            lanes.append(b.extract_lane(sources[pick // type.lanes], b.constant(S32, pick % type.lanes)))
        else:
            lanes.append(sources[pick])
    return lanes


@expands("lower", g.G_SHUFFLE_VECTOR)
def _shuffle(b: Rewriter, instr: Instr) -> None:
    result, lanes = instr.reg(0), picked_lanes(b, instr.sources, shuffle_mask(instr))
    if result.type.is_vector:
        b.merge(result, lanes)
    else:
        b.copy(result, lanes[0])


@retypes("widen", g.G_SHUFFLE_VECTOR)
def _shuffle_wider_lanes(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    for position in (1, 2):
        b.convert_input(instr, position, g.G_ANYEXT, instr.type(position).with_element(wide.element))
    b.convert_result(instr, instr.type(0).with_element(wide.element))


@retypes("widen", g.G_BUILD_VECTOR, g.G_BUILD_VECTOR_TRUNC)
def _build_from_wider_lanes(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    lanes = [b.resize(g.G_ANYEXT, wide.element, lane) for lane in instr.sources]
    if index:
        b.op(g.G_BUILD_VECTOR_TRUNC, instr.reg(0), *lanes)
    else:
        b.trunc(instr.reg(0), b.merge(wide, lanes))


@retypes("widen", g.G_SPLAT_VECTOR)
def _splat_wider_lane(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    if instr.type(1).bits < wide.lane_bits:
        b.convert_input(instr, 1, g.G_ANYEXT, wide.element)
    if not index:
        b.convert_result(instr, wide)


@expands("lower", g.G_BUILD_VECTOR_TRUNC)
def _build_from_truncated_lanes(b: Rewriter, instr: Instr) -> None:
    b.merge(instr.reg(0), [b.trunc(instr.type(0).element, lane) for lane in instr.sources])


@expands("lower", g.G_SPLAT_VECTOR)
def _splat(b: Rewriter, instr: Instr) -> None:
    element, lane = instr.type(0).element, instr.reg(1)
    b.splat(instr.reg(0), lane if lane.type is element else b.trunc(element, lane))


@expands("lower", g.G_STEP_VECTOR)
def _steps(b: Rewriter, instr: Instr) -> None:
    type = instr.type(0)
    b.merge(instr.reg(0), [b.constant(type.element, lane * instr.imm(1)) for lane in range(type.lanes)])


@expands("lower", g.G_CONCAT_VECTORS)
def _concatenate_lanes(b: Rewriter, instr: Instr) -> None:
    b.merge(instr.reg(0), [lane for part in instr.sources for lane in b.unmerge(part.type.element, part)])


@expands("lower", g.G_EXTRACT_SUBVECTOR)
def _extract_subvector(b: Rewriter, instr: Instr) -> None:
    result, source, start = instr.reg(0), instr.reg(1), instr.imm(2)
    step = gcd(start, result.type.lanes, source.type.lanes)
    join(b, result, _pieces(b, source, step)[start // step : (start + result.type.lanes) // step])


@expands("lower", g.G_INSERT_SUBVECTOR)
def _insert_subvector(b: Rewriter, instr: Instr) -> None:
    (target, part), start = instr.sources, instr.imm(3)
    step = gcd(start, part.type.lanes, target.type.lanes)
    pieces = _pieces(b, target, step)
    pieces[start // step : (start + part.type.lanes) // step] = _pieces(b, part, step)
    join(b, instr.reg(0), pieces)


def _pieces(b: Rewriter, source: Reg, lanes: int) -> list[Reg]:
    return [source] if source.type.lanes == lanes else b.unmerge(source.type.with_lanes(lanes), source)


@expands("lower", g.G_VECTOR_COMPRESS)
def _compress(b: Rewriter, instr: Instr) -> None:
    """Each lane is written to the next free place if its mask bit is set; else that place keeps its value."""
    source, mask, packed = instr.sources
    count = b.constant(S32, 0)
    chosen = b.unmerge(mask.type.element, b.op(g.G_FREEZE, mask.type, mask))
    for lane, is_chosen in zip(b.unmerge(source.type.element, source), chosen, strict=True):
        packed = b.insert_lane(packed, b.select(is_chosen, lane, b.extract_lane(packed, count)), count)
        count = b.select(is_chosen, b.add(count, 1), count)
    b.copy(instr.reg(0), packed)


@expands("lower", g.G_BITCAST)
def _regroup_lanes(b: Rewriter, instr: Instr) -> None:
    """Lanes are cut into pieces that fit the lanes of both types, so that only scalars are split and merged."""
    result, source = instr.reg(0), instr.reg(1)
    if result.type.element.is_pointer or source.type.element.is_pointer:
        raise Declined("it casts pointers")
    piece = scalar(gcd(result.type.lane_bits, source.type.lane_bits))
    lanes = b.unmerge(source.type.element, source) if source.type.is_vector else [source]
    pieces = [each for lane in lanes for each in ([lane] if lane.type is piece else b.unmerge(piece, lane))]
    element, each = result.type.element, result.type.lane_bits // piece.bits
    if result.type.is_vector and each > 1:
        pieces = [b.merge(element, pieces[start : start + each]) for start in range(0, len(pieces), each)]
    b.merge(result, pieces)


@expands("lower", g.G_SELECT)
def _select_by_mask(b: Rewriter, instr: Instr) -> None:
    """Only a condition's lowest bit counts."""
    result, (condition, *choices) = instr.reg(0), instr.sources
    numbers = result.type.with_lane_bits(result.type.lane_bits)
    if condition.type.lane_bits > 1:
        condition = b.sext_inreg(condition, 1)
    mask = b.resize(g.G_SEXT, condition.type.with_lane_bits(numbers.lane_bits), condition)
    if mask.type is not numbers:
        mask = b.splat(numbers, mask)
    if_true, if_false = [each if each.type is numbers else b.cast(numbers, each) for each in choices]
    inverse = b.xor(mask, -1)
    b.cast(result, b.or_(b.and_(if_true, mask), b.and_(if_false, inverse)))


@expands("lower", g.G_ANYEXT, g.G_SEXT, g.G_ZEXT)
def _extend_by_doubling(b: Rewriter, instr: Instr) -> None:
    """After each doubling the halves go on by themselves, so no step has more than twice the source's bits."""
    result, source = instr.reg(0), instr.reg(1)
    bits = 2 * source.type.lane_bits
    if bits >= result.type.lane_bits or result.type.lanes % 2:
        raise Declined("it is no vector whose lanes more than double")
    doubled = b.op(instr.opcode, source.type.with_lane_bits(bits), source)
    halves = _pieces(b, doubled, result.type.lanes // 2)
    b.merge(result, [b.op(instr.opcode, half.type.with_element(result.type.element), half) for half in halves])


@expands("lower", g.G_TRUNC)
def _truncate_by_halving(b: Rewriter, instr: Instr) -> None:
    result, source = instr.reg(0), instr.reg(1)
    if result.type.lanes % 2:
        raise Declined("it has no two halves")
    bits = result.type.lane_bits * (2 if 2 * result.type.lane_bits < source.type.lane_bits else 1)
    halves = [b.trunc(half.type.with_lane_bits(bits), half) for half in _pieces(b, source, result.type.lanes // 2)]
    b.resize(g.G_ANYEXT, result, b.merge(result.type.with_lane_bits(bits), halves))
