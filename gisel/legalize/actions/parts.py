"""Splits a value into parts of a wanted type and what is left over, and joins such parts again."""

from __future__ import annotations

from math import gcd

from ...generic.builder import type_of
from ...generic.opcodes import G_EXTRACT
from ...mir.operands import Imm
from ...mir.registers import Reg
from ...mir.types import Type, scalar
from ..rewriter import Rewriter


def part_types(whole: Type, part: Type) -> list[Type]:
    """As many of `part` as fit, then one type for what is left."""
    count, rest = divmod(whole.bits, part.bits)
    if not rest:
        return [part] * count
    return [part] * count + [whole.with_lanes(rest // whole.lane_bits) if whole.is_vector else scalar(rest)]


def common_piece(*types: Type) -> Type:
    """The widest scalar that each is a whole number of."""
    return scalar(gcd(*[type.bits for type in types]))


def split_evenly(b: Rewriter, source: Reg, part: Type) -> list[Reg]:
    """Always a new `G_UNMERGE_VALUES`, unless there is one part."""
    if source.type is part:
        return [source]
    return b.unmerge_into([b.new(part) for _ in range(source.type.bits // part.bits)], source)


def split(b: Rewriter, source: Reg, part: Type) -> list[Reg]:
    """Registers of the types that `part_types` gives, from the lowest bits up."""
    whole = source.type
    types = part_types(whole, part)
    if types[-1] is part:
        return split_evenly(b, source, part)
    if whole.is_vector:
        return regroup(b, split_evenly(b, source, whole.element), types)
    return [b.op(G_EXTRACT, b.new(type), source, Imm(index * part.bits)) for index, type in enumerate(types)]


def regroup(b: Rewriter, pieces: list[Reg], types: list[Type]) -> list[Reg]:
    """Merges equal pieces, in order, into values of these types."""
    groups = []
    start = 0
    for type in types:
        end = start + type.bits // pieces[0].type.bits
        groups.append(pieces[start] if end == start + 1 else b.merge(type, pieces[start:end]))
        start = end
    return groups


def join(b: Rewriter, to: Type | Reg, parts: list[Reg]) -> Reg:
    """The inverse of `split`."""
    whole, first, last = type_of(to), parts[0].type, parts[-1].type
    if len(parts) == 1:
        return b.cast(to, parts[0])
    if first is last:
        return b.merge(to, parts)
    piece = whole.element if whole.is_vector else common_piece(first, last)
    return b.merge(to, [each for part in parts for each in split_evenly(b, part, piece)])
