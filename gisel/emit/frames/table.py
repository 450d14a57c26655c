"""The words for what builds a frame. `Frames` is what a target's `frames` module builds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ...calls.convention import Convention
from ...mir.opcode import Opcode
from ...mir.registers import RegClass
from ..physical import units_of_all

if TYPE_CHECKING:
    from ...describe.target import Target


class Addition(NamedTuple):
    """Two instructions that move a pointer by their last input."""

    by_number: Opcode
    by_register: Opcode


class Frames:
    """None of these instructions may write a status register, as they go between any two others.

    `address` gives that of a stack object. `constants` set a register, the best first. `mask` is a bitwise and.
    The stack's pointer, direction and alignment, and the preserved registers, are those of the calling convention.
    """

    def __init__(
        self,
        target: Target,
        *,
        frame_pointer: str,
        address: Opcode,
        stack_addition: Addition,
        pointer_addition: Addition,
        constants: Sequence[Opcode],
        mask: Opcode,
    ) -> None:
        convention, file = target.table("calls", Convention), target.registers
        self.frame_pointer = file.physical[frame_pointer]
        self.address = address
        self.stack_addition = stack_addition
        self.pointer_addition = pointer_addition
        self.constants = constants
        self.mask = mask
        self.stack_pointer = file.physical[convention.stack.pointer]
        self.direction = 1 if convention.stack.grows_up else -1
        self.alignment = convention.stack.alignment
        self.before_call = target.opcodes[convention.before_call]
        self.after_call = target.opcodes[convention.after_call]
        self.preserved = units_of_all(file.masks[convention.preserved].preserved)


def frames_of(target: Target) -> Frames:
    return target.table("frames", Frames)


def class_at(opcode: Opcode, index: int) -> RegClass:
    """Of a declared operand, counting the results first."""
    regclass = (opcode.results + opcode.inputs)[index].regclass
    assert regclass is not None, f"operand {index} of {opcode.name} has no register class"
    return regclass


def encodes(opcode: Opcode, number: int) -> bool:
    """As its last input."""
    allowed = opcode.inputs[-1].range
    return allowed is None or allowed.contains(number)
