"""Where each object of a frame lies."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...mir.function import Function
from ...mir.registers import PhysReg

if TYPE_CHECKING:
    from ...describe.target import Target


def reserved_registers(function: Function, target: Target) -> list[PhysReg]:
    """Those that the allocator must leave alone in this function, besides the target's own."""
    moves = any(each.details.get("type") == "variable-sized" for each in function.stack)
    return [target.registers.physical["p7"]] if moves else []
