"""The words for operands that must be the parts of one register."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ..mir.opcode import Opcode
from ..mir.registers import PhysReg, RegClass, SubRegIndex

if TYPE_CHECKING:
    from .target import Target


class Tuple(NamedTuple):
    """`parts` has the place of each operand, by its name, in one register of the class. None is the whole.

    Where no operand is the whole, a spelling may still print it, by `name`.
    """

    regclass: RegClass
    parts: dict[str, SubRegIndex | None]
    name: str = ""

    def pieces(self, whole: PhysReg) -> dict[str, PhysReg]:
        """The register that each name stands for, where the tuple is that one."""
        pieces = {name: whole.parts[index] if index else whole for name, index in self.parts.items()}
        return pieces | {self.name: whole} if self.name else pieces

    def holding(self, known: Mapping[str, object]) -> dict[str, PhysReg] | None:
        """The pieces of the first register that agrees with what is known, by name."""
        every = map(self.pieces, self.regclass.members)
        return next((each for each in every if all(known.get(name, reg) is reg for name, reg in each.items())), None)


class Tuples:
    """What a target's `tuples` module builds."""

    def __init__(self, find: Callable[[Opcode], Iterable[Tuple]]) -> None:
        self.of: Callable[[Opcode], list[Tuple]] = cache(lambda opcode: list(find(opcode)))

    def named(self, opcode: Opcode, name: str) -> Tuple | None:
        return next((each for each in self.of(opcode) if each.name == name), None)


def tuples_of(target: Target) -> Tuples:
    return target.table("tuples", Tuples)
