"""The calling convention's registers, as the places where a made-up function gets its inputs and leaves its results."""

from __future__ import annotations

from functools import cache

from ..calls.convention import Convention
from ..describe.target import Target
from ..mir.registers import Bank, PhysReg
from ..mir.types import Type

_MOST_WORDS = 4


class Ports:
    def __init__(self, target: Target) -> None:
        self.convention = target.table("calls", Convention)
        self.word = self.convention.word
        self._file = target.registers
        self._rows: dict[Type, list[tuple[bool, list[PhysReg]]]] = {}
        for row in self.convention.rows:
            for type in row.types:
                self._rows.setdefault(type, []).append((bool(row.inreg), self._file.listed(row.registers)))

    def ways(self, type: Type, bank: Bank | None = None) -> list[bool]:
        """The values of `inreg` with which it goes in registers; first those that put it in the bank."""
        if type not in self._rows:
            return [False] if type.is_scalar and type.bits <= _MOST_WORDS * self.word.bits else []
        rows = sorted(self._rows[type], key=lambda row: self._file.bank_of_register(row[1][0]) is not bank)
        return [inreg for inreg, _ in rows]

    def registers(self, type: Type) -> list[PhysReg]:
        """Those that hold exactly this type."""
        listed = [reg for _, registers in self._rows.get(type, ()) for reg in registers]
        return [reg for reg in listed if reg.bits == type.bits or type.is_pointer]

    def registers_for(self, type: Type) -> int:
        """How many the machine has in which a value of this type may stay."""
        bank = next((self._file.bank_of_register(reg) for reg in self.registers(type)), None)
        regclass = self._file.class_for(bank, type.bits) if bank else None
        return len(regclass.members) if regclass else 0


@cache
def ports_of(target: Target) -> Ports:
    return Ports(target)
