"""The stack, variable arguments, and the machine's counters."""

from __future__ import annotations

from collections.abc import Iterator

from ...calls.convention import Convention
from ...describe.target import Target
from ...mir.memory import aligned
from ..layout import ARGUMENT_ROOM
from ..meanings import Behaviour, Meaning, Unsupported, documented
from ..step import Step
from ..values import Value, computed, undefined
from .memory import offset_by

_SLOT = 4


def meanings(target: Target) -> Iterator[Meaning]:
    yield documented("G_STACKSAVE", _stack_pointer)
    yield documented("G_STACKRESTORE", lambda x, saved: x.write(x.machine.semantics.stack_pointer, saved))
    yield documented("G_DYN_STACKALLOC", _allocate)
    yield documented("G_VASTART", _start_arguments)
    yield documented("G_VAARG", _next_argument)
    yield documented("llvm.va_copy", _copy_arguments)
    yield documented("G_READCYCLECOUNTER G_READSTEADYCOUNTER", read_counter)


def _stack_pointer(x: Step) -> Value:
    return x.read(x.machine.semantics.stack_pointer)


def call_marker(opens: bool) -> Behaviour:
    """Of the instruction before a call, which makes room for its arguments, or the one after it.

    The padding between arguments is never written, so what lay there before does not count.
    """

    def behaviour(x: Step, size: Value, extra: Value) -> None:
        stack, room = x.machine.semantics.target.table("calls", Convention).stack, int(size.data[0, 0])
        distance = 0 if x.machine.has_room_for_arguments else aligned(room, stack.alignment)
        top = offset_by(x, _stack_pointer(x), distance if opens == stack.grows_up else -distance)
        x.write(stack.pointer, top)
        if opens and 0 < room <= ARGUMENT_ROOM:
            x.store(offset_by(x, top, -room * stack.grows_up), undefined(8 * room))

    return behaviour


def _allocate(x: Step, size: Value, alignment: int) -> Value:
    semantics, top, alignment = x.machine.semantics, _stack_pointer(x), max(alignment, 1)
    x.fault(size.data > 1 << 15, "allocates more than the emulator's stack holds")
    if semantics.stack_grows_up:
        start = -(-top.numbers() // alignment) * alignment
        end = start + size.numbers()
    else:
        start = end = (top.numbers() - size.numbers()) // alignment * alignment
    x.write(semantics.stack_pointer, computed(end, top.bits, top, size))
    return computed(start, top.bits, top, size)


def _start_arguments(x: Step, cursor: Value) -> None:
    x.fault(cursor.data % _SLOT != 0, "writes a list of arguments that is not aligned")
    start = x.instr.parent.function.variable_arguments()
    if start is None:
        raise Unsupported("G_VASTART has no stack object to start at")
    x.store(cursor, x.address_of(start).extended(cursor.bits).resized(8 * _SLOT))


def _copy_arguments(x: Step, to: Value, source: Value) -> None:
    x.fault((to.data | source.data) % _SLOT != 0, "copies a list of arguments that is not aligned")
    x.store(to, x.load(source, _SLOT).slice(0, to.bits).resized(8 * _SLOT))


def _next_argument(x: Step, cursor: Value, alignment: int) -> Value:
    """Arguments follow each other against the direction in which the stack grows."""
    convention = x.machine.semantics.target.table("calls", Convention)
    part, count = convention.parts_of(x.instr.type(0))
    slot_size, slot_alignment = convention.slot_of(part)
    size = count * slot_size
    place = x.load(cursor, _SLOT).slice(0, cursor.bits).as_scalar()
    x.fault((cursor.data | place.data) % _SLOT != 0, "reads a list of arguments that is not aligned")
    if x.machine.semantics.stack_grows_up:
        after = place = computed((place.numbers() - size) // slot_alignment * slot_alignment, cursor.bits, place)
    else:
        place = computed(-(-place.numbers() // alignment) * alignment, cursor.bits, place)
        after = offset_by(x, place, size)
    x.store(cursor, after.resized(8 * _SLOT))
    return x.load(place, size).slice(0, x.bits())


def read_counter(x: Step) -> Value:
    x.effect("read the cycle counter")
    return x.incoming("cycles", 64)
