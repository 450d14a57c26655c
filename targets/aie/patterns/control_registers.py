"""Reads and writes of the control and status registers, which intrinsics name by number."""

from __future__ import annotations

from gisel.generic.opcodes import COPY
from gisel.select.patterns import Pattern, Var, intrinsic, known, op, pattern, reg, transform

from ..control import STATUS_REGISTERS, used_bits
from .signs import set_control

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from gisel.select.patterns import Derived

value = Var("value")


def _low_bits(bits: int) -> Derived:
    return transform(f"low_{bits}_bits", lambda number: number % (1 << bits))(value)


def numbered(registers: Sequence[str]) -> Iterator[Pattern]:
    for number, name in enumerate(registers):
        kind = "status" if name in STATUS_REGISTERS else "ctrl"
        write = intrinsic[f"set.{kind}.reg"]
        immediate = (
            op.MOV_status(value).gives(reg[name]) if kind == "status" else set_control(name, _low_bits(used_bits(name)))
        )
        yield pattern(intrinsic[f"get.{kind}.reg"](known(number)), COPY(reg[name]))
        yield pattern(write(known(number), known(value)), immediate)
        yield pattern(write(known(number), value), COPY(value).gives(reg[name]))
