"""Builds calls, the reading of parameters, and returns."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from typing import TYPE_CHECKING

from ..generic import opcodes as g
from ..generic.builder import Builder
from ..mir.memory import MemoryAccess, StackObject
from ..mir.operands import Imm, Operand, Symbol
from ..mir.registers import DEF, IMPLICIT, PhysReg, Reg, RegMask, RegRef
from ..mir.types import pointer, scalar
from .assignment import Assignment, Passed, Slot, registers_of
from .convention import Value

if TYPE_CHECKING:
    from ..describe.target import Target

_HINTS = {g.G_SEXT: g.G_ASSERT_SEXT, g.G_ZEXT: g.G_ASSERT_ZEXT}


def lower_call(
    b: Builder,
    target: Target,
    callee: Symbol | Reg,
    result: Value | None,
    arguments: Sequence[Value],
    fixed_count: int | None = None,
) -> None:
    """`fixed_count` is the number of parameters that a variadic callee names."""
    signature = _Signature(b, target, result, arguments, fixed_count)
    convention, sizes = signature.convention, [Imm(signature.stack_size), Imm(0)]
    read, written = registers_of(signature.arguments), registers_of(signature.results)
    opcode = target.opcodes[convention.call if isinstance(callee, Symbol) else convention.indirect_call]
    b.insert(target.opcodes[convention.before_call], [], sizes)
    if isinstance(callee, Reg):
        if callee.regclass is not None or callee.bank is not None:
            callee = b.copy(callee.type, callee)
        callee.regclass = opcode.inputs[0].regclass
    signature.send(signature.arguments)
    call = b.insert(opcode, [], [callee, _without(target.registers.masks[convention.preserved], read + written)])
    call.set_operands(call.operands + _implicit(read) + _implicit(written, DEF), 0)
    signature.receive(signature.results)
    b.insert(target.opcodes[convention.after_call], [], sizes)


def lower_parameters(
    b: Builder, target: Target, result: Value | None, parameters: Sequence[Value], is_variadic: bool = False
) -> StackObject | None:
    """Defines the parameters' registers. For a variadic function, it gives the object that `G_VASTART` points to."""
    signature = _Signature(b, target, result, parameters)
    assert b.block is not None
    b.block.live_ins += registers_of(signature.arguments)
    signature.receive(signature.arguments)
    depth, stack = signature.varargs_depth, signature.convention.stack
    word = signature.convention.word.size_in_bytes
    varargs = signature.new_fixed_object(word, -depth if stack.grows_up else depth) if is_variadic else None
    # LLVM numbers them from the last to the first.
    b.function.fixed_stack.reverse()
    for index, each in enumerate(b.function.fixed_stack):
        each.index = index
    return varargs


def lower_return(b: Builder, target: Target, result: Value | None) -> None:
    signature = _Signature(b, target, result, [])
    signature.send(signature.results)
    built = b.insert(target.opcodes[signature.convention.return_], [], [])
    built.set_operands(built.operands + _implicit(registers_of(signature.results)), 0)


class _Signature(Assignment):
    """Moves values to and from their places."""

    def __init__(
        self, b: Builder, target: Target, result: Value | None, values: Sequence[Value], fixed_count: int | None = None
    ) -> None:
        super().__init__(target, result, values, fixed_count)
        self._b = b
        self._address = pointer(0, target.pointer_bits)
        self._stack_pointer = target.registers.physical[self.convention.stack.pointer]

    def send(self, values: Sequence[Passed]) -> None:
        """Registers are written last, so that they stay reserved as briefly as can be."""
        b, base = self._b, None
        copies = []
        for passed in values:
            for part, place in zip(self._split(passed), passed.places, strict=True):
                if isinstance(place, PhysReg):
                    copies.append((place, part))
                    continue
                base = base or b.copy(self._address, self._stack_pointer)
                alignment = gcd(self.convention.stack.store_alignment, place.depth)
                access = MemoryAccess(part.type, alignment, False, True, "stack", place.offset)
                b.store(part, b.ptr_add(base, place.offset), access)
        for register, part in copies:
            b.copy(register, part)

    def receive(self, values: Sequence[Passed]) -> None:
        b = self._b
        for passed in values:
            value = passed.reg
            parts = [value if passed.part is value.type else b.new(passed.part) for _ in passed.places]
            for part, place in zip(parts, passed.places, strict=True):
                if isinstance(place, PhysReg):
                    b.copy(part, place)
                else:
                    self._load(part, place)
            if parts[0] is not value:
                self._join(passed, parts)

    def new_fixed_object(self, size: int, offset: int) -> StackObject:
        objects = self._b.function.fixed_stack
        objects.append(StackObject(len(objects), size, gcd(self.convention.stack.alignment, offset), True, offset))
        objects[-1].details["isImmutable"] = "true"
        return objects[-1]

    def _load(self, part: Reg, slot: Slot) -> None:
        home = self.new_fixed_object(part.type.size_in_bytes, slot.offset)
        access = MemoryAccess(part.type, home.alignment, True, False, home)
        access.qualifiers = ("invariant",)
        self._b.load(part, self._b.op(g.G_FRAME_INDEX, self._address, home), access)

    def _split(self, passed: Passed) -> list[Reg]:
        b, value, count = self._b, passed.reg, len(passed.places)
        if value.type is passed.part:
            return [value]
        if value.type.is_vector:
            return [b.padded(passed.part, value)]
        whole = scalar(count * passed.part.bits)
        if whole is not value.type:
            value = b.op(passed.extension, b.new(whole), value)
        return [value] if count == 1 else b.unmerge_into([b.new(passed.part) for _ in range(count)], value)

    def _join(self, passed: Passed, parts: list[Reg]) -> None:
        b, value, whole = self._b, passed.reg, scalar(len(parts) * passed.part.bits)
        if value.type.is_vector:
            b.unmerge_into([value, *[b.new(value.type) for _ in range(whole.bits // value.type.bits - 1)]], parts[0])
        elif whole is value.type:
            b.merge(value, parts)
        elif len(parts) > 1:
            b.trunc(value, b.merge(whole, parts))
        elif passed.extension in _HINTS:
            b.trunc(value, b.op(_HINTS[passed.extension], whole, parts[0], Imm(value.type.bits)))
        else:
            b.trunc(value, parts[0])


def _implicit(registers: list[PhysReg], flags: int = 0) -> list[Operand]:
    return [RegRef(register, IMPLICIT | flags) for register in registers]


def _without(mask: RegMask, carriers: list[PhysReg]) -> RegMask:
    """A register that carries an argument or a result is not preserved, even if it usually is."""
    kept = mask.preserved - {each for carrier in carriers for each in (carrier, *carrier.parts.values())}
    if kept == mask.preserved:
        return mask
    return RegMask(f"CustomRegMask({','.join(map(repr, sorted(kept, key=lambda reg: reg.number)))})", kept)
