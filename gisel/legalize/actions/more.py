"""Computes in a longer vector, and drops the lanes that were added."""

from __future__ import annotations

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.operands import ShuffleMask
from ...mir.registers import Reg
from ...mir.types import Type
from ..rewriter import Declined, Rewriter
from .lanewise import DIVISIONS, HARMLESS, STRICT_FLOATS
from .lower_vectors import shuffle_mask
from .table import retypes


def pad_input(b: Rewriter, instr: Instr, index: int, lanes: int) -> None:
    instr.set_reg(index, b.padded(instr.type(index).with_lanes(lanes), instr.reg(index)))


def pad_results(b: Rewriter, instr: Instr, lanes: int) -> None:
    """The builder must stand after the instruction."""
    for index, result in enumerate(instr.results):
        longer = b.new(result.type.with_lanes(lanes))
        instr.set_reg(index, longer)
        b.shortened(result, longer)


def _vector_inputs(instr: Instr) -> list[int]:
    inputs = range(instr.result_count, len(instr.operands))
    return [index for index in inputs if isinstance(instr.operands[index], Reg) and instr.type(index).is_vector]


@retypes("more", *HARMLESS)
def _with_undefined_lanes(b: Rewriter, instr: Instr, index: int, longer: Type) -> None:
    for position in _vector_inputs(instr):
        pad_input(b, instr, position, longer.lanes)
    b.after(instr)
    pad_results(b, instr, longer.lanes)


@retypes("more", *DIVISIONS, *STRICT_FLOATS)
def _with_repeated_lanes(b: Rewriter, instr: Instr, index: int, longer: Type) -> None:
    """An undefined lane could trap. A copy of the first traps only if that does."""
    for position in _vector_inputs(instr):
        type = instr.type(position)
        lanes = b.unmerge(type.element, instr.reg(position))
        instr.set_reg(position, b.merge(type.with_lanes(longer.lanes), lanes + lanes[:1] * (longer.lanes - type.lanes)))
    b.after(instr)
    pad_results(b, instr, longer.lanes)


@retypes("more", g.G_BUILD_VECTOR, g.G_BUILD_VECTOR_TRUNC, g.G_CONCAT_VECTORS)
def _with_undefined_parts(b: Rewriter, instr: Instr, index: int, longer: Type) -> None:
    parts = instr.sources
    count, rest = divmod(longer.lanes, parts[0].type.lanes)
    if index or rest:
        raise Declined(f"{longer} is no whole number of {parts[0].type}")
    filler = b.undef(parts[0].type)
    b.shortened(instr.reg(0), b.op(instr.opcode, longer, *parts, *[filler] * (count - len(parts))))


@retypes("more", g.G_UNMERGE_VALUES)
def _with_unused_parts(b: Rewriter, instr: Instr, index: int, longer: Type) -> None:
    results = instr.results
    count, rest = divmod(longer.bits, results[0].type.bits)
    if not index or rest:
        raise Declined(f"{longer} is no whole number of {results[0].type}")
    source = b.padded(longer, instr.reg(len(results)))
    b.unmerge_into(results + [b.new(results[0].type) for _ in range(count - len(results))], source)


@retypes("more", g.G_BITCAST)
def _bitcast(b: Rewriter, instr: Instr, index: int, longer: Type) -> None:
    result, source = instr.type(0), instr.type(1)
    if longer.bits % result.lane_bits or longer.bits % source.lane_bits:
        raise Declined(f"{longer} splits a lane of {source} or {result}")
    pad_input(b, instr, 1, longer.bits // source.lane_bits)
    b.after(instr)
    pad_results(b, instr, longer.bits // result.lane_bits)


@retypes("more", g.G_SHUFFLE_VECTOR)
def _shuffle(b: Rewriter, instr: Instr, index: int, longer: Type) -> None:
    """Whichever of the result and the sources is shorter than `longer` grows."""
    mask, lanes = shuffle_mask(instr), instr.type(1).lanes
    if lanes < longer.lanes:
        pad_input(b, instr, 1, longer.lanes)
        pad_input(b, instr, 2, longer.lanes)
        mask = [pick if pick < lanes else pick - lanes + longer.lanes for pick in mask]
    added = longer.lanes - len(mask)
    instr.set_operand(3, ShuffleMask(mask + [-1] * added))
    if added > 0:
        b.after(instr)
        pad_results(b, instr, longer.lanes)
