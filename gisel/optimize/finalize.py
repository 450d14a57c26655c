"""The `finalize-isel` pass. It rewrites nothing, and notes in the frame what the selected code does to the stack."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..describe.context import Context
    from ..mir.function import Function

_CALL_FRAME_MARKERS = ("ADJCALLSTACKUP", "ADJCALLSTACKDOWN")


def run(function: Function, context: Context) -> None:
    if any(instr.opcode.name in _CALL_FRAME_MARKERS for instr in function.instructions()):
        function.frame_info["adjustsStack"] = "true"
