"""Reads and writes of the control and status registers, which intrinsics name by number."""

from __future__ import annotations

from gisel.generic.opcodes import COPY
from gisel.select.patterns import Pattern, Var, intrinsic, known, op, pattern, reg, transform

from ..control import STATUS_REGISTERS, used_bits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from gisel.select.patterns import Derived

value = Var("value")


def _low_bits(bits: int) -> Derived:
    return transform(f"low_{bits}_bits", lambda number: number % (1 << bits))(value)


def numbered(registers: Sequence[str]) -> Iterator[Pattern]:
    """AIE2PS's headers reach the status registers through the intrinsics for control registers."""
    for number, name in enumerate(registers):
        is_status = name in STATUS_REGISTERS
        move = op.MOV_status if is_status else op.MOV_control
        for kind in ("ctrl", "status") if is_status else ("ctrl",):
            write = intrinsic[f"set.{kind}.reg"]
            yield pattern(intrinsic[f"get.{kind}.reg"](number), COPY(reg[name]))
            yield pattern(write(number, known(value)), move(_low_bits(used_bits(name))).gives(reg[name]))
            yield pattern(write(number, value), COPY(value).gives(reg[name]))
