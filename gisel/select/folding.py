"""Decides where instructions that have effects may become one."""

from __future__ import annotations

from typing import Final

from ..generic.queries import has_ordered_access
from ..mir.instruction import Instr
from ..mir.opcode import CALLS, LOADS, META, SIDE_EFFECTS, STORES, TERMINATOR
from ..mir.registers import register_in

_EFFECTS: Final = LOADS | STORES | SIDE_EFFECTS | CALLS
_FARTHEST_FOLD: Final = 512
"""Bounds the search between two instructions, which keeps selection linear in the length of a block."""


def has_effects(instr: Instr) -> bool:
    return instr.operation.traits & _EFFECTS != 0


def can_sink(inner: Instr, root: Instr, matched: list[Instr], is_unordered: bool) -> bool:
    """Whether `inner` may be done as late as `root`."""
    crossed = _between(inner, root)
    if crossed is None:
        return False
    leaving = [root]
    for instr in reversed(crossed):
        if instr in matched and all(user in leaving for result in instr.results for user in result.users):
            leaving.append(instr)
        elif any(instr in result.users for result in inner.results) or (not is_unordered and _conflict(inner, instr)):
            return False
    return True


def can_hoist(root: Instr, inner: Instr, matched: list[Instr]) -> bool:
    """Whether `root`, with all that is `matched` below it, may be done as early as `inner`."""
    crossed = _between(inner, root)
    if crossed is None or root.opcode.traits & TERMINATOR:
        return False
    for instr in matched:
        for index in range(instr.result_count, len(instr.operands)):
            read = register_in(instr.operands[index])
            if read is not None and read.definition in crossed and read.definition not in matched:
                return False
    return not any(_conflict(root, instr) for instr in crossed if instr not in matched)


def _between(first: Instr, last: Instr) -> list[Instr] | None:
    if first.block is not last.block or not first.comes_before(last):
        return None
    crossed: list[Instr] = []
    instr = first.next
    while instr is not None and instr is not last:
        if len(crossed) == _FARTHEST_FOLD:
            return None
        if not instr.opcode.traits & META:
            crossed.append(instr)
        instr = instr.next
    return crossed


def _conflict(moved: Instr, crossed: Instr) -> bool:
    """Whether the order of the two matters."""
    mine = moved.operation.traits & _EFFECTS
    theirs = crossed.operation.traits & _EFFECTS
    if not mine or not theirs:
        return False
    if (mine | theirs) != LOADS:
        return True
    return bool(moved.memory and crossed.memory) and has_ordered_access(moved) and has_ordered_access(crossed)
