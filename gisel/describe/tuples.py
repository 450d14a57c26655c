"""The words for operands that must be the parts of one register."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ..mir.opcode import Opcode
from ..mir.registers import RegClass, SubRegIndex

if TYPE_CHECKING:
    from .target import Target


class Tuple(NamedTuple):
    """`parts` has the place of each operand, by its name, in one register of the class. None is the whole."""

    regclass: RegClass
    parts: dict[str, SubRegIndex | None]


class Tuples:
    """What a target's `tuples` module builds."""

    def __init__(self, find: Callable[[Opcode], Iterable[Tuple]]) -> None:
        self.of: Callable[[Opcode], list[Tuple]] = cache(lambda opcode: list(find(opcode)))


def tuples_of(target: Target) -> Tuples:
    return target.table("tuples", Tuples)
