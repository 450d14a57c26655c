"""Changes the type of a `G_PHI`. Inputs are converted where their blocks end, and the result after the last phi."""

from __future__ import annotations

from ...generic.opcodes import G_ANYEXT, G_BITCAST, G_PHI, G_TRUNC, PHI
from ...mir.block import Block
from ...mir.instruction import Instr
from ...mir.operands import Operand
from ...mir.types import Type
from ..rewriter import Rewriter
from .more import pad_input, pad_results
from .parts import join, part_types, split
from .table import retypes


@retypes("fewer", G_PHI)
@retypes("narrow", G_PHI)
def _in_parts(b: Rewriter, phi: Instr, index: int, part: Type) -> None:
    types = part_types(phi.type(0), part)
    inputs: list[list[Operand]] = [[] for _ in types]
    for position in range(1, len(phi.operands), 2):
        go_to_predecessor(b, phi, position)
        for operands, piece in zip(inputs, split(b, phi.reg(position), part), strict=True):
            operands += [piece, phi.operands[position + 1]]
    b.before(phi)
    parts = [b.build(G_PHI, type, operands) for type, operands in zip(types, inputs, strict=True)]
    go_past_phis(b, phi)
    join(b, phi.reg(0), parts)


@retypes("more", G_PHI)
def _more(b: Rewriter, phi: Instr, index: int, longer: Type) -> None:
    for position in range(1, len(phi.operands), 2):
        go_to_predecessor(b, phi, position)
        pad_input(b, phi, position, longer.lanes)
    go_past_phis(b, phi)
    pad_results(b, phi, longer.lanes)


@retypes("bitcast", G_PHI)
@retypes("widen", G_PHI)
def _converted(b: Rewriter, phi: Instr, index: int, cast: Type) -> None:
    way_in, way_out = (G_BITCAST, G_BITCAST) if cast.bits == phi.type(0).bits else (G_ANYEXT, G_TRUNC)
    for position in range(1, len(phi.operands), 2):
        go_to_predecessor(b, phi, position)
        b.convert_input(phi, position, way_in, cast)
    result = phi.reg(0)
    phi.set_reg(0, b.new(cast))
    go_past_phis(b, phi)
    b.op(way_out, result, phi.reg(0))


def go_to_predecessor(b: Rewriter, phi: Instr, position: int) -> None:
    predecessor = phi.operands[position + 1]
    assert isinstance(predecessor, Block)
    b.at(predecessor, predecessor.first_terminator())


def go_past_phis(b: Rewriter, phi: Instr) -> None:
    b.after(phi)
    while b.point is not None and (b.point.opcode is G_PHI or b.point.opcode is PHI):
        b.step()
