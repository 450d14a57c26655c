"""Values that are put together from parts or lanes, and taken apart again."""

from __future__ import annotations

from ...generic import opcodes as g
from ...generic.queries import constant_of, is_used
from ...mir.instruction import Instr
from ...mir.operands import ShuffleMask
from ...mir.registers import Reg
from ...mir.types import S32
from ..combiner import Combiner
from ..matching import (
    are_equal,
    is_undefined,
    made_by,
    mask_of,
    sole_reader,
    unsigned_in,
)
from ..rules import Combines, Rewrite

RULES = Combines()
_JOINS = (g.G_MERGE_VALUES, g.G_BUILD_VECTOR, g.G_CONCAT_VECTORS)
_INSERTIONS_FOLLOWED = 256


@RULES.on(g.G_UNMERGE_VALUES, example="a, b = UNMERGE_VALUES(MERGE_VALUES.s64(x.s32, y.s32))")
def unmerge_of_merge(instr: Instr, c: Combiner) -> Rewrite:
    whole = instr.reg(-1)
    while cast := made_by(whole, g.G_BITCAST):
        whole = cast.reg(1)
    join, type = made_by(whole, *_JOINS), instr.type(0)
    if join is None or join.type(1).bits != type.bits:
        return None
    if join.type(1) is not type:
        has_pointers = type.element.is_pointer or join.type(1).element.is_pointer
        if has_pointers or not c.allows(g.G_BITCAST, type, join.type(1)):
            return None

    def forward() -> None:
        for result, part in zip(instr.results, join.sources, strict=True):
            if part.type is type:
                c.replace(result, part)
            else:
                c.bitcast(result, part)
        c.erase(instr)

    return forward


@RULES.on(g.G_UNMERGE_VALUES, example="a, b = UNMERGE_VALUES(s64(-5000000000))")
def parts_of_constant(instr: Instr, c: Combiner) -> Rewrite:
    value, type = constant_of(instr.reg(-1)), instr.type(0)
    if value is None or not type.is_scalar or not c.allows_constant(type):
        return None
    return lambda: [c.constant(part, value >> type.bits * index) for index, part in enumerate(instr.results)]


@RULES.on(g.G_UNMERGE_VALUES, example="a, _ = UNMERGE_VALUES(x.s64)")
def lowest_part_only(instr: Instr, c: Combiner) -> Rewrite:
    if c.is_legalized or not (instr.type(0).is_scalar and instr.type(-1).is_scalar):
        return None
    return None if any(map(is_used, instr.results[1:])) else lambda: c.trunc(instr.reg(0), instr.reg(-1))


@RULES.on(g.G_UNMERGE_VALUES, example="a, b = UNMERGE_VALUES(ZEXT.s64(x.s16))")
def parts_of_zero_extension(instr: Instr, c: Combiner) -> Rewrite:
    extension, (lowest, *others) = made_by(instr.reg(-1), g.G_ZEXT), instr.results
    if extension is None or c.is_legalized or not (lowest.type.is_scalar and extension.type(0).is_scalar):
        return None
    if extension.type(1).bits > lowest.type.bits:
        return None
    return lambda: [c.resize(g.G_ZEXT, lowest, extension.reg(1)), *[c.constant(each, 0) for each in others]]


@RULES.on(g.G_MERGE_VALUES, g.G_BUILD_VECTOR, example="a, b = UNMERGE_VALUES(x.s64); MERGE_VALUES.s64(a, b)")
def merge_of_unmerge(instr: Instr, c: Combiner) -> Rewrite:
    split = made_by(instr.reg(1), g.G_UNMERGE_VALUES)
    return split.reg(-1) if split and split.type(-1) is instr.type(0) and split.results == instr.sources else None


@RULES.on(g.G_BUILD_VECTOR, example="BUILD_VECTOR.v2s32(*[EXTRACT_VECTOR_ELT.s32(v.v2s32, i) for i in range(2)])")
def rebuilt_vector(instr: Instr, c: Combiner) -> Rewrite:
    whole = None
    for index, lane in enumerate(instr.sources):
        extract = made_by(lane, g.G_EXTRACT_VECTOR_ELT)
        if extract is None or unsigned_in(extract.reg(2)) != index or whole not in (None, extract.reg(1)):
            return None
        whole = extract.reg(1)
    return whole if whole is not None and whole.type is instr.type(0) else None


@RULES.on(g.G_EXTRACT_VECTOR_ELT, example="EXTRACT_VECTOR_ELT(BUILD_VECTOR.v2s32(x.s32, y.s32), 1)")
def lane_of_built_vector(instr: Instr, c: Combiner) -> Rewrite:
    built, index = made_by(instr.reg(1), g.G_BUILD_VECTOR), unsigned_in(instr.reg(2))
    if built is None or index is None or index >= built.type(0).lanes or built.type(1) is not instr.type(0):
        return None
    return built.reg(1 + index)


@RULES.on(g.G_EXTRACT_VECTOR_ELT, example="EXTRACT_VECTOR_ELT(INSERT_VECTOR_ELT.v2s32(v, x.s32, s32(1)), 0)")
def lane_after_insertion(instr: Instr, c: Combiner) -> Rewrite:
    insert = made_by(instr.reg(1), g.G_INSERT_VECTOR_ELT)
    if insert is None or insert.type(2) is not instr.type(0):
        return None
    read, written = unsigned_in(instr.reg(2)), unsigned_in(insert.reg(3))
    if are_equal(instr.reg(2), insert.reg(3)):
        return insert.reg(2)
    return None if read is None or written is None else lambda: instr.set_reg(1, insert.reg(1))


@RULES.on(g.G_EXTRACT_VECTOR_ELT, example="EXTRACT_VECTOR_ELT(SHUFFLE_VECTOR.v2s32(v, w, [3, 0]), 0)")
def lane_of_shuffle(instr: Instr, c: Combiner) -> Rewrite:
    shuffle, index = made_by(instr.reg(1), g.G_SHUFFLE_VECTOR), unsigned_in(instr.reg(2))
    if shuffle is None or index is None or index >= shuffle.type(0).lanes or not shuffle.type(1).is_vector:
        return None
    side, lane = divmod(mask_of(shuffle)[index], shuffle.type(1).lanes)
    if side < 0:
        return c.as_undefined(instr.reg(0))
    return lambda: c.extract_lane(shuffle.reg(1 + side), c.constant(S32, lane), instr.reg(0))


@RULES.on(g.G_INSERT_VECTOR_ELT, example="INSERT_VECTOR_ELT.v2s32(v, EXTRACT_VECTOR_ELT.s32(v, 1), s32(1))")
def lane_put_back(instr: Instr, c: Combiner) -> Rewrite:
    vector, lane, index = instr.sources
    extract = made_by(lane, g.G_EXTRACT_VECTOR_ELT)
    return vector if extract and extract.reg(1) is vector and are_equal(extract.reg(2), index) else None


@RULES.on(
    g.G_INSERT_VECTOR_ELT, example="INSERT_VECTOR_ELT.v2s32(INSERT_VECTOR_ELT(undef, x.s32, s32(1)), y.s32, s32(0))"
)
def insertions_to_build_vector(instr: Instr, c: Combiner) -> Rewrite:
    result, reader = instr.reg(0), sole_reader(instr.reg(0))
    if c.is_legalized or (reader is not None and reader.opcode is g.G_INSERT_VECTOR_ELT):
        return None
    lanes: dict[int, Reg] = {}
    start = result
    for _ in range(_INSERTIONS_FOLLOWED):
        insert = made_by(start, g.G_INSERT_VECTOR_ELT)
        if insert is None:
            break
        index = unsigned_in(insert.reg(3))
        if index is None or index >= result.type.lanes or insert.type(2) is not result.type.element:
            return None
        lanes.setdefault(index, insert.reg(2))
        start = insert.reg(1)
    if built := made_by(start, g.G_BUILD_VECTOR):
        lanes = dict(enumerate(built.sources)) | lanes
    if len(lanes) < result.type.lanes and not is_undefined(start):
        return None
    return lambda: c.merge(result, [lanes.get(at) or c.undef(result.type.element) for at in range(result.type.lanes)])


@RULES.on(g.G_SHUFFLE_VECTOR, example="SHUFFLE_VECTOR.v4s32(v, undef, [1, 5, 0, 2])")
def lanes_of_undefined_operand(instr: Instr, c: Combiner) -> Rewrite:
    mask, count = mask_of(instr), instr.type(1).lanes
    if max(mask) < count or not is_undefined(instr.reg(2)):
        return None
    return lambda: instr.set_operand(3, ShuffleMask([lane if lane < count else -1 for lane in mask]))


def whole_parts(mask: list[int], length: int) -> list[int] | None:
    """For each run of that many lanes, which aligned run of the operands it is; -1 where it is undefined."""
    parts = []
    for start in range(0, len(mask), length):
        firsts = {lane - offset for offset, lane in enumerate(mask[start : start + length]) if lane >= 0}
        if len(firsts) > 1 or any(first % length for first in firsts):
            return None
        parts.append(firsts.pop() // length if firsts else -1)
    return None if len(mask) % length else parts


@RULES.on(
    g.G_SHUFFLE_VECTOR,
    example="a = CONCAT_VECTORS.v4s32(v.v2s32, w.v2s32); SHUFFLE_VECTOR.v4s32(a, a, [2, 3, 4, -1])",
)
def shuffle_of_concatenations(instr: Instr, c: Combiner) -> Rewrite:
    first, second = [made_by(each, g.G_CONCAT_VECTORS) for each in instr.sources]
    if first is None or second is None or first.type(1) is not second.type(1):
        return None
    type, offered = first.type(1), first.sources + second.sources
    parts = whole_parts(mask_of(instr), type.lanes)
    if parts is None or len(parts) < 2:
        return None
    return lambda: c.merge(instr.reg(0), [c.undef(type) if part < 0 else offered[part] for part in parts])
