"""Combines the artifacts that split values with those that join them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...generic import opcodes as g
from ...generic.queries import is_used, producer_of, source_of
from ...mir.instruction import Instr
from ...mir.operands import Imm
from ...mir.registers import Reg
from ...mir.types import Type
from ..rewriter import Rewriter
from .values import earlier_value, position_of

if TYPE_CHECKING:
    from .combiner import Combiner


def unmerge_of_undef(c: Combiner, instr: Instr, undef: Instr) -> bool:
    part = instr.type(0)
    if not c.builder.is_supported(g.G_IMPLICIT_DEF, part):
        return False
    undefined = c.builder.undef(part)
    for result in instr.results:
        c.replace(result, undefined)
    return True


def unmerge_to_earlier_values(c: Combiner, instr: Instr, producer: Instr) -> bool:
    """It may find only some of the parts; then the next combines are tried too."""
    found_any = False
    for part in instr.results:
        earlier = earlier_value(c.builder, part) if is_used(part) else part
        if earlier is not part and earlier.type is part.type:
            found_any = True
            copied_from = part.definition
            c.replace(part, earlier)
            if part.definition is not copied_from:
                instr.set_reg(instr.results.index(part), c.builder.new(part.type))
    return found_any


def unmerge_of_unmerge(c: Combiner, instr: Instr, outer: Instr) -> bool:
    """It must not undo the steps in which the target splits a value."""
    b, part, middle, whole = c.builder, instr.type(0), source_of(instr.reg(-1)), outer.reg(-1)
    decision = b.decisions.about_types(g.G_UNMERGE_VALUES, [middle.type, whole.type])
    if decision.is_legal:
        fits = middle.type.is_vector and b.is_legal(g.G_UNMERGE_VALUES, part, whole.type)
    elif decision.action in ("fewer", "narrow"):
        fits = decision.index == 0
    else:
        fits = decision.action in ("lower", "unsupported")
    if not (fits and _can_split(whole.type, part)):
        return False
    first = outer.results.index(middle) * instr.result_count
    pieces = b.unmerge(part, whole)
    for index, result in enumerate(instr.results):
        c.replace(result, pieces[first + index])
    return True


def unmerge_of_merge(c: Combiner, instr: Instr, merge: Instr) -> bool:
    b, results, sources = c.builder, instr.results, merge.sources
    wanted, given = results[0].type, sources[0].type
    if len(sources) < len(results):
        if len(results) % len(sources) or not _can_split(given, wanted):
            return False
        for index, group in enumerate(_groups(results, len(sources))):
            b.unmerge_into(group, sources[index])
    elif len(sources) > len(results):
        if len(sources) % len(results) or not _can_join(wanted, given):
            return False
        for index, group in enumerate(_groups(sources, len(results))):
            b.merge(results[index], group)
    else:
        for index, result in enumerate(results):
            if wanted is given:
                c.replace(result, sources[index])
            elif result.users:
                c.updated(b.cast(result, sources[index]))
        return True
    return c.updated(*results)


def unmerge_of_cast_merge(c: Combiner, instr: Instr, cast: Instr) -> bool:
    """A cast of a vector works lane by lane, so it can be applied to each merged part."""
    b, results, whole = c.builder, instr.results, cast.type(0)
    merge = producer_of(cast.reg(1))
    if merge is None or not whole.is_vector or not _casts_by_parts(merge, cast, results[0].type):
        return False
    sources = merge.sources
    if len(results) % len(sources):
        return False
    for index, group in enumerate(_groups(results, len(sources))):
        if len(group) > 1:
            piece = b.op(cast.opcode, b.new(whole.with_lanes(whole.lanes // len(sources))), sources[index])
            c.updated(*b.unmerge_into(group, piece))
        elif group[0].users:
            c.updated(b.op(cast.opcode, group[0], sources[index]))
    return True


def unmerge_of_trunc(c: Combiner, instr: Instr, trunc: Instr) -> bool:
    """Splits the wider value instead. Of a vector, each part is then truncated; of a scalar, the top ones go unused."""
    b, results, part, wide = c.builder, instr.results, instr.type(0), trunc.reg(1)
    if wide.type.is_vector:
        wide_part = wide.type.with_lanes(part.lanes)
        if part.element is not trunc.type(0).element or not b.is_supported(g.G_UNMERGE_VALUES, wide_part, wide.type):
            return False
        if b.action_for(g.G_TRUNC, part, wide_part) == "more":
            return False
        for index, piece in enumerate(b.unmerge(wide_part, wide)):
            b.trunc(results[index], piece)
        return c.updated(*results)
    if part.is_vector or wide.type.bits % part.bits or not b.is_supported(g.G_UNMERGE_VALUES, part, wide.type):
        return False
    unused = [b.new(part) for _ in range(wide.type.bits // part.bits - len(results))]
    return c.updated(*b.unmerge_into(results + unused, wide))


def merge_of_unmerge(c: Combiner, instr: Instr, producer: Instr) -> bool:
    """The merged parts may be all the parts of one value, a run of them, or all the parts of several values."""
    b, result, sources = c.builder, instr.reg(0), instr.sources
    unmerge, first = _origin(b, sources[0])
    if unmerge is None:
        return False
    whole = unmerge.reg(-1)
    if result.type is whole.type:
        is_whole = first == 0 and _is_run(b, sources, unmerge, 0, allow_undefined=result.type.is_vector)
        return is_whole and c.replace(result, whole)
    if result.type.is_vector != whole.type.is_vector:
        return False
    if result.type.is_vector and result.type.element is not whole.type.element:
        return False
    if whole.type.bits % result.type.bits == 0 and whole.type.bits > result.type.bits:
        if first % len(sources) or not _is_run(b, sources, unmerge, first):
            return False
        b.before(instr)
        return c.replace(result, b.unmerge(result.type, whole)[first // len(sources)])
    if result.type.bits % whole.type.bits or result.type.bits == whole.type.bits:
        return False
    wholes = []
    for group in _groups(sources, result.type.bits // whole.type.bits):
        other, _ = _origin(b, group[0])
        if other is None or other.type(-1) is not whole.type or not _is_run(b, group, other, 0):
            return False
        wholes.append(other.reg(-1))
    b.before(instr)
    b.merge(result, wholes)
    return True


def extract_of_merge(c: Combiner, instr: Instr, merge: Instr) -> bool:
    b, result, size = c.builder, instr.reg(0), merge.type(1).bits
    index, offset = divmod(instr.imm(2), size)
    if offset + result.type.bits > size:
        return False
    source = merge.reg(1 + index)
    return c.updated(
        b.cast(result, source) if result.type.bits == size else b.op(g.G_EXTRACT, result, source, Imm(offset))
    )


def _groups(regs: list[Reg], count: int) -> list[list[Reg]]:
    length = len(regs) // count
    return [regs[start : start + length] for start in range(0, len(regs), length)]


def _can_split(whole: Type, part: Type) -> bool:
    return not part.is_vector or (whole.is_vector and whole.element is part.element)


def _can_join(whole: Type, part: Type) -> bool:
    return whole.element is part.element if whole.is_vector else whole.is_scalar and part.is_scalar


def _casts_by_parts(merge: Instr, cast: Instr, part: Type) -> bool:
    element = cast.type(0).element
    if merge.opcode is g.G_BUILD_VECTOR:
        return part is element
    return (
        merge.opcode is g.G_CONCAT_VECTORS
        and part.is_vector
        and part.element is element
        and cast.opcode is not g.G_TRUNC
    )


def _origin(b: Rewriter, value: Reg) -> tuple[Instr | None, int]:
    """The unmerge that first gave this value, and which of its results that is."""
    part = earlier_value(b, value)
    unmerge = part.definition
    if unmerge is None or unmerge.opcode is not g.G_UNMERGE_VALUES:
        return None, 0
    return unmerge, position_of(part, unmerge)


def _is_run(b: Rewriter, values: list[Reg], unmerge: Instr, first: int, allow_undefined: bool = False) -> bool:
    for position, value in enumerate(values):
        origin, index = _origin(b, value)
        if origin is unmerge:
            if index != first + position:
                return False
        elif not (allow_undefined and value.definition is not None and value.definition.opcode is g.G_IMPLICIT_DEF):
            return False
    return True
