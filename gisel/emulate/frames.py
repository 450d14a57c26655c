"""Stack frames that have been laid out, and where their source must keep its objects to see the same addresses."""

from __future__ import annotations

import attrs

from ..mir.bundles import SCHEDULED
from ..mir.function import Function
from ..mir.memory import StackObject
from ..mir.registers import RegMask


def has_frame(function: Function) -> bool:
    """Whether its own code moves the stack pointer and saves registers. Assembly does, and has no register masks."""
    if function.frame_info.get("isCalleeSavedInfoValid") == "true":
        return True
    operands = (operand for instr in function.instructions() for operand in instr.operands)
    return SCHEDULED in function.properties and not any(isinstance(each, (RegMask, StackObject)) for each in operands)


@attrs.frozen
class Placement:
    """`offsets` has those of the objects that are placed, by their indices, from the incoming stack pointer.

    `size` is that of the whole frame, after which dynamic allocations begin. Its last `arguments` bytes take the stack
    arguments of calls; if there are none, each call makes its own room.
    """

    offsets: dict[int, int]
    size: int
    arguments: int


def is_dynamic(stack_object: StackObject) -> bool:
    return stack_object.details.get("type") == "variable-sized"
