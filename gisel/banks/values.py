"""What bank rules may ask about a value: where it lies now, and what will read it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..generic.opcodes import COPY
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import CALLS_INTRINSIC, Opcode
from ..mir.registers import Bank, PhysReg, Reg, register_in

if TYPE_CHECKING:
    from ..describe.registers import RegisterFile


class Use:
    """A kind of read: by one of `opcodes`, or one that needs `bank`.

    A read needs a bank when an intrinsic declares it for that operand, or when it is a copy to a register of that bank.
    A value also has the uses of what the opcodes in `through` make of it, for up to `depth` steps.
    """

    def __init__(
        self,
        description: str,
        *,
        bank: Bank | None = None,
        opcodes: Iterable[Opcode] = (),
        through: Iterable[Opcode] = (),
        depth: int = 0,
    ) -> None:
        self.description = description
        self.bank = bank
        self.opcodes = frozenset(opcodes)
        self.through = frozenset(through)
        self.depth = depth


class Values:
    """The values of one function. Each kind of use costs one sweep over it, and only if a rule asks.

    `stored_at` gives, for an address, the bank of the value that was last seen stored there.
    """

    def __init__(self, function: Function, registers: RegisterFile) -> None:
        self._function = function
        self._registers = registers
        self.stored_at: dict[Reg, Bank | None] = {}
        self._feeding: dict[Use, set[Reg]] = {}

    def bank_of(self, reg: Reg) -> Bank | None:
        if reg.regclass is not None:
            return self._registers.bank_of_class(reg.regclass)
        if isinstance(reg, PhysReg):
            return self._registers.bank_of_register(reg)
        return reg.bank

    def note_store(self, store: Instr) -> None:
        self.stored_at[store.reg(1)] = self.bank_of(store.reg(0))

    def feeds(self, reg: Reg, use: Use) -> bool:
        found = self._feeding.get(use)
        if found is None:
            found = self._feeding[use] = self._all_feeding(use)
        return reg in found

    def _all_feeding(self, use: Use) -> set[Reg]:
        """Walks back from the reads, so that each instruction is followed once, however many values lead to it."""
        frontier: list[Reg] = []
        for instr in self._function.instructions():
            self._add_reads(instr, use, frontier)
        found = set(frontier)
        frontier = list(found)
        for _ in range(use.depth):
            earlier: list[Reg] = []
            for reg in frontier:
                definition = reg.definition
                if definition is None or definition.opcode not in use.through:
                    continue
                for source in definition.sources:
                    if source not in found:
                        found.add(source)
                        earlier.append(source)
            frontier = earlier
        return found

    def _add_reads(self, instr: Instr, use: Use, reads: list[Reg]) -> None:
        opcode = instr.opcode
        if opcode in use.opcodes:
            reads.extend(instr.sources)
        elif use.bank is None:
            return
        elif opcode is COPY:
            if not instr.reg(0).is_virtual and self.bank_of(instr.reg(0)) is use.bank:
                reads.append(instr.reg(1))
        elif opcode.traits & CALLS_INTRINSIC:
            for index in range(instr.first_input, len(instr.operands)):
                slot, reg = instr.slot(index), register_in(instr.operands[index])
                if reg is not None and slot is not None and slot.bank is use.bank:
                    reads.append(reg)
