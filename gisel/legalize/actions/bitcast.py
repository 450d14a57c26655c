"""Computes in another type of the same size, where only the bits matter."""

from __future__ import annotations

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.operands import Imm, ShuffleMask
from ...mir.types import Type, scalar
from ..rewriter import Declined, Rewriter
from .lower_vectors import shuffle_mask
from .table import retypes


@retypes("bitcast", g.G_AND, g.G_OR, g.G_XOR, g.G_FREEZE, g.G_IMPLICIT_DEF, g.G_SELECT)
def _every_value(b: Rewriter, instr: Instr, index: int, cast: Type) -> None:
    is_select = instr.opcode is g.G_SELECT
    if is_select and (index or instr.type(1).is_vector):
        raise Declined("each lane has its own condition")
    for position in range(2 if is_select else 1, len(instr.operands)):
        b.convert_input(instr, position, g.G_BITCAST, cast)
    b.convert_result(instr, cast, g.G_BITCAST)


@retypes("bitcast", g.G_UNMERGE_VALUES)
def _unmerge(b: Rewriter, instr: Instr, index: int, cast: Type) -> None:
    results, source = instr.results, instr.reg(instr.result_count)
    if index and cast.element is results[0].type.element:
        b.convert_input(instr, len(results), g.G_BITCAST, cast)
        return
    part = _resized(cast, results[0].type.bits)
    whole = b.cast(_resized(cast, source.type.bits), source)
    for result, piece in zip(results, b.unmerge(part, whole), strict=True):
        b.cast(result, piece)


@retypes("bitcast", g.G_CONCAT_VECTORS)
def _concatenation(b: Rewriter, instr: Instr, index: int, cast: Type) -> None:
    part, whole = _resized(cast, instr.type(1).bits), _resized(cast, instr.type(0).bits)
    b.cast(instr.reg(0), b.merge(whole, [b.cast(part, source) for source in instr.sources]))


@retypes("bitcast", g.G_SHUFFLE_VECTOR)
def _shuffle(b: Rewriter, instr: Instr, index: int, cast: Type) -> None:
    each, rest = divmod(instr.type(0).lane_bits, cast.lane_bits)
    if rest:
        raise Declined(f"a lane of {cast} would span several lanes")
    mask = [-1 if pick < 0 else pick * each + offset for pick in shuffle_mask(instr) for offset in range(each)]
    lhs, rhs = [b.cast(_resized(cast, source.type.bits), source) for source in instr.sources]
    b.cast(instr.reg(0), b.op(g.G_SHUFFLE_VECTOR, cast.with_lanes(len(mask)), lhs, rhs, ShuffleMask(mask)))


@retypes("bitcast", g.G_EXTRACT_SUBVECTOR, g.G_INSERT_SUBVECTOR)
def _subvector(b: Rewriter, instr: Instr, index: int, cast: Type) -> None:
    start, rest = divmod(instr.imm(-1) * instr.type(0).lane_bits, cast.lane_bits)
    types = [_resized(cast, reg.type.bits) for reg in instr.results + instr.sources]
    if rest or not all(type.is_vector for type in types):
        raise Declined(f"the part is not made of several lanes of {cast}")
    inputs = [b.cast(type, source) for type, source in zip(types[1:], instr.sources, strict=True)]
    b.cast(instr.reg(0), b.op(instr.opcode, types[0], *inputs, Imm(start)))


def _resized(cast: Type, bits: int) -> Type:
    """That many bits in the lanes of `cast`, or as a scalar if that is one."""
    if not cast.is_vector:
        return scalar(bits)
    if bits % cast.lane_bits:
        raise Declined(f"{bits} bits are no whole number of lanes of {cast}")
    return cast.with_lanes(bits // cast.lane_bits)
