"""Finds the moves that copy one physical register to another."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ...mir.registers import PhysReg
from ..physical import units_of
from .table import Expansions, Move

if TYPE_CHECKING:
    from ...describe.target import Target


class Step(NamedTuple):
    move: Move
    to: PhysReg
    source: PhysReg


@cache
def spans_of(target: Target, reg: PhysReg) -> dict[PhysReg, int]:
    """The register, and each part whose bits lie together in it, with the offset of that part."""
    units = dict(target.registers.units(reg))
    spans = {}
    for part in (reg, *reg.parts.values()):
        starts = {units[unit] - offset for unit, offset in target.registers.units(part)}
        if len(starts) == 1:
            spans[part] = starts.pop()
    return spans


@cache
def route(target: Target, table: Expansions, to: PhysReg, source: PhysReg, needed: int) -> list[Step] | None:
    """Moves that fill the `needed` units of `to`, if they need no other register. Bits past `source` get no value."""
    places = spans_of(target, source)
    candidates = []
    for part, offset in spans_of(target, to).items():
        if offset >= source.bits or places.get(part) == offset:
            needed &= ~units_of(part)
        for origin, start in places.items():
            fills = origin.bits >= part.bits or start + origin.bits == source.bits
            if start == offset and fills and (move := table.move_for(part, origin)):
                candidates.append(Step(move, part, origin))
    steps = []
    while needed:
        candidates = [step for step in candidates if units_of(step.to) & needed]
        if not candidates:
            return None
        steps.append(max(candidates, key=lambda step: ((units_of(step.to) & needed).bit_count(), -step.to.bits)))
        needed &= ~units_of(steps[-1].to)
    return _in_safe_order(steps)


def _in_safe_order(steps: list[Step]) -> list[Step] | None:
    """No move may overwrite what a later one reads."""
    ordered = []
    while steps:
        safe = (
            step
            for step in steps
            if not any(other is not step and units_of(other.source) & units_of(step.to) for other in steps)
        )
        if (step := next(safe, None)) is None:
            return None
        ordered.append(step)
        steps.remove(step)
    return ordered
