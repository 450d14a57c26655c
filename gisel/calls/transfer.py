"""Moves values to and from the registers and stack slots that they were assigned."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from typing import TYPE_CHECKING

from ..generic import opcodes as g
from ..generic.builder import Builder
from ..mir.memory import MemoryAccess, StackObject
from ..mir.operands import Imm
from ..mir.registers import PhysReg, Reg
from ..mir.types import scalar
from .assignment import Assignment, Passed, Slot
from .convention import Value

if TYPE_CHECKING:
    from ..describe.target import Target

_HINTS = {g.G_SEXT: g.G_ASSERT_SEXT, g.G_ZEXT: g.G_ASSERT_ZEXT}


class Transfer(Assignment):
    """`objects` are the fixed stack objects that it has made, which the function does not list yet."""

    def __init__(
        self, b: Builder, target: Target, result: Value | None, values: Sequence[Value], fixed_count: int | None = None
    ) -> None:
        super().__init__(target, result, values, fixed_count)
        self.objects: list[StackObject] = []
        self._b = b
        self._stack_pointer = target.registers.physical[self.convention.stack.pointer]
        self._base: Reg | None = None
        self._copy_alignment = max(self.convention.stack.slot_alignments.values())

    def send(self, values: Sequence[Passed], over_own_arguments: bool = False) -> None:
        """Registers are written last, so that they stay reserved as briefly as can be."""
        b, copies = self._b, []
        for passed in values:
            for part, place in zip(self._split(passed), passed.places, strict=True):
                if isinstance(place, PhysReg):
                    copies.append((place, part, passed))
                else:
                    self._store(part, place, over_own_arguments)
        for register, part, passed in copies:
            b.copy(register, part if part.type is passed.part else b.anyext(b.new(passed.part), part))

    def receive(self, values: Sequence[Passed]) -> None:
        b = self._b
        for passed in values:
            value = passed.reg
            parts = [value if passed.part is value.type else b.new(passed.part) for _ in passed.places]
            for part, place in zip(parts, passed.places, strict=True):
                if isinstance(place, Slot):
                    home = self.new_fixed_object(passed.in_memory.size_in_bytes, place.offset)
                    access = MemoryAccess(passed.in_memory, home.alignment, True, False, home)
                    access.qualifiers = ("invariant",)
                    b.load(part, b.op(g.G_FRAME_INDEX, self._address, home), access)
                elif passed.as_pointer:
                    b.cast(part, b.copy(self._address, place))
                else:
                    b.copy(part, place)
            if passed.by_reference:
                b.load(value, parts[0], MemoryAccess(value.type, self._copy_alignment, True, False))
            elif parts[0] is not value:
                self._join(passed, parts)

    def save_spare_registers(self) -> StackObject:
        """Stores them below the stack's arguments, so that all variable arguments lie in a row. Gives its start."""
        b, word, spare = self._b, self.convention.word, self.spare_registers()
        size = word.size_in_bytes
        area = self.new_fixed_object(len(spare) * size, -len(spare) * size)
        assert b.block is not None
        b.block.live_ins += spare
        start = b.op(g.G_FRAME_INDEX, self._address, area)
        for index, register in enumerate(spare):
            access = MemoryAccess(word, area.alignment, False, True, area, index * size)
            b.store(b.copy(word, register), b.offset_address(start, index * size), access)
        return area

    def new_fixed_object(self, size: int, offset: int) -> StackObject:
        made = StackObject(len(self.objects), size, gcd(self.convention.stack.alignment, offset), True, offset)
        made.details["isImmutable"] = "true"
        self.objects.append(made)
        return made

    def _store(self, part: Reg, slot: Slot, over_own_arguments: bool) -> None:
        b, alignment = self._b, gcd(self.convention.stack.store_alignment, slot.depth)
        if over_own_arguments:
            home = self.new_fixed_object(part.type.size_in_bytes, slot.offset)
            access = MemoryAccess(part.type, min(alignment, home.alignment), False, True, home)
            b.store(part, b.op(g.G_FRAME_INDEX, self._address, home), access)
            return
        self._base = self._base or b.copy(self._address, self._stack_pointer)
        access = MemoryAccess(part.type, alignment, False, True, "stack", slot.offset)
        b.store(part, b.ptr_add(self._base, slot.offset), access)

    def _split(self, passed: Passed) -> list[Reg]:
        b, value, count = self._b, passed.reg, len(passed.places)
        if passed.by_reference:
            home = b.function.new_stack_object(value.type.size_in_bytes, self._copy_alignment)
            address = b.op(g.G_FRAME_INDEX, self._address, home)
            b.store(value, address, MemoryAccess(value.type, home.alignment, False, True, home))
            return [address]
        if value.type is passed.in_memory:
            return [value]
        if passed.part.is_vector:
            return [b.padded(passed.part, value)]
        value, whole = b.as_integer(value), scalar(count * passed.part.bits)
        if whole is not value.type:
            value = b.op(passed.extension, b.new(whole), value)
        return [value] if count == 1 else b.unmerge_into([b.new(passed.part) for _ in range(count)], value)

    def _join(self, passed: Passed, parts: list[Reg]) -> None:
        b, value, type = self._b, passed.reg, passed.reg.type
        if not passed.part.is_vector:
            self._join_words(passed, parts)
        elif passed.part.lanes % type.lanes:
            b.shortened(value, parts[0])
        else:
            b.unmerge_into([value, *[b.new(type) for _ in range(passed.part.lanes // type.lanes - 1)]], parts[0])

    def _join_words(self, passed: Passed, parts: list[Reg]) -> None:
        b, value, whole = self._b, passed.reg, scalar(len(parts) * passed.part.bits)
        bits = value if value.type.is_scalar else b.new(scalar(value.type.bits))
        if whole is not bits.type:
            joined = b.merge(whole, parts) if len(parts) > 1 else parts[0]
            if len(parts) == 1 and passed.extension in _HINTS:
                joined = b.op(_HINTS[passed.extension], whole, joined, Imm(bits.type.bits))
            b.trunc(bits, joined)
        elif len(parts) > 1:
            b.merge(bits, parts)
        else:
            b.copy(bits, parts[0])
        if bits is not value:
            has_addresses = value.type.is_vector and value.type.element.is_pointer
            b.cast(value, b.cast(value.type.with_lane_bits(value.type.lane_bits), bits) if has_addresses else bits)
