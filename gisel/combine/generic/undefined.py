"""Operations on undefined values."""

from __future__ import annotations

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ..combiner import Combiner
from ..matching import (
    SHIFTS,
    is_undefined,
    mask_of,
    unsigned_in,
)
from ..rules import Combines, Rewrite

RULES = Combines()
_LIKE_OPERAND = (g.G_ADD, g.G_SUB, g.G_XOR, g.G_TRUNC, g.G_BITCAST, g.G_ANYEXT)


@RULES.on(*_LIKE_OPERAND, example="OR(x, AND(y, ADD(z, undef)))")
def undefined_operand(instr: Instr, c: Combiner) -> Rewrite:
    return c.as_undefined(instr.reg(0)) if any(map(is_undefined, instr.sources)) else None


@RULES.on(g.G_AND, g.G_MUL, g.G_OR, g.G_ZEXT, g.G_SEXT, g.G_ABS, example="OR(x, undef)")
def absorbing_undefined(instr: Instr, c: Combiner) -> Rewrite:
    """These cannot give every value, so the operand is taken to be the one that decides the result."""
    if not any(map(is_undefined, instr.sources)):
        return None
    return c.as_constant(instr.reg(0), -1 if instr.opcode is g.G_OR else 0)


@RULES.on(g.G_SHL, g.G_UDIV, g.G_UREM, example="SHL(undef, 3)")
def undefined_left_operand(instr: Instr, c: Combiner) -> Rewrite:
    return c.as_constant(instr.reg(0), 0) if is_undefined(instr.reg(1)) else None


@RULES.on(*SHIFTS, example="OR(x, AND(y, LSHR(z, 32)))")
def shift_too_far(instr: Instr, c: Combiner) -> Rewrite:
    amount = unsigned_in(instr.reg(2))
    if is_undefined(instr.reg(2)) or (amount is not None and amount >= instr.type(0).lane_bits):
        return c.as_undefined(instr.reg(0))
    return None


@RULES.on(g.G_SELECT, example="OR(x, AND(y, SELECT(undef.s1, z, w)))")
def undefined_condition(instr: Instr, c: Combiner) -> Rewrite:
    return instr.reg(2) if is_undefined(instr.reg(1)) else None


@RULES.on(g.G_STORE, example="STORE(undef, p.p0); COPY(x)")
def store_of_undefined(instr: Instr, c: Combiner) -> Rewrite:
    if not is_undefined(instr.reg(0)) or not instr.memory or instr.memory[0].is_ordered:
        return None
    return lambda: c.erase(instr)


@RULES.on(g.G_BUILD_VECTOR, g.G_MERGE_VALUES, example="AND.v2s32(x, BUILD_VECTOR(undef.s32, undef.s32))")
def all_parts_undefined(instr: Instr, c: Combiner) -> Rewrite:
    return c.as_undefined(instr.reg(0)) if all(map(is_undefined, instr.sources)) else None


@RULES.on(g.G_SHUFFLE_VECTOR, example="AND.v2s32(x, SHUFFLE_VECTOR(y, z, [-1, -1]))")
def undefined_shuffle(instr: Instr, c: Combiner) -> Rewrite:
    if max(mask_of(instr)) < 0 or all(map(is_undefined, instr.sources)):
        return c.as_undefined(instr.reg(0))
    return None


@RULES.on(g.G_UNMERGE_VALUES, example="a, b = UNMERGE_VALUES(undef.s64); AND(x, OR(a, b))")
def parts_of_undefined(instr: Instr, c: Combiner) -> Rewrite:
    if not is_undefined(instr.reg(-1)) or not c.allows(g.G_IMPLICIT_DEF, instr.type(0)):
        return None
    return lambda: [c.undef(part) for part in instr.results]


@RULES.on(g.G_EXTRACT_VECTOR_ELT, g.G_INSERT_VECTOR_ELT, example="AND(x, EXTRACT_VECTOR_ELT(v.v2s32, 2))")
def lane_out_of_range(instr: Instr, c: Combiner) -> Rewrite:
    index = unsigned_in(instr.reg(-1))
    is_outside = is_undefined(instr.reg(-1)) or (index is not None and index >= instr.type(1).lanes)
    if is_outside or (instr.opcode is g.G_EXTRACT_VECTOR_ELT and is_undefined(instr.reg(1))):
        return c.as_undefined(instr.reg(0))
    return None
