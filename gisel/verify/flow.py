"""Checks control flow: edges, the inputs of PHIs, and that each definition dominates its uses."""

from __future__ import annotations

from ..generic.opcodes import G_PHI, PHI
from ..mir.block import Block
from ..mir.dominance import Dominance
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import BRANCH, META
from ..mir.registers import UNDEF, Reg, RegRef, register_in
from .problem import Problem


def check_edges(block: Block, problems: list[Problem]) -> None:
    successors = set(block.successors)
    if len(successors) != len(block.successors):
        problems.append(Problem("MBB has duplicate entries in its successor list", "a successor repeats", block))
    instr = block.first_terminator()
    while instr is not None:
        for index, operand in enumerate(instr.operands):
            if isinstance(operand, Block) and instr.opcode.traits & BRANCH and operand not in successors:
                detail = f"{operand} is missing from the successors of {block}"
                problems.append(Problem("Branch target is not a successor", detail, instr, index))
        instr = instr.next


def check_phi(phi: Instr, is_reachable: bool, problems: list[Problem]) -> None:
    block = phi.parent
    predecessors = set(block.predecessors)
    values: dict[Block, Reg] = {}
    for index in range(2, phi.explicit_count, 2):
        origin = phi.operands[index]
        assert isinstance(origin, Block)
        if origin not in predecessors:
            detail = f"{origin} does not lead to {block}"
            problems.append(Problem("PHI input is not a predecessor block", detail, phi, index))
        values[origin] = phi.reg(index - 1)
    if is_reachable:
        for predecessor in block.predecessors:
            if predecessor not in values:
                problems.append(Problem("Missing PHI operand", f"it has no value for the edge from {predecessor}", phi))


def check_definitions_reach_uses(function: Function, post_order: list[Block], problems: list[Problem]) -> None:
    dominance = Dominance(post_order)
    arguments = {copy for _, copy in function.live_ins}
    redefined = _redefined(function)
    for reg in function.regs:
        definition = reg.definition
        for user in reg.users:
            # Nearly every read follows its definition in one block.
            is_near = definition is not None and definition.block is user.block and definition.order < user.order
            if is_near and not _is_phi(user):
                continue
            if not (user.opcode.traits & META or reg in arguments or reg in redefined):
                _check_reads(user, reg, dominance, problems)


def _is_phi(instr: Instr) -> bool:
    return instr.opcode is G_PHI or instr.opcode is PHI


def _redefined(function: Function) -> set[Reg]:
    """Once machine code has left SSA form, a register's several definitions reach its uses together."""
    found: set[Reg] = set()
    if "selected" in function.properties:
        for instr in function.instructions():
            found.update([reg for reg in instr.results if reg.definition is not instr])
    return found


def _check_reads(user: Instr, reg: Reg, dominance: Dominance, problems: list[Problem]) -> None:
    definition = reg.definition
    is_phi = _is_phi(user)
    home = None if definition is None else definition.parent
    if home is not None and home is not user.block and not is_phi and dominance.dominates(home, user.parent):
        return
    for index in range(user.result_count, len(user.operands)):
        operand = user.operands[index]
        if register_in(operand) is not reg or (isinstance(operand, RegRef) and operand.flags & UNDEF):
            continue
        if definition is None:
            problems.append(Problem("Reading virtual register without a def", f"nothing defines {reg}", user, index))
            return
        if is_phi:
            # A PHI reads its input at the end of the block that the input comes from.
            origin = user.operands[index + 1]
            if isinstance(origin, Block) and dominance.dominates(definition.parent, origin):
                continue
        detail = f"{reg} can be read before line {definition.line} defines it"
        problems.append(Problem("Virtual register defs don't dominate all uses", detail, user, index))
        return
