"""Calls: to the module's own functions, to the runtime library, and to functions that nothing is known of."""

from __future__ import annotations

from collections.abc import Callable

from ..calls.convention import Convention
from ..calls.lowering import incoming_size
from ..mir.opcode import CALLS, RETURNS
from ..mir.registers import PhysReg, RegMask
from .layout import ARGUMENT_ROOM
from .meanings import Unsupported
from .program import Access, Program
from .runtime import Routine, routine_named
from .step import Step
from .values import Value, concat, undefined

UNKNOWN_CALL = "call"


def passed(x: Step) -> list[Value]:
    """The arguments of a call, or the results that a return gives."""
    return [x.get(access) for access in carrying_data(x, x.operation.implicit_inputs)]


def carrying_data(x: Step, accesses: list[Access]) -> list[Access]:
    semantics = x.machine.semantics
    plumbing = (x.register(semantics.link_register), x.register(semantics.stack_pointer))
    return [access for access in accesses if access.reg not in plumbing]


def perform_call(
    x: Step, caller: Program, callee: str | Value, results: list[Access], enter: Callable[[Program, list[Access]], None]
) -> None:
    """`callee` is a name, or an address that has none."""
    if isinstance(callee, Value):
        values = _call_unknown(x, UNKNOWN_CALL, [callee, *passed(x)], results)
    elif program := x.machine.linker.callee(callee):
        enter(program, results)
        values = [x.get(result) for result in results]
    elif routine := routine_named(callee):
        values = _call_runtime(x, callee, routine, results)
    elif callee.startswith("__") and x.machine.linker.is_whole_program:
        # Such a name stands for arithmetic that the program asked for, so going on without it would give a wrong value.
        raise Unsupported(f"the runtime routine '{callee}' is not emulated")
    else:
        values = _call_unknown(x, f"{UNKNOWN_CALL} {callee}", passed(x), results)
    if not x.instr.opcode.has(RETURNS):
        _clobber(x, caller)
    for result, value in zip(results, values, strict=True):
        x.put(result, value)


def _call_unknown(x: Step, name: str, arguments: list[Value], results: list[Access]) -> list[Value]:
    x.effect(name, *arguments, *_stack_arguments(x), yields_memory=True)
    return [x.incoming(f"result {position}", result.bits) for position, result in enumerate(results)]


def _stack_arguments(x: Step) -> list[Value]:
    """Their bytes. A tail call passes them where the function's own were."""
    convention, opening = x.machine.semantics.target.table("calls", Convention), x.instr.previous
    while opening is not None and opening.opcode.name != convention.before_call and not opening.opcode.has(CALLS):
        opening = opening.previous
    size = opening.imm(0) if opening is not None and not opening.opcode.has(CALLS) else 0
    if x.instr.opcode.has(RETURNS):
        size = incoming_size(x.instr.parent.function, convention.stack)
    if not 0 < size <= ARGUMENT_ROOM:
        return []
    lowest = x.read(convention.stack.pointer).numbers() - size * convention.stack.grows_up
    return [x.machine.memory.load(x.samples, lowest, size).as_lanes(8)]


def _call_runtime(x: Step, name: str, routine: Routine, results: list[Access]) -> list[Value]:
    registers = passed(x)
    arguments = []
    for bits in routine.parameters:
        parts: list[Value] = []
        # Width 0 is a pointer or a size, which fills one register.
        while not parts or sum(part.bits for part in parts) < bits:
            if not registers:
                raise Unsupported(f"the call of {name} has too few argument registers")
            parts.append(registers.pop(0))
        whole = concat(parts)
        arguments.append(whole.slice(0, bits or min(whole.bits, x.machine.semantics.target.pointer_bits)).as_scalar())
    returned = routine.behaviour(x, *arguments)
    if not results or not isinstance(returned, Value):
        return [undefined(result.bits) for result in results]
    return returned.resized(sum(result.bits for result in results)).split(results[0].bits)


def _clobber(x: Step, caller: Program) -> None:
    """Only the registers that the caller names: it cannot tell about the others."""
    for mask in x.instr.operands:
        if isinstance(mask, RegMask):
            lost: list[PhysReg] = [unit for unit in caller.units if unit not in mask.preserved and not unit.is_reserved]
            for unit in lost:
                x.put(Access(unit), undefined(unit.bits))
                x.machine.overlook(unit, x.samples)
