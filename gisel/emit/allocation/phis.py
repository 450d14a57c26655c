"""The `phi-node-elimination` pass.

Each PHI gets a carrier, which the predecessors write and only the PHI's place reads. So the PHIs of a block cannot
disturb each other, and a write before a branch harms no other successor. Critical edges therefore stay as they are: a
copy costs less than a jump, and the edges of hardware loops and of computed jumps could not be split.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...generic.opcodes import IMPLICIT_DEF, PHI
from ...mir.block import Block
from ...mir.builder import Inserter
from ...mir.function import Function
from ...mir.instruction import Instr
from ...mir.opcode import TERMINATOR
from ...mir.registers import Reg
from .editing import insert_copy, is_undefined, leave_ssa, new_register, source_in, undefined_registers

if TYPE_CHECKING:
    from ...describe.context import Context


def run(function: Function, context: Context) -> None:
    leave_ssa(function)
    phis = [instr for instr in function.instructions() if instr.opcode is PHI]
    undefined = undefined_registers(function) if phis else set()
    carriers = _carriers_from_terminators(phis)
    inserter = Inserter(function)
    for phi in phis:
        carrier = carriers.get(phi) or new_register(function, phi.reg(0).regclass)
        inserter.before(phi)
        insert_copy(inserter, phi.operands[0], carrier)
        for origin, position in _inputs(phi).items():
            inserter.at(origin, origin.first_terminator())
            if is_undefined(phi.operands[position], undefined):
                inserter.insert(IMPLICIT_DEF, [carrier], [])
            elif phi.reg(position) is not carrier:
                insert_copy(inserter, carrier, source_in(phi, position))
                _branch_on_carrier(origin, phi.operands[position], carrier)
        phi.erase()


def _inputs(phi: Instr) -> dict[Block, int]:
    found: dict[Block, int] = {}
    for position in range(1, phi.explicit_count, 2):
        origin = phi.operands[position + 1]
        assert isinstance(origin, Block)
        found[origin] = position
    return found


def _branch_on_carrier(origin: Block, value: object, carrier: Reg) -> None:
    """The value may then end at its copy, so that a loop's count can stay in one register."""
    if isinstance(value, Reg) and value.regclass is carrier.regclass:
        branch = origin.first_terminator()
        while branch is not None:
            branch.replace_reads(value, carrier)
            branch = branch.next


def _carriers_from_terminators(phis: list[Instr]) -> dict[Instr, Reg]:
    """Nothing can follow a terminator, so what it defines must itself be the carrier."""
    carriers: dict[Instr, Reg] = {}
    taken: set[Reg] = set()
    for phi in phis:
        inputs = _inputs(phi)
        for origin, position in inputs.items():
            value = phi.reg(position)
            definition = value.definition
            if definition is None or definition.block is not origin or not definition.opcode.traits & TERMINATOR:
                continue
            others = {block for block, at in inputs.items() if phi.reg(at) is not value}
            if phi in carriers or value in taken or _is_needed_after(value, others):
                message = f"{value} is defined by a terminator, and cannot share a register with the PHI's other inputs"
                raise origin.function.error(message, phi)
            carriers[phi] = value
            taken.add(value)
    return carriers


def _is_needed_after(value: Reg, blocks: set[Block]) -> bool:
    """Whether it is live at the terminators of any of them."""
    assert value.definition is not None
    home = value.definition.parent
    waiting: list[Block] = []
    for user in value.users:
        if user.opcode is PHI:
            waiting += [origin for origin, position in _inputs(user).items() if user.reg(position) is value]
        elif user.opcode.traits & TERMINATOR:
            waiting.append(user.parent)
        elif user.parent is not home:
            waiting += user.parent.predecessors
    live_out: set[Block] = set()
    while waiting:
        block = waiting.pop()
        if block not in live_out:
            live_out.add(block)
            waiting += [] if block is home else block.predecessors
    return not live_out.isdisjoint(blocks)
