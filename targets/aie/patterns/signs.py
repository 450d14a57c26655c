"""Writes to control registers, and the three ways in which an instruction learns whether its lanes are signed."""

from __future__ import annotations

from gisel.generic.opcodes import COPY
from gisel.select.patterns import Var, known, op, reg

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.mir.opcode import Term


def set_control(register: str, value: object) -> Term:
    """Each core spells `MOV_control` as its own move of an immediate."""
    return op.MOV_control(value).gives(reg[register])


class Sign:
    """`operand` matches an intrinsic's sign. The instruction's name ends in `suffix`, and steps surround it."""

    def __init__(
        self, operand: object, suffix: str, before: tuple[Term, ...] = (), after: tuple[Term, ...] = ()
    ) -> None:
        self.operand = operand
        self.suffix = suffix
        self.before = before
        self.after = after


def signs(unit: str) -> tuple[Sign, ...]:
    """A unit's two sign registers hold 0 and 1. A sign that is not a constant borrows the first."""
    sign, borrowed = Var("sign"), f"{unit}Sign0"
    return (
        *(Sign(known(value), f"_{unit}Sign{value}") for value in (0, 1)),
        Sign(sign, f"_{borrowed}", (COPY(sign).gives(reg[borrowed]),), (set_control(borrowed, 0),)),
    )
