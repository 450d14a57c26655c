"""Gives registers their classes, as LLVM does when it constrains the operands of a selected instruction."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..mir.registers import Bank, Reg, RegClass

if TYPE_CHECKING:
    from ..describe.registers import RegisterFile


class Classes:
    def __init__(self, registers: RegisterFile) -> None:
        self.registers = registers
        self._defaults: dict[Bank, dict[int, RegClass | None]] = {}
        self._common: dict[RegClass, dict[RegClass, RegClass | None]] = {}
        self._allocatable: dict[RegClass, RegClass] = {}

    def bank_of(self, reg: Reg) -> Bank | None:
        if reg.bank is None and reg.regclass is not None:
            return self.registers.bank_of_class(reg.regclass)
        return reg.bank

    def natural(self, reg: Reg) -> RegClass | None:
        """Its class, or else the one that its bank has for its size."""
        if reg.regclass is not None or reg.bank is None:
            return reg.regclass
        by_size = self._defaults.get(reg.bank)
        if by_size is None:
            by_size = self._defaults[reg.bank] = {}
        found = by_size.get(reg.type.bits)
        if found is None:
            found = by_size[reg.type.bits] = self.registers.class_for(reg.bank, reg.type.bits)
        return found

    def for_operand(self, reg: Reg, declared: RegClass) -> RegClass:
        """The class that an operand declared with `declared` asks of this register."""
        natural = self.natural(reg)
        wanted = None if natural is None else self.common(declared, natural)
        if wanted is None:
            wanted = declared
        if wanted.allocatable:
            return wanted
        if wanted not in self._allocatable:
            self._allocatable[wanted] = self.registers.allocatable_subclass(wanted) or wanted
        return self._allocatable[wanted]

    def narrow(self, reg: Reg, wanted: RegClass) -> bool:
        """Put the register in `wanted` or a subclass, unless its bank or class rules that out."""
        if reg.regclass is not None:
            common = self.common(reg.regclass, wanted)
            if common is not None:
                reg.regclass = common
            return common is not None
        if reg.bank is not None and not reg.bank.covers(wanted):
            return False
        reg.regclass = wanted
        return True

    def common(self, first: RegClass, second: RegClass) -> RegClass | None:
        if first is second:
            return first
        known = self._common.get(first)
        if known is None:
            known = self._common[first] = {}
        found = known.get(second)
        if found is None:
            found = known[second] = self.registers.common_subclass(first, second)
        return found
