"""Walks a function once. Instructions of one form (opcode, kinds of operands, types, classes) are judged only once."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ..generic.constraints import Demand
from ..generic.opcodes import G_PHI, PHI
from ..mir.block import Block
from ..mir.bundles import SCHEDULED
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.memo import Memo
from ..mir.opcode import FENCE, META, TERMINATOR, Constraint
from ..mir.operands import IntrinsicRef
from ..mir.registers import Reg, RegRef
from ..mir.types import NO_TYPE
from .flow import check_definitions_reach_uses, check_edges, check_phi
from .operands import form_problem
from .problem import Problem
from .stages import check_registers

if TYPE_CHECKING:
    from ..describe.context import Context
    from ..describe.target import Target


Forms = Memo[list[Constraint]]
"""The forms found sound so far, each with what remains to be asked of its instructions."""

_FORMS: Final[Forms] = Memo()


def run(function: Function, context: Context) -> None:
    verify(function, context.target, "")


def verify(function: Function, target: Target, banner: str = "") -> None:
    """Raises an error that lists the function's problems, if it has any. `banner` says when they were found."""
    problems = find_problems(function, target)
    if problems:
        from .report import BadMachineCode

        raise BadMachineCode(function, problems, banner)


def find_problems(function: Function, target: Target) -> list[Problem]:
    properties = function.properties
    forms = _FORMS.child(target)
    for stage in ("legalized", "regBankSelected", "selected"):
        forms = forms.child(stage in properties)
    problems: list[Problem] = []
    reached = function.post_order()
    reachable = set(reached)
    for block in function.blocks:
        _check_block(block, block in reachable, forms, problems)
    check_registers(function, problems)
    # Like LLVM, which lets the many tests that leave this flag out use values that nothing defines.
    if "tracksRegLiveness" in properties and not problems:
        check_definitions_reach_uses(function, reached, problems)
    return problems


def _check_block(block: Block, is_reachable: bool, forms: Forms, problems: list[Problem]) -> None:
    demands_ssa = "isSSA" in block.function.properties
    has_delay_slots = SCHEDULED in block.function.properties
    past_phis = False
    terminator: Instr | None = None
    instr = block.first
    while instr is not None:
        opcode = instr.opcode
        problem = _instruction_problem(instr, forms) or _redefinition(instr, demands_ssa)
        if problem is not None:
            problems.append(problem)
        if opcode is G_PHI or opcode is PHI:
            if past_phis:
                problems.append(Problem("Found PHI instruction after non-PHI", "PHIs must open their block", instr))
            if problem is None:
                check_phi(instr, is_reachable, problems)
        elif not opcode.traits & META:
            past_phis = True
        if opcode.traits & TERMINATOR:
            terminator = terminator or instr
        elif terminator is not None and not (opcode.traits & (META | FENCE) or instr.in_bundle or has_delay_slots):
            detail = f"only terminators may follow the {terminator.opcode.name} of line {terminator.line}"
            problems.append(Problem("Non-terminator instruction after the first terminator", detail, instr))
        instr = instr.next
    check_edges(block, problems)


def _instruction_problem(instr: Instr, forms: Forms) -> Problem | None:
    form = _form_of(instr, forms)
    constraints = form.answer
    if constraints is None:
        problem = form_problem(instr)
        if problem is not None:
            return problem
        operation = instr.operation
        constraints = instr.opcode.constraints + ([] if operation is instr.opcode else operation.constraints)
    for constraint in constraints:
        violation = constraint.violation(instr)
        if violation:
            return Problem(constraint.name, violation, instr)
    if form.answer is None:
        form.answer = [constraint for constraint in constraints if not _depends_on_form_only(constraint)]
    return None


def _depends_on_form_only(constraint: Constraint) -> bool:
    demand: object = constraint.violation
    return isinstance(demand, Demand) and demand.on_types


def _form_of(instr: Instr, forms: Forms) -> Forms:
    form = forms.child(instr.opcode)
    if instr.result_count != 1:
        form = form.child(-1 - instr.result_count)
    for operand in instr.operands:
        if isinstance(operand, Reg):
            reg = operand
        elif isinstance(operand, RegRef):
            reg = operand.reg
            form = form.child(operand.flags)
            if operand.sub is not None:
                form = form.child(operand.sub)
        else:
            form = form.child(operand.intrinsic if isinstance(operand, IntrinsicRef) else type(operand))
            continue
        if reg.regclass is not None:
            form = form.child(reg.regclass)
        form = form.child(reg.type if reg.is_virtual else reg)
    return form


def _redefinition(instr: Instr, demands_ssa: bool) -> Problem | None:
    """Generic registers are always in SSA form: every pass follows a value to its one definition."""
    for index in range(instr.result_count):
        reg = instr.reg(index)
        other = reg.definition
        if other is not instr and other is not None and (demands_ssa or reg.type is not NO_TYPE):
            detail = f"{reg} is also defined in line {other.line}"
            return Problem("Multiple virtual register defs in SSA form", detail, instr, index)
    return None
