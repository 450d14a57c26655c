"""A loop carries a vector in the form in which its body reads and writes it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gisel.combine.matching import few_readers, incoming, made_by, made_for_one_use, sole_reader
from gisel.combine.rules import Combines
from gisel.generic import opcodes as g
from gisel.mir.block import Block
from gisel.mir.operands import Operand

from ...legality.vector_unit import FULL_BITS

if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.combine.rules import Rewrite
    from gisel.mir.instruction import Instr
    from gisel.mir.registers import Reg

RULES = Combines()
_COUNTS_DOWN = "left = SUB(count, 1); BRCOND(ICMP.s1(ne, left, s32(0)), 1); block"


def _is_above(c: Combiner, value: Reg, phi: Instr) -> bool:
    return value.definition is not None and c.dominates(value.definition, phi)


def _last_place(block: Block, needed: list[Reg]) -> Instr | None:
    """In a block that falls through, Peano also builds before the last instruction."""
    last = block.last
    can_precede = last is not None and last.opcode is not g.G_PHI and set(needed).isdisjoint(last.results)
    return block.first_terminator() or (last if can_precede else None)


def _split_into(parts: list[Reg]) -> Reg | None:
    """The value of which these are the first parts, in order. Several instructions may split it."""
    wholes = set()
    for index, part in enumerate(parts):
        split = made_by(part, g.G_UNMERGE_VALUES)
        if split is None or split.results.index(part) != index:
            return None
        wholes.add(split.reg(-1))
    return wholes.pop() if len(wholes) == 1 else None


@RULES.on(
    g.G_CONCAT_VECTORS,
    example="three = COPY(3); block; count = PHI(three, 0, left, 1);"
    "low = PHI.v8s32(a, 0, next_low, 1); high = PHI.v8s32(b, 0, next_high, 1);"
    "next_low, next_high = UNMERGE_VALUES.v8s32(ADD.v16s32(CONCAT_VECTORS(low, high), v));"
    f"{_COUNTS_DOWN}; COPY.v8s32(next_high)",
)
def carried_in_parts(instr: Instr, c: Combiner) -> Rewrite:
    phis = [phi for part in instr.sources if (phi := made_for_one_use(part, g.G_PHI))]
    if len(phis) < len(instr.sources) or any(phi.block is not phis[0].block or len(phi.sources) != 2 for phi in phis):
        return None
    edges = [dict(incoming(phi)) for phi in phis]
    if any(len(each) != 2 or each.keys() != edges[0].keys() for each in edges):
        return None
    entry, latch = sorted(edges[0], key=lambda block: not _is_above(c, edges[0][block], phis[0]))
    firsts, nexts = [each[entry] for each in edges], [each[latch] for each in edges]
    whole = _split_into(nexts)
    if whole is None or whole.type is not instr.type(0):
        return None
    if not all(_is_above(c, each, phis[0]) for each in firsts) or _is_above(c, nexts[0], phis[0]):
        return None

    def carry_whole() -> None:
        c.at(entry, _last_place(entry, firsts))
        first = c.merge(whole.type, firsts)
        c.at(phis[0].parent, phis[0].parent.first)
        c.insert(g.G_PHI, [instr.reg(0)], [first, entry, whole, latch])

    return carry_whole


@RULES.on(
    g.G_PHI,
    example="three = COPY(3); block; count = PHI(three, 0, left, 1); carried = PHI.v16s32(a, 0, next, 1);"
    f"next = BITCAST.v16s32(ADD.v32s16(BITCAST(carried), v)); {_COUNTS_DOWN}; COPY.v16s32(next)",
)
def carried_between_casts(phi: Instr, c: Combiner) -> Rewrite:
    reader = sole_reader(phi.reg(0)) if phi.type(0).bits == FULL_BITS and len(phi.sources) == 2 else None
    if reader is None or reader.opcode is not g.G_BITCAST or any(each.definition is None for each in phi.sources):
        return None
    type = reader.type(0)
    casts = {value: cast for value in phi.sources if (cast := made_by(value, g.G_BITCAST)) and cast.type(1) is type}
    if not any(cast.block is phi.block for cast in casts.values()):
        return None

    def retyped(value: Reg) -> Reg:
        if value in casts:
            return casts[value].reg(1)
        for each in few_readers(value):
            if each.opcode is g.G_BITCAST and each.type(0) is type and c.dominates(each, phi):
                return each.reg(0)
        assert value.definition is not None
        c.after_definition(value.definition)
        return c.bitcast(type, value)

    def carry_uncast() -> None:
        inputs: list[Operand] = []
        for block, value in incoming(phi):
            inputs += [retyped(value), block]
        c.before(phi)
        c.insert(g.G_PHI, [reader.reg(0)], inputs)
        c.erase(reader)
        c.erase(phi)

    return carry_uncast
