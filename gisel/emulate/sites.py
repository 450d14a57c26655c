"""What a call passes, gets back and preserves: as its instruction says, or else as the convention does."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from ..calls.assignment import Assignment, registers_of
from ..calls.convention import Convention, Value
from ..calls.lowering import incoming_size
from ..describe.target import Target
from ..mir.instruction import Instr
from ..mir.opcode import CALLS, RETURNS
from ..mir.registers import PhysReg, Reg
from ..mir.types import Type
from .access import Access
from .interface import preserved_by_convention


@attrs.frozen
class Site:
    """`preserved` is None where nothing is clobbered. `stack_size` counts the bytes of the arguments on the stack.

    `exposed` are the objects in the caller's frame that an argument points into.
    """

    arguments: Sequence[Access]
    results: Sequence[Access]
    preserved: frozenset[PhysReg] | None
    stack_size: int = 0
    exposed: Sequence[range] = ()


def usual_site(target: Target, arguments: Sequence[PhysReg] = (), results: Sequence[PhysReg] = ()) -> Site:
    preserved = preserved_by_convention(target, but_for=[*arguments, *results])
    return Site([Access(reg) for reg in arguments], [Access(reg) for reg in results], preserved)


def site_for_types(target: Target, result: Type | None, parameters: Sequence[Type]) -> Site:
    values = [Value(Reg(-1, type)) for type in parameters]
    assigned = Assignment(target, Value(Reg(-1, result)) if result else None, values)
    return usual_site(target, registers_of(assigned.arguments), registers_of(assigned.results))


def stack_size_of(call: Instr, target: Target) -> int:
    """As the marker before it says. A tail call passes its arguments where the function's own were."""
    convention, opening = target.table("calls", Convention), call.previous
    if call.opcode.has(RETURNS):
        return incoming_size(call.parent.function, convention.stack)
    while opening is not None and opening.opcode.name != convention.before_call and not opening.opcode.has(CALLS):
        opening = opening.previous
    return opening.imm(0) if opening is not None and not opening.opcode.has(CALLS) else 0
