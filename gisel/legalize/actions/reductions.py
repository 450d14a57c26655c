"""Every action on the `G_VECREDUCE_*` opcodes. A result may be wider than a lane; its other bits are undefined."""

from __future__ import annotations

from typing import Final

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.registers import Reg
from ...mir.types import Type
from ..rewriter import Declined, Rewriter
from .parts import split
from .table import expands, retypes

ANY_ORDER: Final = {
    g.G_VECREDUCE_ADD: g.G_ADD,
    g.G_VECREDUCE_MUL: g.G_MUL,
    g.G_VECREDUCE_AND: g.G_AND,
    g.G_VECREDUCE_OR: g.G_OR,
    g.G_VECREDUCE_XOR: g.G_XOR,
    g.G_VECREDUCE_SMAX: g.G_SMAX,
    g.G_VECREDUCE_SMIN: g.G_SMIN,
    g.G_VECREDUCE_UMAX: g.G_UMAX,
    g.G_VECREDUCE_UMIN: g.G_UMIN,
    g.G_VECREDUCE_FADD: g.G_FADD,
    g.G_VECREDUCE_FMUL: g.G_FMUL,
    g.G_VECREDUCE_FMAX: g.G_FMAXNUM,
    g.G_VECREDUCE_FMIN: g.G_FMINNUM,
    g.G_VECREDUCE_FMAXIMUM: g.G_FMAXIMUM,
    g.G_VECREDUCE_FMINIMUM: g.G_FMINIMUM,
}
IN_ORDER: Final = {g.G_VECREDUCE_SEQ_FADD: g.G_FADD, g.G_VECREDUCE_SEQ_FMUL: g.G_FMUL}

_EXTENSIONS: Final = {
    **dict.fromkeys((g.G_VECREDUCE_ADD, g.G_VECREDUCE_MUL), g.G_ANYEXT),
    **dict.fromkeys((g.G_VECREDUCE_AND, g.G_VECREDUCE_OR, g.G_VECREDUCE_XOR), g.G_ANYEXT),
    **dict.fromkeys((g.G_VECREDUCE_SMAX, g.G_VECREDUCE_SMIN), g.G_SEXT),
    **dict.fromkeys((g.G_VECREDUCE_UMAX, g.G_VECREDUCE_UMIN), g.G_ZEXT),
    **dict.fromkeys((g.G_VECREDUCE_FMAX, g.G_VECREDUCE_FMIN), g.G_FPEXT),
    **dict.fromkeys(
        (g.G_VECREDUCE_FMAXIMUM, g.G_VECREDUCE_FMINIMUM, g.G_VECREDUCE_FADD, g.G_VECREDUCE_FMUL), g.G_FPEXT
    ),
}
_NEUTRAL_INTEGERS: Final = {g.G_VECREDUCE_ADD: 0, g.G_VECREDUCE_XOR: 0, g.G_VECREDUCE_MUL: 1}


@retypes("fewer", *ANY_ORDER)
def _in_parts(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    """Equal parts are first combined lane by lane, so that one reduction serves them all."""
    combine, element = ANY_ORDER[instr.opcode], part.element
    parts = split(b, instr.reg(1), part)
    leftover = [] if parts[-1].type is part else [parts.pop()]
    totals = [
        b.op(instr.opcode, element, each, flags=instr.flags) if each.type.is_vector else each
        for each in [_tree(b, combine, parts, instr.flags), *leftover]
    ]
    b.resize(g.G_ANYEXT, instr.reg(0), _tree(b, combine, totals, instr.flags))


def _tree(b: Rewriter, combine: Opcode, values: list[Reg], flags: int) -> Reg:
    while len(values) > 1:
        paired = len(values) & -2
        values = [b.binary(combine, values[at], values[at + 1], None, flags) for at in range(0, paired, 2)] + values[
            paired:
        ]
    return values[0]


@retypes("fewer", *IN_ORDER)
def _part_after_part(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    total = instr.reg(1)
    for each in split(b, instr.reg(2), part):
        opcode = instr.opcode if each.type.is_vector else IN_ORDER[instr.opcode]
        total = b.binary(opcode, total, each, None, instr.flags)
    b.copy(instr.reg(0), total)


@expands("lower", *ANY_ORDER, *IN_ORDER)
def _lane_by_lane(b: Rewriter, instr: Instr) -> None:
    (_part_after_part if instr.opcode in IN_ORDER else _in_parts)(b, instr, 1, instr.type(-1).element)


@retypes("more", *ANY_ORDER)
def _with_neutral_lanes(b: Rewriter, instr: Instr, index: int, longer: Type) -> None:
    if instr.opcode is g.G_VECREDUCE_FADD or instr.opcode is g.G_VECREDUCE_FMUL:
        raise Declined("the neutral lane depends on the float format")
    lanes = b.unmerge(longer.element, instr.reg(1))
    neutral = _NEUTRAL_INTEGERS.get(instr.opcode)
    # The other reductions do not change when a lane is repeated.
    filler = lanes[0] if neutral is None else b.constant(longer.element, neutral)
    instr.set_reg(1, b.merge(longer, lanes + [filler] * (longer.lanes - len(lanes))))


@retypes("widen", *ANY_ORDER)
def _widen(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    extension = _EXTENSIONS[instr.opcode]
    if index or extension is g.G_FPEXT:
        b.convert_input(instr, 1, extension, instr.type(1).with_element(wide.element))
    if instr.type(0).bits < wide.lane_bits:
        b.convert_result(instr, wide.element, g.G_FPTRUNC if extension is g.G_FPEXT else g.G_TRUNC)
