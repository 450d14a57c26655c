"""How an instruction sees a register."""

from __future__ import annotations

from functools import cache

from ..mir.registers import PhysReg, Reg, RegClass
from .values import Value

WORD = 32


@cache
def _kept_by(regclass: RegClass) -> int:
    """A class may give the size of a word for registers that are all narrower."""
    widest = max((member.bits for member in regclass.members), default=regclass.bits)
    return widest if widest < regclass.bits <= WORD else regclass.bits


class Access:
    """A register operand. `bits` is the width that the instruction sees, in lanes of `lane_bits` unless that is 0.

    `part` is the offset and size of a sub-register. `whole_bits` is the register's own width.
    """

    __slots__ = ("bits", "is_machine", "is_temporary", "is_undefined", "lane_bits", "part", "reg", "whole_bits")

    def __init__(self, reg: Reg) -> None:
        self.reg = reg
        self.is_machine = not reg.is_virtual or reg.regclass is not None
        self.whole_bits = (
            reg.bits if isinstance(reg, PhysReg) else _kept_by(reg.regclass) if reg.regclass else reg.type.bits
        )
        self.bits = self.whole_bits = max(self.whole_bits, reg.type.bits) or WORD
        self.lane_bits = 0
        self.part: tuple[int, int] | None = None
        self.is_temporary = False
        self.is_undefined = False

    def moved_out(self, value: Value, bits: int) -> Value:
        """A move out of a machine register that is narrower than a word fills the word with zeros."""
        if self.is_machine and value.bits < bits <= WORD:
            return value.as_scalar().extended(bits)
        return value.resized(bits)
