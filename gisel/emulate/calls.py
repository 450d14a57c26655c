"""Calls: to the module's own functions, to the runtime library, and to functions that nothing is known of."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import attrs
import numpy as np

from ..calls.convention import Convention
from ..describe.target import Target
from ..mir.registers import PhysReg
from ..mir.types import Type, pointer, scalar
from .access import WORD, Access
from .layout import ARGUMENT_ROOM
from .meanings import Unsupported, semantics_of
from .program import Program
from .runtime import ADDRESS, SIZE, Routine, routine_named
from .sites import Site, site_for_types, stack_size_of, usual_site
from .values import Value, concat, undefined

if TYPE_CHECKING:
    from .activation import Activation

UNKNOWN_CALL = "call"


class Call:
    """One call at work, in the samples that `x` is running. In a tail call, `x` has nothing left to lose."""

    def __init__(self, x: Activation, is_tail: bool) -> None:
        self._x = x
        self._is_tail = is_tail
        self._target = x.machine.semantics.target
        operation = x.operation
        results = x.expected() if is_tail else x.carrying_data(operation.implicit_results)
        self._stated = Site(x.carrying_data(operation.implicit_inputs), results, operation.preserved)
        self._is_bare = x.program.is_scheduled and operation.preserved is None

    def perform(self, callee: str | Value) -> None:
        """`callee` is a name, or an address that has none."""
        x, linker = self._x, self._x.machine.linker
        if isinstance(callee, Value):
            self._unknown(UNKNOWN_CALL, callee)
        elif program := linker.callee(callee):
            self._own(program)
        elif routine := routine_named(callee):
            self._runtime(routine)
        elif callee.startswith("__") and linker.is_whole_program:
            # Such a name stands for arithmetic that the program asked for, so skipping it would give a wrong value.
            raise Unsupported(f"the runtime routine '{callee}' is not emulated")
        else:
            self._unknown(f"{UNKNOWN_CALL} {callee}")
        counts_cycles = x.program.is_scheduled and linker.is_whole_program
        if counts_cycles and not (isinstance(callee, str) and _is_timed(linker.callee(callee))):
            x.rests_on(f"no cycles are counted within {callee if isinstance(callee, str) else 'unknown code'}")

    def _own(self, callee: Program) -> None:
        x, site = self._x, self._stated
        if callee.has_frame:
            x.enter(callee, site.results, self._is_tail)
            return
        if self._is_bare:
            site = usual_site(self._target, callee.function.blocks[0].live_ins, callee.results)
        self._leave_compiled_code()
        # Until the callee has a prologue, nothing else saves these.
        saved = [Access(unit) for unit in x.program.units if unit in (site.preserved or ()) and not unit.is_reserved]
        kept = [x.get(each) for each in saved]
        x.enter(callee, site.results, self._is_tail)
        values = [x.get(result) for result in site.results]
        for each, value in zip(saved, kept, strict=True):
            x.put(each, value)
        self._come_back(site, values)

    def _unknown(self, name: str, *address: Value) -> None:
        """Code with a frame does not say how much of the stack it passes, but the source's call at that moment does."""
        x, everyone = self._x, self._x.samples
        self._leave_compiled_code()
        own = attrs.evolve(self._stated, stack_size=stack_size_of(x.instr, self._target), exposed=self._exposed())
        if self._is_bare:
            own = attrs.evolve(own, preserved=usual_site(self._target).preserved)
        for effect, samples in x.machine.next_in_source(everyone) if x.program.has_frame else [(None, everyone)]:
            x.samples, callee = samples, [each.rows(np.searchsorted(everyone, samples)) for each in address]
            site = effect.site if effect is not None and effect.site is not None else own
            arguments = [*callee, *map(x.get, site.arguments), *self._stack_arguments(site.stack_size)]
            arguments += [x.machine.memory.load(samples, np.array([[each.start]]), len(each)) for each in site.exposed]
            x.effect(name, *arguments, yields_memory=True, site=site)
            self._come_back(site, [x.incoming(f"result {at}", each.bits) for at, each in enumerate(site.results)])
        x.samples = everyone

    def _exposed(self) -> list[range]:
        """Only the objects that have been placed have the same address in the code that is compared with this."""
        x, placement = self._x, self._x.machine.placement
        if placement is None or x.machine.depth:
            return []
        words = [x.get(each).as_scalar().data for each in self._stated.arguments if each.bits <= WORD]
        homes = [home for each, home in x.machine.homes.items() if each.index in placement.offsets]
        small = [home for home in homes if len(home) <= ARGUMENT_ROOM]
        return [home for home in small if any(((each >= home.start) & (each < home.stop)).all() for each in words)]

    def _stack_arguments(self, size: int) -> list[Value]:
        if not 0 < size <= ARGUMENT_ROOM:
            return []
        x, stack = self._x, self._target.table("calls", Convention).stack
        lowest = x.read(stack.pointer).numbers() - size * stack.grows_up
        return [x.machine.memory.load(x.samples, lowest, size).as_lanes(8)]

    def _runtime(self, routine: Routine) -> None:
        x, site = self._x, _site_of(routine, self._target) if self._is_bare else self._stated
        self._leave_compiled_code()
        registers, arguments = [x.get(each) for each in site.arguments], []
        for bits in routine.parameters:
            parts: list[Value] = []
            # A pointer or a size fills one register.
            while not parts or sum(part.bits for part in parts) < bits:
                if not registers:
                    raise Unsupported(f"the call of {routine.name} has too few argument registers")
                parts.append(registers.pop(0))
            whole = concat(parts)
            arguments.append(whole.slice(0, bits if bits > 0 else min(whole.bits, self._target.pointer_bits)))
        returned, results = routine.behaviour(x, *(each.as_scalar() for each in arguments)), site.results
        if not results or not isinstance(returned, Value):
            self._come_back(site, [undefined(result.bits) for result in results])
        else:
            self._come_back(site, returned.resized(sum(result.bits for result in results)).split(results[0].bits))

    def _leave_compiled_code(self) -> None:
        x = self._x
        x.settle("call")
        if self._is_tail:
            x.require_link(x.machine.semantics.link_register)

    def _come_back(self, site: Site, results: list[Value]) -> None:
        """Only the registers that the caller names are clobbered: it cannot tell about the others."""
        x, machine = self._x, self._x.machine
        if site.preserved is not None and not self._is_tail:
            lost: list[PhysReg] = [each for each in x.program.units if not (each in site.preserved or each.is_reserved)]
            for unit in lost:
                x.put(Access(unit), undefined(unit.bits))
                machine.overlook(unit, x.samples)
        if x.program.has_frame and not self._is_tail:
            top = x.read(machine.semantics.stack_pointer).numbers()
            machine.memory.scramble_stack(x.samples, top, machine.semantics.stack_grows_up)
        for result, value in zip(site.results, results, strict=True):
            x.put(result, value)


def _is_timed(callee: Program | None) -> bool:
    return callee is not None and callee.is_scheduled


@cache
def _site_of(routine: Routine, target: Target) -> Site:
    def type_of(bits: int) -> Type:
        return pointer(0, target.pointer_bits) if bits == ADDRESS else scalar(WORD if bits == SIZE else bits)

    result = None if routine.result is None else type_of(routine.result)
    site = site_for_types(target, result, [type_of(bits) for bits in routine.parameters])
    mask = semantics_of(target).routine_masks.get(routine.name)
    return attrs.evolve(site, preserved=target.registers.masks[mask].preserved) if mask else site
