"""Short vectors at the bottom of longer ones, which cost nothing as they are sub-registers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gisel.combine.matching import few_readers, is_undefined, made_by, made_for_one_use
from gisel.combine.rules import Combines
from gisel.generic.opcodes import G_BUILD_VECTOR, G_CONCAT_VECTORS, G_UNMERGE_VALUES
from gisel.generic.queries import constant_of, is_used, producer_of

from ...generic import G_AIE_PAD_VECTOR_UNDEF as PAD
from ...generic import G_AIE_UNPAD_VECTOR as UNPAD
from ...generic import G_AIE_VSHIFT_RIGHT
from .pieces import HALF_BITS, can_pad

if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.combine.rules import Rewrite
    from gisel.mir.instruction import Instr

ROUND_TRIPS = Combines()
"""These also run after the legalizer, which builds many such pairs."""
RULES = Combines()

_QUARTER_BYTES, _FULL_BYTES = 16, 64


@ROUND_TRIPS.on(PAD, UNPAD, example="AIE_PAD_VECTOR_UNDEF.v16s32(AIE_UNPAD_VECTOR.v4s32(v.v16s32))")
def padding_undone(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), UNPAD if instr.opcode is PAD else PAD)
    return c.as_copy(instr.reg(0), inner.reg(1)) if inner and inner.type(1) is instr.type(0) else None


@ROUND_TRIPS.on(
    G_AIE_VSHIFT_RIGHT,
    example="down = AIE_VSHIFT_RIGHT.v16s32(AIE_PAD_VECTOR_UNDEF(v.v8s32), undef, s32(16));"
    "AIE_VSHIFT_RIGHT.v16s32(undef, down, s32(48))",
)
def quarter_shifted_back(instr: Instr, c: Combiner) -> Rewrite:
    """The legalizer moves the second quarter down to split a half vector, and up to join one."""
    below, lowered, up = instr.sources
    down = producer_of(lowered)
    if down is None or down.opcode is not G_AIE_VSHIFT_RIGHT or not (is_undefined(below) and is_undefined(down.reg(2))):
        return None
    if (constant_of(down.reg(3)), constant_of(up)) != (_QUARTER_BYTES, _FULL_BYTES - _QUARTER_BYTES):
        return None
    padding = producer_of(down.reg(1))
    if padding is None or padding.opcode not in (PAD, G_CONCAT_VECTORS) or padding.type(1).bits != HALF_BITS:
        return None
    return c.as_copy(instr.reg(0), down.reg(1)) if all(map(is_undefined, padding.sources[1:])) else None


@RULES.on(G_UNMERGE_VALUES, example="low, _ = UNMERGE_VALUES.v8s32(v.v16s32)")
def low_part_only(instr: Instr, c: Combiner) -> Rewrite:
    if not can_pad(instr.type(0), instr.type(-1)) or any(map(is_used, instr.results[1:])):
        return None
    return lambda: c.op(UNPAD, instr.reg(0), instr.reg(-1))


@RULES.on(G_BUILD_VECTOR, example="a, b = UNMERGE_VALUES.s64(v.v2s64); BUILD_VECTOR.v4s64(a, b, undef.s64, undef.s64)")
def lanes_then_undefined(instr: Instr, c: Combiner) -> Rewrite:
    split, lanes = made_by(instr.reg(1), G_UNMERGE_VALUES), instr.sources
    if split is None or not can_pad(split.type(-1), instr.type(0)):
        return None
    if lanes[: split.result_count] != split.results or not all(map(is_undefined, lanes[split.result_count :])):
        return None
    return lambda: c.op(PAD, instr.reg(0), split.reg(-1))


@RULES.on(G_CONCAT_VECTORS, example="CONCAT_VECTORS.v16s32(v.v8s32, undef.v8s32)")
def part_then_undefined(instr: Instr, c: Combiner) -> Rewrite:
    low, *rest = instr.sources
    if not can_pad(low.type, instr.type(0)) or not all(map(is_undefined, rest)):
        return None
    return lambda: c.op(PAD, instr.reg(0), low)


@RULES.on(PAD, UNPAD, example="AIE_UNPAD_VECTOR.v4s32(AIE_UNPAD_VECTOR.v8s32(v.v16s32))")
def padding_in_two_steps(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), instr.opcode)
    return None if inner is None else lambda: c.op(instr.opcode, instr.reg(0), inner.reg(1))


@RULES.on(UNPAD, example="AIE_UNPAD_VECTOR.v8s32(v.v16s32); low, high = UNMERGE_VALUES.v8s32(v)")
def low_part_of_split(instr: Instr, c: Combiner) -> Rewrite:
    result, whole = instr.reg(0), instr.reg(1)
    splits = [each for each in few_readers(whole) if each.opcode is G_UNMERGE_VALUES and each.type(0) is result.type]
    if not splits:
        return None
    split = splits[0]
    if c.dominates(split, instr):
        return c.as_copy(result, split.reg(0))

    def split_earlier() -> None:
        parts = c.unmerge_into(split.results, whole)
        c.erase(split)
        c.copy(result, parts[0])

    return split_earlier if c.dominates(instr, split) else None


@RULES.on(UNPAD, example="AIE_UNPAD_VECTOR.v8s32(AIE_PAD_VECTOR_UNDEF.v16s32(v.v4s32))")
def less_padding(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), PAD)
    if inner is None or not can_pad(inner.type(1), instr.type(0)):
        return None
    return lambda: c.op(PAD, instr.reg(0), inner.reg(1))


@RULES.on(UNPAD, example="AIE_UNPAD_VECTOR.v8s32(CONCAT_VECTORS.v16s32(a.v4s32, b.v4s32, b, a))")
def low_parts_of_concatenation(instr: Instr, c: Combiner) -> Rewrite:
    join = made_for_one_use(instr.reg(1), G_CONCAT_VECTORS)
    if join is None or instr.type(0).bits % join.type(1).bits:
        return None
    kept = join.sources[: instr.type(0).bits // join.type(1).bits]
    return c.as_copy(instr.reg(0), kept[0]) if len(kept) == 1 else lambda: c.merge(instr.reg(0), kept)


@RULES.on(
    G_CONCAT_VECTORS,
    example="CONCAT_VECTORS.v16s32(AIE_PAD_VECTOR_UNDEF.v8s32(a.v4s32), CONCAT_VECTORS.v8s32(b.v4s32, a))",
)
def concatenation_of_padded_parts(instr: Instr, c: Combiner) -> Rewrite:
    """One flat concatenation shows which parts are undefined."""
    if not any(made_by(part, PAD) for part in instr.sources):
        return None
    groups = [inner.sources if (inner := made_by(part, PAD, G_CONCAT_VECTORS)) else [part] for part in instr.sources]
    type = groups[0][0].type
    if any(group[0].type is not type for group in groups):
        return None
    size = instr.type(1).bits // type.bits
    return lambda: c.merge(
        instr.reg(0), [group[at] if at < len(group) else c.undef(type) for group in groups for at in range(size)]
    )
