"""The words for a target's jumps."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .target import Target


class Branches:
    """What a target's `branches` module builds.

    `jump` takes a block. Each pair of `opposites` has the same operands, and one branches where the other does not.
    """

    def __init__(self, target: Target, jump: str, opposites: list[tuple[str, str]]) -> None:
        self.jump = target.opcodes[jump]
        pairs = [(target.opcodes[first], target.opcodes[second]) for first, second in opposites]
        self.opposites = dict(pairs) | {second: first for first, second in pairs}


def branches_of(target: Target) -> Branches:
    return target.table("branches", Branches)
