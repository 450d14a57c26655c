"""What the names in one function's text stand for: registers, blocks and the entries of its tables."""

from __future__ import annotations

from typing import Final

from ...errors import did_you_mean
from ..block import Block
from ..function import Function
from ..machine import Machine
from ..memory import StackObject
from ..operands import Operand
from ..registers import NO_REG, Bank, PhysReg, Reg, RegClass, SubRegIndex
from ..types import NO_TYPE, Type
from .words import Malformed, integer, is_number, is_plain_name, quoted, read_type

_WIDEST_KEPT_GAP: Final = 1000


class Annotation:
    """What may follow a virtual register's name: `:class`, `:bank` or `:_`, and `(type)`."""

    def __init__(self, text: str, regclass: RegClass | None, bank: Bank | None, type: Type) -> None:
        self.text = text
        self.regclass = regclass
        self.bank = bank
        self.type = type

    def apply(self, reg: Reg) -> None:
        if self.type is not NO_TYPE:
            if reg.type is not NO_TYPE and reg.type is not self.type:
                raise Malformed(f"inconsistent type for a virtual register, previously {reg.type}", self.text)
            reg.type = self.type
        if self.regclass is None and self.bank is None:
            return
        if reg.regclass is None and reg.bank is None:
            reg.regclass, reg.bank = self.regclass, self.bank
        elif reg.regclass is not self.regclass or reg.bank is not self.bank:
            raise Malformed(f"conflicting register class or bank, previously {reg.regclass or reg.bank}", self.text)


class Scope:
    """`known` maps an operand's text to the operand. As in LLVM, registers are numbered as they are first named."""

    def __init__(self, function: Function, machine: Machine, annotations: dict[str, Annotation]) -> None:
        self.function = function
        self.machine = machine
        self.annotations = annotations
        self.known: dict[str, Operand] = {}
        self.blocks: dict[int, Block] = {}
        self.stack: dict[str, StackObject] = {}
        self.jump_tables: dict[int, int] = {}

    def virtual(self, text: str) -> Reg:
        found = self.known.get(text)
        if isinstance(found, Reg):
            return found
        name = text[1:]
        is_numbered = is_number(name)
        if not text.startswith("%") or not (is_numbered or (is_plain_name(name) and "." not in name)):
            raise Malformed(f"expected a register, not {quoted(text)}", text)
        return self._new_virtual(text, "" if is_numbered else name)

    def numbered(self, text: str) -> Reg:
        """For a `text` that is known to be `%` and digits."""
        found = self.known.get(text)
        return found if isinstance(found, Reg) else self._new_virtual(text, "")

    def _new_virtual(self, text: str, name: str) -> Reg:
        reg = self.function.new_reg(NO_TYPE, name)
        self.known[text] = reg
        return reg

    def declare_virtual(self, number: int) -> Reg:
        """A row of the register table. Named registers have no rows, so gaps stay and printing changes no number."""
        if f"%{number}" in self.known:
            raise Malformed(f"redefinition of virtual register '%{number}'")
        while 0 < number - len(self.function.regs) <= _WIDEST_KEPT_GAP:
            self.function.new_reg(NO_TYPE, "gap")
        return self.virtual(f"%{number}")

    def physical(self, text: str) -> PhysReg:
        if text in ("$noreg", "_"):
            return NO_REG
        registers = self.machine.registers.physical
        found = registers.get(text[1:]) if text.startswith("$") else None
        if found is None:
            hint = did_you_mean(text, [f"${name}" for name in registers])
            raise Malformed(f"unknown register name {quoted(text)}{hint}", text)
        return found

    def sub_index(self, name: str) -> SubRegIndex:
        indices = self.machine.registers.sub_indices
        if name not in indices:
            raise Malformed(f"unknown sub-register index {quoted(name)}{did_you_mean(name, indices)}", name)
        return indices[name]

    def block(self, text: str) -> Block:
        number = text[4:].partition(".")[0]
        found = self.blocks.get(integer(number)) if text.startswith("%bb.") and is_number(number) else None
        if found is None:
            raise Malformed(f"use of undefined machine basic block {quoted(text)}", text)
        return found

    def stack_object(self, text: str) -> StackObject:
        found = self.stack.get(".".join(text.split(".", 2)[:2]))
        if found is None:
            raise Malformed(f"use of undefined stack object {quoted(text)}", text)
        return found

    def annotate(self, reg: Reg, text: str) -> None:
        """`text` is what follows the register's name, without the colon: `gpr(s32)`, `(s32)` or `gpr`."""
        annotation = self.annotations.get(text)
        if annotation is None:
            annotation = self.annotations[text] = self._annotation(text)
        annotation.apply(reg)

    def _annotation(self, text: str) -> Annotation:
        name, bracket, rest = text.partition("(")
        if bracket and not rest.endswith(")"):
            raise Malformed("expected ')' to end the type and the operand", text)
        type = read_type(rest[:-1].strip(), self.machine.pointer_bits) if bracket else NO_TYPE
        name = name.strip()
        registers = self.machine.registers
        if name in ("", "_") or name in registers.banks:
            return Annotation(text, None, registers.banks.get(name), type)
        regclass = registers.find_class(name)
        if regclass is None:
            hint = did_you_mean(name, [*registers.banks, *registers.classes])
            raise Malformed(f"unknown register class or bank {quoted(name)}{hint}", name)
        return Annotation(text, regclass, None, type)
