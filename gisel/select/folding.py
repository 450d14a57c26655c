"""Decides where instructions that have effects may become one."""

from __future__ import annotations

from typing import Final

from ..generic.opcodes import INLINEASM
from ..generic.queries import has_ordered_access
from ..mir.instruction import Instr
from ..mir.opcode import CALLS, HIDDEN_STATE, LOADS, META, SIDE_EFFECTS, STORES, TERMINATOR
from ..mir.registers import PhysReg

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


def can_hoist(root: Instr, inner: Instr, hoisted: set[Instr]) -> bool:
    """Whether `root` may be done as early as `inner`.

    The `hoisted` steps of other patterns are no obstacle: what they write to control registers serves only themselves.
    """
    crossed = _between(inner, root)
    if crossed is None or root.opcode.traits & TERMINATOR or any(read.definition in crossed for read in root.sources):
        return False
    # As in Peano, nothing rises above an intrinsic that is called only for its effect, such as a lock.
    return not any(
        (_conflict(root, instr) and instr not in hoisted) or (_is_intrinsic(instr) and not instr.result_count)
        for instr in crossed
    )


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


def _is_intrinsic(instr: Instr) -> bool:
    return instr.operation is not instr.opcode


def _conflict(moved: Instr, crossed: Instr) -> bool:
    """Whether the order of the two matters."""
    mine = moved.operation.traits & (_EFFECTS | HIDDEN_STATE)
    theirs = crossed.operation.traits & _EFFECTS
    if mine == LOADS | HIDDEN_STATE:
        return _may_write_hidden_state(crossed)
    if not mine or not theirs:
        return False
    return (mine | theirs) != LOADS or _is_intrinsic(crossed) or has_ordered_access(crossed)


def _may_write_hidden_state(instr: Instr) -> bool:
    traits = instr.operation.traits
    if traits & CALLS or (traits & STORES and traits & HIDDEN_STATE):
        return True
    if instr.opcode is INLINEASM:
        return True
    return any(isinstance(result, PhysReg) and result.is_reserved for result in instr.results)
