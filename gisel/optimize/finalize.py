"""The `finalize-isel` pass. It rewrites nothing, and notes in the frame what the selected code does to the stack."""

from __future__ import annotations

from ..calls.convention import Convention

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..describe.context import Context
    from ..mir.function import Function


def run(function: Function, context: Context) -> None:
    convention = context.target.table("calls", Convention)
    if any(instr.opcode.name in (convention.before_call, convention.after_call) for instr in function.instructions()):
        function.frame_info["adjustsStack"] = "true"
