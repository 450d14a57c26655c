"""Reads of single lanes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gisel.combine.matching import EXTENSIONS, few_readers, sole_reader, unsigned_in
from gisel.combine.rules import Combines
from gisel.generic import opcodes as g
from gisel.generic.queries import constant_behind
from gisel.mir.operands import Imm
from gisel.mir.types import S32, S64

from ...generic import G_AIE_PAD_VECTOR_UNDEF, G_AIE_SEXT_EXTRACT_VECTOR_ELT, G_AIE_ZEXT_EXTRACT_VECTOR_ELT
from ...legality.vector_lanes import part_with_lane
from ...legality.vector_unit import FULL_BITS, sized
from .pieces import EXTRACTS, fills_register

if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.combine.rules import Rewrite
    from gisel.mir.instruction import Instr

RULES = Combines()


@RULES.on(g.G_EXTRACT_VECTOR_ELT, example="ZEXT.s64(EXTRACT_VECTOR_ELT.s8(v.v64s8, s32(9)))")
def extended_lane(instr: Instr, c: Combiner) -> Rewrite:
    """The instruction extends a narrow lane to 32 bits either way."""
    lane, (vector, index) = instr.reg(0), instr.sources
    extension = sole_reader(lane)
    if extension is None or extension.opcode not in EXTENSIONS:
        return None
    if not fills_register(vector.type) or lane.type.bits >= 32 or index.type is not S32:
        return None
    extract, hint = G_AIE_SEXT_EXTRACT_VECTOR_ELT, g.G_ASSERT_SEXT
    if extension.opcode is g.G_ZEXT:
        extract, hint = G_AIE_ZEXT_EXTRACT_VECTOR_ELT, g.G_ASSERT_ZEXT

    def fuse() -> None:
        result = extension.reg(0)
        word = c.op(hint, result if result.type is S32 else S32, c.op(extract, S32, vector, index), Imm(lane.type.bits))
        if word is not result:
            c.resize(extension.opcode, result, word)
        c.erase(extension)
        c.erase(instr)

    return fuse


@RULES.on(*EXTRACTS, example="AIE_ZEXT_EXTRACT_VECTOR_ELT(v.v64s16, AND(i, 63))")
def lane_of_full_vector(instr: Instr, c: Combiner) -> Rewrite:
    """The instruction reads only a full vector."""
    result, (vector, index) = instr.reg(0), instr.sources
    type, known = vector.type, constant_behind(index)
    if type.bits == FULL_BITS or not fills_register(type):
        return None
    if type.bits < FULL_BITS:
        return lambda: c.op(instr.opcode, result, c.op(G_AIE_PAD_VECTOR_UNDEF, sized(type), vector), index)
    if known is not None and not 0 <= known < type.lanes:
        return c.as_undefined(result)
    return lambda: c.op(instr.opcode, result, *part_with_lane(c, c.unmerge(sized(type), vector), index, known))


@RULES.on(g.G_EXTRACT_VECTOR_ELT, example="EXTRACT_VECTOR_ELT(v.v16s32, 7); EXTRACT_VECTOR_ELT(v, 6)")
def pair_of_words(instr: Instr, c: Combiner) -> Rewrite:
    """One instruction moves both to a register pair."""
    vector, index = instr.reg(1), unsigned_in(instr.reg(2))
    if instr.type(0) is not S32 or not fills_register(vector.type) or vector.type.bits < FULL_BITS:
        return None
    if index is None or index >= vector.type.lanes:
        return None
    for twin in few_readers(vector):
        is_later = twin.opcode is instr.opcode and twin.block is instr.block and instr.comes_before(twin)
        if is_later and unsigned_in(twin.reg(2)) == index ^ 1:
            break
    else:
        return None

    def read_both() -> None:
        place = c.constant(S32, index // 2)
        words = c.unmerge(S32, c.extract_lane(c.bitcast(sized(S64, vector.type.bits), vector), place))
        c.copy(instr.reg(0), words[index % 2])
        c.copy(twin.reg(0), words[1 - index % 2])
        c.erase(twin)

    return read_both
