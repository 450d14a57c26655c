"""Whether a function has come far enough for a pass. Its code decides, as written MIR states few properties."""

from __future__ import annotations

from ..describe.passes import Pass
from ..generic.opcodes import PHI
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import GENERIC, META
from ..mir.registers import register_in

# Each stage includes those before it, and is reached by this pass.
_STAGES = {"selected": "instruction-select", "noPhis": "phi-node-elimination", "noVRegs": "greedy"}


def require_stage(function: Function, step: Pass) -> None:
    instructions = function.instructions()
    for stage, reached_by in _STAGES.items():
        for instr in instructions:
            if leftover := _leftover(instr, stage):
                raise function.error(f"the pass '{step.name}' cannot take {leftover}: run '{reached_by}' first", instr)
        if stage == step.needs:
            return


def _leftover(instr: Instr, stage: str) -> str:
    """What the instruction has that is gone at that stage."""
    if stage == "selected":
        return f"the generic instruction {instr.opcode.name}" if instr.opcode.has(GENERIC) else ""
    if stage == "noPhis":
        return "a PHI" if instr.opcode is PHI else ""
    for reg in map(register_in, () if instr.opcode.has(META) else instr.operands):
        if reg is not None and reg.is_virtual:
            return f"the virtual register {reg}"
    return ""
