"""Runs a function on given arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import attrs
import numpy as np

from ..describe.target import Target
from ..errors import Error
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.registers import PhysReg
from .arguments import Argument, Passing
from .arrays import Array, scrambled
from .calls import UNKNOWN_CALL
from .execution import execute
from .interface import Interface, interface_of
from .machine import Machine
from .meanings import Semantics, Unsupported
from .memory import LINE
from .noise import Garbage
from .program import Linker, Program
from .values import Value, constant, undefined

__all__ = ["MAX_STEPS", "Argument", "Outcome", "Runner"]

MAX_STEPS = 200_000
_BATCH = 256
# Each sample runs more than once, with other garbage each time. A bit that comes out differently is undefined.
_COPIES = 3


@attrs.frozen(eq=False)
class Outcome:
    """`result` is the result's members or registers as one unsigned integer, the first lowest; None if it has none.

    `buffers` has the final contents of each array that was passed by address, by its position among the arguments.
    `warnings` say what was not defined, and `rests_on` which meanings were not documented. `cycles` are those of
    the model, for scheduled code only.
    """

    result: int | None
    result_bits: int
    buffers: dict[int, Array]
    warnings: list[str]
    rests_on: list[str]
    cycles: int | None = None

    def result_as(self, dtype: Any) -> Array:
        """The result's bytes as an array."""
        return np.frombuffer((self.result or 0).to_bytes((self.result_bits + 7) // 8, "little"), dtype)


class _GarbageWorld:
    def __init__(self, semantics: Semantics, count: int) -> None:
        self.count = count
        self.seed = 0
        self._semantics = semantics

    def register(self, unit: PhysReg) -> Value:
        if unit.name == self._semantics.stack_pointer:
            return constant(self._semantics.stack_start, unit.bits)
        if unit.name in self._semantics.starts:
            return constant(
                self._semantics.float_starts.get(unit.name, self._semantics.starts[unit.name][0]), unit.bits
            )
        return Garbage(unit.number).fill(undefined(unit.bits), self.count)

    def lines(self, samples: Array, hashes: Array) -> Array:
        return scrambled(hashes[:, None] + np.arange(LINE // 8, dtype=np.uint64)).view(np.uint8)


@attrs.frozen
class Runner:
    """`trace` is given each instruction, the samples that ran it, and its results.

    `interface_from` is the function as it was before it was compiled, which says what it takes and gives.
    """

    function: Function
    target: Target
    find: Callable[[str], Function | None]
    max_steps: int = MAX_STEPS
    trace: Callable[[Instr, Array, Sequence[Value]], None] | None = None
    interface_from: Function | None = None

    def run(self, samples: Sequence[Sequence[Argument]]) -> list[Outcome]:
        source = self.interface_from or self.function
        interface, name = interface_of(source, self.target), self.function.name
        wanted = [port.name for port in interface.parameters]
        for arguments in samples:
            if len(arguments) != len(wanted):
                names = f" ({', '.join(wanted)})" if wanted else ""
                raise self.function.error(f"'{name}' takes {len(wanted)} arguments{names}, not {len(arguments)}")
        try:
            linker = Linker([source.module, self.function.module], self.target, self.find, is_whole_program=True)
            program = Program(self.function, linker)
            program.compiled_from(source)
            batches = (samples[start : start + _BATCH] for start in range(0, len(samples), _BATCH))
            return [outcome for batch in batches for outcome in self._run_batch(program, interface, batch)]
        except Unsupported as unsupported:
            raise self.function.error(f"cannot run '{name}': {unsupported}") from None

    def _run_batch(
        self, program: Program, interface: Interface, samples: Sequence[Sequence[Argument]]
    ) -> list[Outcome]:
        world = _GarbageWorld(program.linker.semantics, _COPIES * len(samples))
        machine = Machine(program.linker, world, self.max_steps, tracks_undefined=False, shares_memory=False)
        if trace := self.trace:
            machine.trace = lambda instr, rows, results: trace(instr, rows[rows < len(samples)], results)
        for constructor in program.linker.constructors():
            execute(machine, constructor)
        machine.cycles[:] = 0
        passings = [
            Passing(machine, np.arange(index, world.count, len(samples)), interface, arguments)
            for index, arguments in enumerate(samples)
        ]
        execute(machine, program)
        if stopped := np.flatnonzero(machine.stopped).tolist():
            stop = machine.stops[machine.stopped[stopped[0]] - 1]
            which = f" in sample {stopped[0] % len(samples) + 1}" if len(samples) > 1 else ""
            raise stop.instr.parent.function.error(f"{stop.instr.operation.name} {stop.reason}{which}", stop.instr)
        try:
            return [_outcome(machine, passing, program.is_scheduled) for passing in passings]
        except Error as error:
            raise self.function.error(error.message) from None


def _skipped(call: str) -> str:
    name = call.removeprefix(UNKNOWN_CALL).strip()
    callee = f"'{name}', which is not defined," if name else "an address that holds no function"
    return f"a call of {callee} did nothing, and returned garbage"


def _outcome(machine: Machine, passing: Passing, has_cycles: bool) -> Outcome:
    rows = passing.rows
    results = [result for row in rows if (result := passing.result(row)) is not None]
    numbers = [int(each.as_scalar().data[0, 0]) for each in results]
    calls = [each.name for each in machine.effects if each.name.startswith(UNKNOWN_CALL) and rows[0] in each.samples]
    warnings, buffers = [_skipped(call) for call in dict.fromkeys(calls)], {}
    if len(set(numbers)) > 1:
        warnings.append("some bits of the result are undefined")
    for position, (address, array) in passing.buffers.items():
        copies = machine.memory.load(rows, address, array.nbytes).data if array.size else np.zeros((1, 0), np.uint8)
        buffers[position] = copies[0].view(array.dtype.newbyteorder("<")).reshape(array.shape).astype(array.dtype)
        if unsure := int((copies != copies[0]).any(axis=0).sum()):
            warnings.append(f"{unsure} bytes of argument {position} are undefined")
    bits = results[0].bits if results else 0
    cycles = int(machine.cycles[rows[0]]) if has_cycles else None
    return Outcome(numbers[0] if numbers else None, bits, buffers, warnings, list(machine.caveats), cycles)
