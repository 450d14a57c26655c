"""Traces a value's bits back through artifacts, to the first register that held just them."""

from __future__ import annotations

from typing import Final

from ...generic import opcodes as g
from ...generic.queries import source_of
from ...mir.instruction import Instr
from ...mir.registers import Reg
from ..rewriter import Rewriter

_LONGEST_TRAIL: Final = 64
"""Keeps the time for a long chain of artifacts linear."""


def earlier_value(b: Rewriter, value: Reg) -> Reg:
    """It has the size of `value`, but perhaps another type. Where there is none, it is `value`."""
    size = value.type.bits
    merged: Reg | None = None
    unmerged = holder = value
    start = 0
    for _ in range(_LONGEST_TRAIL):
        holder = source_of(holder)
        instr = holder.definition
        if instr is None:
            break
        opcode = instr.opcode
        if opcode is g.G_UNMERGE_VALUES:
            if holder.type.bits == size:
                unmerged = holder
            start += position_of(holder, instr) * holder.type.bits
            holder = instr.reg(-1)
            continue
        if opcode is g.G_BUILD_VECTOR:
            merged = _lanes_of(b, instr, start, size) or merged
            break
        if opcode is g.G_CONCAT_VECTORS:
            index, start = divmod(start, instr.type(1).bits)
            holder = instr.reg(1 + index)
        elif opcode is g.G_INSERT:
            offset = instr.imm(3)
            if start + size <= offset or offset + instr.type(2).bits <= start:
                holder = instr.reg(1)
                continue
            holder, start = instr.reg(2), start - offset
        elif opcode in (g.G_TRUNC, g.G_ANYEXT, g.G_ZEXT, g.G_SEXT) and holder.type.is_scalar:
            holder = instr.reg(1)
        else:
            break
        if start < 0 or start + size > holder.type.bits:
            break
        if holder.type.bits == size:
            merged = holder
    return merged or unmerged


def position_of(part: Reg, unmerge: Instr) -> int:
    """It may have thousands of results, so no list is made of them unless they carry flags."""
    try:
        return unmerge.operands.index(part)
    except ValueError:
        return unmerge.results.index(part)


def _lanes_of(b: Rewriter, build: Instr, start: int, size: int) -> Reg | None:
    element = build.type(1)
    if start % element.bits or size % element.bits:
        return None
    first, count = 1 + start // element.bits, size // element.bits
    if count == 1:
        return build.reg(first)
    if count == build.type(0).lanes:
        return build.reg(0)
    if not b.is_legal(g.G_BUILD_VECTOR, element.with_lanes(count), element):
        return None
    b.before(build)
    return b.merge(element.with_lanes(count), [build.reg(first + lane) for lane in range(count)])
