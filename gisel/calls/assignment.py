"""Gives each argument and result its registers or stack slots."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..mir.memory import aligned
from ..mir.opcode import Opcode
from ..mir.registers import PhysReg, Reg
from ..mir.types import Type, pointer
from .convention import CannotPass, Convention, Struct, Value

if TYPE_CHECKING:
    from ..describe.target import Target


class Slot:
    """`offset` counts from the stack pointer at the call, and `depth` is how much argument space lies between them."""

    def __init__(self, offset: int, depth: int) -> None:
        self.offset = offset
        self.depth = depth


class Passed:
    """A member of a value, and a place for each of its parts, from the lowest bits up. All parts have one type.

    `in_memory` is what a slot holds of each part. `as_pointer` is that of the row. The one part of a member that
    goes `by_reference` is the address of a copy.
    """

    def __init__(self, reg: Reg, extension: Opcode, part: Type, places: Sequence[PhysReg | Slot]) -> None:
        self.reg = reg
        self.extension = extension
        self.part = part
        self.places = places
        self.in_memory = part
        self.as_pointer = False
        self.by_reference = False


class Assignment:
    """The places of one signature. The arguments from `fixed_count` on are variable ones."""

    def __init__(
        self, target: Target, result: Value | None, arguments: Sequence[Value], fixed_count: int | None = None
    ) -> None:
        self.convention = target.table("calls", Convention)
        self.stack_size = 0
        self._file = target.registers
        self._address = pointer(0, target.pointer_bits)
        self._taken: set[PhysReg] = set()
        self.results = self._assign(result, True) if result else []
        if self.stack_size or (result and self.convention.is_too_wide(*(each.type for each in result.members))):
            raise CannotPass("the result does not fit in registers")
        if not self.convention.results_keep_registers:
            self._taken.clear()
        self.arguments = [passed for value in arguments[:fixed_count] for passed in self._assign(value, True)]
        self.varargs_depth = aligned(self.stack_size, self.convention.stack.vararg_alignment)
        if fixed_count is not None and arguments[fixed_count:]:
            self.stack_size = self.varargs_depth
            self.arguments += [passed for value in arguments[fixed_count:] for passed in self._assign(value, False)]

    def spare_registers(self) -> list[PhysReg]:
        """Those for words that no argument has taken."""
        rows = self.convention.rows_for(self.convention.word)
        return [reg for row in rows for reg in self._file.listed(row.registers) if reg not in self._taken]

    def _assign(self, value: Value, is_named: bool) -> list[Passed]:
        structs = [each for each in self.convention.structs if value.struct.endswith(each.names)]
        if structs and is_named:
            return self._assign_struct(value, structs)
        return [self._assign_member(member, value, is_named) for member in value.members]

    def _assign_member(self, member: Reg, value: Value, is_named: bool) -> Passed:
        if self.convention.is_too_wide(member.type):
            passed = self._assign_member(Reg(-1, self._address), value, is_named)
            passed.reg, passed.by_reference = member, True
            return passed
        part, count = self.convention.parts_of(member.type)
        if self.convention.word_by_word:
            return Passed(member, value.extension, part, self._words(part, count, is_named))
        rows = self.convention.rows_for(part)
        runs = [self._file.listed(row.registers) for row in rows if is_named and row.inreg in (None, value.inreg)]
        registers = self._take([run[start : start + count] for run in runs for start in range(len(run) - count + 1)])
        if registers and part.is_vector:
            part = part.with_lanes(registers[0].bits // part.lane_bits)
        passed = Passed(member, value.extension, part, registers or self._slots(part, count))
        passed.as_pointer = bool(registers) and rows[0].as_pointer
        if member in value.floats and member.type.bits < part.bits:
            passed.in_memory = member.type
        return passed

    def _words(self, part: Type, count: int, is_named: bool) -> list[PhysReg | Slot]:
        """A variable argument's registers are saved just below the stack's arguments, and are aligned as those are."""
        size, stack, spare = self.convention.slot_of(part)[0], self.convention.stack, self.spare_registers()
        alignment = stack.slot_alignments[count * size]
        skipped = 0 if is_named else len(spare) % (alignment // size)
        self._taken.update(spare[: skipped + count])
        registers = spare[skipped : skipped + count]
        if not registers:
            self.stack_size = aligned(self.stack_size, alignment)
        return [*registers, *self._slots(part, count - len(registers))]

    def _assign_struct(self, value: Value, structs: Sequence[Struct]) -> list[Passed]:
        shape = [member.type.bits for member in value.members]
        fitting = [each for each in structs if [reg.bits for reg in self._file.listed(each.choices[0])] == shape]
        choices = [self._file.listed(choice) for struct in fitting for choice in struct.choices]
        if not choices:
            raise CannotPass(f"the members of {value.struct} are not those that the calling convention knows")
        places: Sequence[PhysReg | Slot] = self._take(choices) or self._struct_slots(value.members)
        pairs = zip(value.members, places, strict=True)
        return [Passed(member, value.extension, member.type, [place]) for member, place in pairs]

    def _take(self, choices: list[list[PhysReg]]) -> list[PhysReg]:
        for choice in choices:
            units = [unit for register in choice for unit, _ in self._file.units(register)]
            if self._taken.isdisjoint(units):
                self._taken.update(units)
                return choice
        return []

    def _struct_slots(self, members: Sequence[Reg]) -> list[Slot]:
        """They lie as in memory: in order, with the padding last."""
        stack = self.convention.stack
        padding = -sum(member.type.size_in_bytes for member in members) % stack.alignment
        step = -1 if stack.grows_up else 1
        self.stack_size += padding if stack.grows_up else 0
        slots = [self._slots(member.type, 1)[0] for member in members[::step]]
        self.stack_size += 0 if stack.grows_up else padding
        return slots[::step]

    def _slots(self, part: Type, count: int) -> list[Slot]:
        """From the lowest address up."""
        size, alignment = self.convention.slot_of(part)
        start = aligned(self.stack_size, alignment)
        self.stack_size = start + count * size
        depths = range(start, self.stack_size, size)
        if self.convention.stack.grows_up:
            return [Slot(-depth - size, depth) for depth in reversed(depths)]
        return [Slot(depth, depth) for depth in depths]


def fits_in_registers(target: Target, result: Value) -> bool:
    assigned = Assignment(target, None, [result])
    return not assigned.stack_size and not assigned.convention.is_too_wide(*(each.type for each in result.members))


def registers_of(values: Sequence[Passed]) -> list[PhysReg]:
    return [place for passed in values for place in passed.places if isinstance(place, PhysReg)]
