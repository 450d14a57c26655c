"""Where each object of a frame lies.

From the incoming stack pointer onward a frame has the function's objects, then spill slots, then the arguments of its
calls. So the smallest slots, whose accesses have the shortest reach, are nearest to the stack pointer.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from ...mir.function import Function
from ...mir.memory import StackObject, aligned
from ...mir.opcode import CALLS
from ...mir.registers import PhysReg
from ..physical import units_of, written_units
from .table import Frames, frames_of

if TYPE_CHECKING:
    from ...describe.target import Target


def reserved_registers(function: Function, target: Target) -> list[PhysReg]:
    """Those that the allocator must leave alone in this function, besides the target's own."""
    frames = frames_of(target)
    return [frames.frame_pointer] if moves_stack(function, frames) else []


def moves_stack(function: Function, frames: Frames) -> bool:
    """Whether its own code does, as for an object of variable size. It then needs a frame pointer."""
    pointer, markers = units_of(frames.stack_pointer), (frames.before_call, frames.after_call)
    return any(
        written_units(instr) & pointer and instr.opcode not in markers and not instr.opcode.has(CALLS)
        for instr in function.instructions()
    )


def lay_out(function: Function, frames: Frames, argument_bytes: int, rounded: Collection[StackObject]) -> int:
    """Sets each object's offset, and gives the frame's size.

    An object among `rounded` needs more alignment than the stack has, and gets room to start at the next such address.
    """
    sizes = {each: each.size + (each.alignment - frames.alignment if each in rounded else 0) for each in function.stack}
    slots = sorted(filter(_is_slot, function.stack), key=lambda each: each.alignment)
    objects = sorted([each for each in function.stack if not _is_slot(each)], key=lambda each: -each.alignment)

    def pack(group: Iterable[StackObject], used: int, direction: int) -> int:
        for each in group:
            alignment = each.alignment if each in rounded else min(each.alignment, frames.alignment)
            start = aligned(used, alignment) if direction > 0 else -aligned(used + sizes[each], alignment)
            each.offset, used = start, max(start + sizes[each], -start)
        return used

    used = pack(objects, 0, frames.direction) + pack(slots, argument_bytes, -frames.direction)
    size = aligned(used, frames.alignment)
    for each in slots:
        each.offset += frames.direction * size
    return size


def _is_slot(each: StackObject) -> bool:
    return each.is_spill_slot and each.size > 0
