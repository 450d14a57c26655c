"""Whether a function is at the right stage for a pass. Its code decides, as written MIR states few properties."""

from __future__ import annotations

from ..describe.passes import Pass
from ..generic.opcodes import EXTRACT_SUBREG, INSERT_SUBREG, PHI, REG_SEQUENCE, SUBREG_TO_REG
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import GENERIC, META
from ..mir.registers import register_in

# Each stage includes those before it, and is reached by this pass.
_STAGES = {
    "selected": "instruction-select",
    "noPhis": "phi-node-elimination",
    "tiedOpsRewritten": "twoaddressinstruction",
    "noVRegs": "greedy",
}


def require_ssa(function: Function, step: Pass) -> None:
    """The verifier lets only a register with a class have several definitions."""
    if not any(reg.regclass for reg in function.regs):
        return
    for instr in function.instructions():
        for index, reg in enumerate(map(register_in, instr.operands)):
            if reg is not None and reg.is_virtual and instr.writes(index) and reg.definition is not instr:
                message = f"the pass '{step.name}' needs SSA form, but {reg} has several definitions"
                raise function.error(message, instr, ["-start-after=PASS goes on from the pass that wrote the file"])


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
    if stage == "tiedOpsRewritten":
        if instr.opcode in (REG_SEQUENCE, INSERT_SUBREG, EXTRACT_SUBREG, SUBREG_TO_REG):
            return instr.opcode.name
        for index, slot in enumerate(instr.opcode.inputs, instr.result_count):
            if slot.tied_to >= 0 and instr.reg(index) is not instr.reg(slot.tied_to):
                return f"the tied operands {instr.reg(slot.tied_to)} and {instr.reg(index)}"
        return ""
    for reg in map(register_in, () if instr.opcode.has(META) else instr.operands):
        if reg is not None and reg.is_virtual:
            return f"the virtual register {reg}"
    return ""
