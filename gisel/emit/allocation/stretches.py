"""Chooses the runs of instructions, each within a block, over which a split value stays in one register."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from ...mir.instruction import Instr
from .liveness import Mention
from .occupancy import Occupancy


def stretches(mentions: list[Mention], alone: set[Instr], occupancy: Occupancy) -> list[list[Mention]]:
    """Each ends at a call or with its block. The instructions in `alone` share theirs with no other."""
    found: list[list[Mention]] = []
    last: Instr | None = None
    for mention in mentions:
        instr = mention.instr
        is_apart = last is None or last.block is not instr.block or last in alone or instr in alone
        if last is None or is_apart or occupancy.has_call_between(last.order, instr.order):
            found.append([])
        found[-1].append(mention)
        last = instr
    return found


def divided(stretch: list[Mention], is_loose: Callable[[Instr], bool]) -> list[list[Mention]]:
    """It loses the loose instructions at its ends. If there are none, it is cut at its longer gaps."""
    firm = [at for at, mention in enumerate(stretch) if not is_loose(mention.instr)]
    if firm and firm[-1] - firm[0] + 1 < len(stretch):
        start, stop = firm[0], firm[-1] + 1
        return [stretch[start:stop], *[[each] for each in stretch[:start] + stretch[stop:]]]
    mean = (stretch[-1].instr.order - stretch[0].instr.order) // (len(stretch) - 1)
    found = [stretch[:1]]
    for before, mention in pairwise(stretch):
        if mention.instr.order - before.instr.order >= mean:
            found.append([])
        found[-1].append(mention)
    return found
