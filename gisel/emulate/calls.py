"""Calls: to the module's own functions, to the runtime library, and to functions that nothing is known of."""

from __future__ import annotations

from collections.abc import Callable

from ..mir.opcode import RETURNS
from ..mir.registers import PhysReg, RegMask
from .meanings import Unsupported
from .program import Access, Program
from .runtime import Routine, routine_named
from .step import Step
from .values import Value, concat, undefined


def passed(x: Step) -> list[Value]:
    """The arguments of a call, or the results that a return gives."""
    return [x.get(access) for access in _carrying_data(x, x.operation.implicit_inputs)]


def _carrying_data(x: Step, accesses: list[Access]) -> list[Access]:
    semantics = x.machine.semantics
    plumbing = (x.register(semantics.link_register), x.register(semantics.stack_pointer))
    return [access for access in accesses if access.reg not in plumbing]


def perform_call(x: Step, caller: Program, callee: str | Value, enter: Callable[[Program], None]) -> None:
    """`callee` is a name, or an address that has none."""
    results = _carrying_data(x, x.operation.implicit_results)
    if isinstance(callee, Value):
        values = _call_unknown(x, "call", [callee, *passed(x)], results)
    elif program := x.machine.linker.callee(callee):
        enter(program)
        values = [x.get(result) for result in results]
    elif routine := routine_named(callee):
        values = _call_runtime(x, callee, routine, results)
    else:
        values = _call_unknown(x, f"call {callee}", passed(x), results)
    if not x.instr.opcode.has(RETURNS):
        _clobber(x, caller)
    for result, value in zip(results, values, strict=True):
        x.put(result, value)


def _call_unknown(x: Step, name: str, arguments: list[Value], results: list[Access]) -> list[Value]:
    x.effect(name, *arguments, yields_memory=True)
    return [x.incoming(f"result {position}", result.bits) for position, result in enumerate(results)]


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
    if not results:
        return []
    assert isinstance(returned, Value), f"{name} returns nothing"
    return returned.resized(sum(result.bits for result in results)).split(results[0].bits)


def _clobber(x: Step, caller: Program) -> None:
    """Only the registers that the caller names: it cannot tell about the others."""
    for mask in x.instr.operands:
        if isinstance(mask, RegMask):
            lost: list[PhysReg] = [unit for unit in caller.units if unit not in mask.preserved and not unit.is_reserved]
            for unit in lost:
                x.put(Access(unit), undefined(unit.bits))
