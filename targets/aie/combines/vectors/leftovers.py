"""Needless moves between lanes and scalars, which the legalizer leaves where two of its expansions meet."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gisel.combine.matching import few_readers, is_undefined, made_by, readers, sole_reader, unsigned_in
from gisel.combine.rules import Combines
from gisel.generic import opcodes as g
from gisel.generic.queries import is_used
from gisel.mir.types import S32

from ...generic import (
    G_AIE_ADD_VECTOR_ELT_HI,
    G_AIE_BROADCAST_VECTOR,
    G_AIE_INSERT_VECTOR_ELT,
    G_AIE_SEXT_EXTRACT_VECTOR_ELT,
)
from .operations import LANEWISE_BF16
from .pieces import EXTRACTS

if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.combine.rules import Rewrite
    from gisel.mir.instruction import Instr
    from gisel.mir.registers import Reg

RULES = Combines()

_LONGEST_CHAIN = 64
_ROUNDINGS = ("llvm.aie2p.v16accfloat.to.v16bf16", "llvm.aie2p.v32accfloat.to.v32bf16")


def _keeps_first_lane(reader: Instr, vector: Reg) -> bool:
    """Whether its first lane depends on no other lane of that vector, and it has no other result that is used."""
    if reader.opcode in (g.G_CONCAT_VECTORS, g.G_UNMERGE_VALUES):
        is_first = reader.sources[0] is vector and reader.type(0).element is vector.type.element
        return is_first and not any(map(is_used, reader.results[1:]))
    if reader.operation.name == "llvm.aie2p.I512.I512.ACC1024.bf.mul.conf":
        return unsigned_in(reader.named("conf")) == LANEWISE_BF16
    return reader.opcode in (g.G_FADD, g.G_FSUB, g.G_FMUL) or reader.operation.name in _ROUNDINGS


def _only_first_lane_counts(vector: Reg) -> bool:
    for _ in range(_LONGEST_CHAIN):
        users = readers(vector)
        if len(users) != 1:
            break
        if users[0].opcode in EXTRACTS:
            return unsigned_in(users[0].reg(2)) == 0
        if not _keeps_first_lane(users[0], vector):
            break
        vector = users[0].reg(0)
    return False


@RULES.on(
    G_AIE_BROADCAST_VECTOR,
    example="x = AIE_ZEXT_EXTRACT_VECTOR_ELT(v.v32s16, 0);"
    "AIE_ZEXT_EXTRACT_VECTOR_ELT(FMUL.v32s16(AIE_BROADCAST_VECTOR(x), w), 0)",
)
def broadcast_for_first_lane(instr: Instr, c: Combiner) -> Rewrite:
    """A scalar float goes through lane 0 of the vector unit, and can stay there for the next operation."""
    extract = made_by(instr.reg(1), *EXTRACTS)
    if extract is None or extract.type(1) is not instr.type(0) or unsigned_in(extract.reg(2)) != 0:
        return None
    return c.as_copy(instr.reg(0), extract.reg(1)) if _only_first_lane_counts(instr.reg(0)) else None


@RULES.on(
    G_AIE_ADD_VECTOR_ELT_HI, example="AIE_ADD_VECTOR_ELT_HI.v16s32(AIE_ADD_VECTOR_ELT_HI(undef, undef.s32), x.s32)"
)
def undefined_lane_pushed(instr: Instr, c: Combiner) -> Rewrite:
    return c.as_copy(instr.reg(0), instr.reg(1)) if all(map(is_undefined, instr.sources)) else None


@RULES.on(
    G_AIE_INSERT_VECTOR_ELT,
    example="AIE_INSERT_VECTOR_ELT.v32s16(undef, AIE_SEXT_EXTRACT_VECTOR_ELT.s32(v.v32s16, 5), s32(5))",
)
def lane_left_in_place(instr: Instr, c: Combiner) -> Rewrite:
    target, lane, index = instr.sources
    extract = made_by(lane, *EXTRACTS)
    if extract is None or extract.type(1) is not instr.type(0) or not is_undefined(target):
        return None
    known = unsigned_in(index)
    is_same = index is extract.reg(2) or (known is not None and known == unsigned_in(extract.reg(2)))
    return c.as_copy(instr.reg(0), extract.reg(1)) if is_same else None


@RULES.on(*EXTRACTS, example="AIE_BROADCAST_VECTOR.v64s8(ASSERT_SEXT.s32(AIE_SEXT_EXTRACT_VECTOR_ELT(v.v64s8, 2), 8))")
def hint_before_broadcast(instr: Instr, c: Combiner) -> Rewrite:
    """It would hide the pair from the pattern that selects both as one instruction."""
    hint = sole_reader(instr.reg(0))
    if hint is None or hint.opcode not in (g.G_ASSERT_SEXT, g.G_ASSERT_ZEXT):
        return None
    reader = sole_reader(hint.reg(0))
    if reader is None or reader.opcode is not G_AIE_BROADCAST_VECTOR:
        return None

    def bypass() -> None:
        instr.set_reg(0, hint.reg(0))
        c.erase(hint)

    return bypass


@RULES.on(*EXTRACTS, example="AIE_SEXT_EXTRACT_VECTOR_ELT(AIE_BROADCAST_VECTOR.v32s16(x.s32), 7)")
def lane_of_broadcast(instr: Instr, c: Combiner) -> Rewrite:
    result, filling, bits = instr.reg(0), made_by(instr.reg(1), G_AIE_BROADCAST_VECTOR), instr.type(1).lane_bits
    if filling is None or filling.type(1) is not S32 or result.type is not S32 or bits > 32:
        return None
    if bits == 32:
        return c.as_copy(result, filling.reg(1))
    extend = c.sext_inreg if instr.opcode is G_AIE_SEXT_EXTRACT_VECTOR_ELT else c.zext_inreg
    return lambda: extend(filling.reg(1), bits, result)


@RULES.on(g.G_CONCAT_VECTORS, example="CONCAT_VECTORS.v16s32(v.v8s32, w.v8s32); CONCAT_VECTORS.v16s32(v, w)")
def repeated_concatenation(instr: Instr, c: Combiner) -> Rewrite:
    parts = instr.sources
    for other in few_readers(parts[0]):
        if other is not instr and other.opcode is instr.opcode and other.sources == parts and c.dominates(other, instr):
            return c.as_copy(instr.reg(0), other.reg(0))
    return None
