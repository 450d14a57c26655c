"""Puts the arguments of a plain run where the function looks for them, and fetches its result."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..calls.assignment import Passed, Slot
from ..errors import Error
from ..generic.opcodes import G_ANYEXT, G_SEXT
from ..mir.memory import aligned
from .access import WORD
from .arrays import Array, ones
from .floats import BF16, F16, F32, F64
from .interface import Interface, Port
from .layout import INPUTS
from .machine import RETURN, Machine
from .memory import LINE
from .values import Value, concat, constant

Argument = int | float | np.ndarray[Any, Any]
_FLOATS = {"half": F16, "bfloat": BF16, "float": F32, "double": F64}


class Passing:
    """One list of arguments, in the samples `rows`. `buffers` has the address and the array of each, by position."""

    def __init__(self, machine: Machine, rows: Array, interface: Interface, arguments: Sequence[Argument]) -> None:
        self.rows = rows
        self.buffers: dict[int, tuple[Array, Array]] = {}
        self._machine = machine
        self._interface = interface
        self._free = INPUTS.start
        for position, (port, argument) in enumerate(zip(interface.parameters, arguments, strict=True)):
            takes_address = port.kind == "ptr" or (port.kind == "register" and port.bits <= WORD)
            if takes_address and isinstance(argument, np.ndarray) and argument.ndim:
                address = self._allocate(argument.nbytes)
                self.buffers[position] = (np.array([[address]]), argument)
                if argument.size:
                    machine.memory.store(rows, np.array([[address]]), _bytes_of(argument))
                argument = address
            value = _value_of(argument, port) if port.members else constant(0, WORD)
            for offset, passed in port.members:
                self._send(passed, value.slice(offset, passed.reg.type.bits))
        self._result_at = self._allocate(interface.result_type.size if interface.result_type else 0)
        if (hidden := interface.result_address) is not None:
            self._send(hidden, constant(self._result_at, hidden.reg.type.bits))

    def result(self, row: int) -> Value | None:
        """Its members side by side, the first lowest."""
        machine, interface = self._machine, self._interface
        effect = next(each for each in reversed(machine.effects) if each.name == RETURN and row in each.samples)
        members = [value.rows(np.flatnonzero(effect.samples == row)) for value in effect.values]
        if interface.result_address is not None and interface.result_type is not None:
            whole = machine.memory.load(np.array([row]), np.array([[self._result_at]]), interface.result_type.size)
            members = [whole.slice(8 * offset, low.bits) for offset, low in interface.result_type.leaves]
        elif interface.results is not None:
            if len(members) < sum(len(each.places) for each in interface.results):
                raise Error("the code ends without returning the result that its signature has")
            parts = iter(members)
            members = [
                concat([next(parts) for _ in each.places]).slice(0, each.reg.type.bits) for each in interface.results
            ]
        return concat(members) if members else None

    def _allocate(self, size: int) -> int:
        start = self._free
        if size and start + size > INPUTS.stop:
            raise Error(f"the buffers pass the emulator's limit of {len(INPUTS) // 1024} KiB")
        self._free = aligned(start + size + LINE, 4 * LINE)
        return start

    def _send(self, passed: Passed, value: Value) -> None:
        machine, bits = self._machine, len(passed.places) * passed.part.bits
        if value.bits < bits and passed.extension is not G_ANYEXT:
            value = value.as_scalar().extended(bits, signed=passed.extension is G_SEXT)
        parts = machine.settled(value.resized(bits), self.rows).split(passed.part.bits)
        for part, place in zip(parts, passed.places, strict=True):
            if isinstance(place, Slot):
                address = np.array([[machine.semantics.stack_start + place.offset]])
                machine.memory.store(self.rows, address, part.as_scalar().extended(aligned(part.bits, WORD)))
            else:
                machine.write(place, self.rows, part)


def _bytes_of(array: Array) -> Value:
    if array.dtype.hasobject:
        raise Error("an array of Python objects cannot be an argument")
    return Value(np.frombuffer(array.astype(array.dtype.newbyteorder("<")).tobytes(), np.uint8)[None], 8)


def _value_of(argument: Argument, port: Port) -> Value:
    if isinstance(argument, (int, np.integer)):
        if not -(1 << port.bits - 1) <= argument <= ones(port.bits):
            raise Error(f"{argument} does not fit the {port.bits} bits of {port.name}")
        return constant(int(argument), port.bits)
    if isinstance(argument, float) and port.kind in _FLOATS:
        with np.errstate(all="ignore"):
            return Value(_FLOATS[port.kind].encode(np.array([[argument]])), port.bits)
    if isinstance(argument, float) and port.kind != "register":
        raise Error(f"{port.name} is no floating-point parameter, so it cannot take {argument}")
    value = _bytes_of(np.asarray(argument, np.float32 if type(argument) is float else None))
    if value.bits != aligned(port.bits, 8) and not value.bits < port.bits <= WORD:
        raise Error(f"{port.name} holds {port.bits} bits, but its argument has {value.bits}")
    return value if value.bits == port.bits else value.as_scalar().extended(port.bits)
