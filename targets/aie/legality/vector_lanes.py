"""Reads and writes one lane of a vector. The instructions for that take a full vector."""

from gisel.generic.builder import Builder
from gisel.generic.opcodes import G_ASSERT_SEXT
from gisel.generic.queries import constant_behind
from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.operands import Imm
from gisel.mir.registers import Reg
from gisel.mir.types import S8, S32, vector

from ..generic import (
    G_AIE_INSERT_VECTOR_ELT,
    G_AIE_PAD_VECTOR_UNDEF,
    G_AIE_SEXT_EXTRACT_VECTOR_ELT,
    G_AIE_SHUFFLE_VECTOR,
    G_AIE_UNPAD_VECTOR,
)
from .core import core_of
from .vector_parts import in_register
from .vector_unit import FULL_BITS, define_as_low_part, sized, with_undefined_parts


def extract_from_full_vector(b: Rewriter, instr: Instr) -> None:
    result, (source, index) = instr.reg(0), instr.sources
    if source.type.bits < FULL_BITS:
        source = with_undefined_parts(b, source)
    elif source.type.bits > FULL_BITS:
        known = constant_behind(index)
        if known is not None and not 0 <= known < source.type.lanes:
            b.undef(result)
            return
        source, index = part_with_lane(b, b.unmerge(sized(source.type), source), index, known)
    if result.type.bits >= 32:
        b.op(G_AIE_SEXT_EXTRACT_VECTOR_ELT, result, source, index)
    else:
        # The hint lets a sign extension of the lane vanish.
        extended = b.op(G_AIE_SEXT_EXTRACT_VECTOR_ELT, S32, source, index)
        b.trunc(result, b.op(G_ASSERT_SEXT, S32, extended, Imm(result.type.bits)))


def part_with_lane(b: Builder, parts: list[Reg], index: Reg, known: int | None) -> tuple[Reg, Reg]:
    """The part that holds the lane, and the lane's index in it."""
    length = parts[0].type.lanes
    if known is not None:
        return parts[known // length], b.constant(S32, known % length)
    *lower, (start, chosen) = [(number * length, part) for number, part in enumerate(parts)]
    chosen_start = b.constant(S32, start)
    for start, part in reversed(lower):
        is_not_later = b.icmp("slt", index, start + length)
        chosen = b.select(is_not_later, part, chosen)
        chosen_start = b.select(is_not_later, b.constant(S32, start), chosen_start)
    return chosen, b.sub(index, chosen_start)


def extract_from_register_pair(b: Rewriter, instr: Instr) -> None:
    source, index = instr.sources
    low, high = b.unmerge_into([b.new(S32), b.new(S32)], source)
    known = constant_behind(index)
    if known is None:
        b.select(index, high, low, instr.reg(0))
    else:
        b.copy(instr.reg(0), high if known else low)


def extract_by_shuffle(b: Rewriter, instr: Instr) -> None:
    """For the two 128-bit lanes of a w register."""
    source, index = instr.sources
    first_mode = core_of(b.target).deinterleaves[128]
    second_mode = first_mode + 1
    full = b.op(G_AIE_PAD_VECTOR_UNDEF, vector(64, S8), b.bitcast(vector(32, S8), source))
    unused = b.undef(full.type)
    known = constant_behind(index)
    if known is None:
        first, second = b.constant(S32, first_mode), b.constant(S32, second_mode)
        mode = b.select(index, second, first)
    else:
        mode = b.constant(b.new(S32), second_mode)
    lowered = b.copy(full.type, full) if known == 0 else b.op(G_AIE_SHUFFLE_VECTOR, full.type, full, unused, mode)
    b.bitcast(instr.reg(0), b.op(G_AIE_UNPAD_VECTOR, vector(16, S8), lowered))


def extract_by_selects(b: Rewriter, instr: Instr) -> None:
    """For lanes that are whole registers."""
    result, (source, index) = instr.reg(0), instr.sources
    lanes = b.unmerge(result.type, source)
    chosen = b.undef(result.type)
    for position in reversed(range(len(lanes))):
        is_wanted = b.icmp("eq", b.constant(S32, position), index)
        chosen = b.select(is_wanted, lanes[position], chosen, None if position else result)


def insert_into_full_vector(b: Rewriter, instr: Instr) -> None:
    result, (target, lane, index) = instr.reg(0), instr.sources
    if result.type.bits == FULL_BITS:
        b.op(G_AIE_INSERT_VECTOR_ELT, result, target, in_register(b, lane), index)
    else:
        full = with_undefined_parts(b, target)
        define_as_low_part(b, result, b.op(G_AIE_INSERT_VECTOR_ELT, full.type, full, in_register(b, lane), index))


def insert_into_register_pair(b: Rewriter, instr: Instr) -> None:
    target, lane, index = instr.sources
    low, high = b.unmerge_into([b.new(S32), b.new(S32)], target)
    known = constant_behind(index)
    if known is None:
        b.merge(instr.reg(0), [b.select(index, low, lane), b.select(index, lane, high)])
    else:
        b.merge(instr.reg(0), [low, lane] if known else [lane, high])
