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
from ..mir.registers import PhysReg, register_in
from .arrays import Array, ones, scrambled
from .execution import RETURN, execute
from .layout import INPUTS, Layout, aligned
from .machine import Machine
from .meanings import Semantics, Unsupported, semantics_of
from .memory import LINE
from .noise import Garbage
from .program import WORD, Linker, Program
from .values import Value, concat, constant, undefined

Argument = int | float | np.ndarray[Any, Any]
MAX_STEPS = 200_000
_BATCH = 256
# Each sample runs more than once, with other garbage each time. A bit that comes out differently is undefined.
_COPIES = 3


@attrs.frozen(eq=False)
class Outcome:
    """`result` is the returned registers as one unsigned integer, the first lowest; None if there are none.

    `buffers` has the final contents of each array that was passed by address, by its position among the arguments.
    `warnings` say what was not defined, and `rests_on` which meanings were not documented.
    """

    result: int | None
    result_bits: int
    buffers: dict[int, Array]
    warnings: list[str]
    rests_on: list[str]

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


def parameters(function: Function) -> list[PhysReg]:
    """The entry block's live-ins. Where it lists none, the registers that it reads before it writes them."""
    entry = function.blocks[0]
    found = dict.fromkeys(entry.live_ins)
    written: set[PhysReg] = set()
    for instr in () if found else entry.instructions():
        for index in reversed(range(len(instr.operands))):
            if isinstance(reg := register_in(instr.operands[index]), PhysReg):
                if instr.writes(index):
                    written.add(reg)
                elif reg not in written:
                    found[reg] = None
    return [reg for reg in found if not reg.is_reserved]


@attrs.frozen
class Runner:
    """`trace` is given each instruction, the samples that ran it, and its results."""

    function: Function
    target: Target
    find: Callable[[str], Function | None]
    max_steps: int = MAX_STEPS
    trace: Callable[[Instr, Array, Sequence[Value]], None] | None = None

    def run(self, samples: Sequence[Sequence[Argument]]) -> list[Outcome]:
        try:
            linker = Linker(semantics_of(self.target), Layout(self.function.module.globals), self.find)
            program = Program(self.function, linker)
            batches = (samples[start : start + _BATCH] for start in range(0, len(samples), _BATCH))
            return [outcome for batch in batches for outcome in self._run_batch(program, batch)]
        except Unsupported as unsupported:
            raise self.function.error(f"cannot run '{self.function.name}': {unsupported}") from None

    def _run_batch(self, program: Program, samples: Sequence[Sequence[Argument]]) -> list[Outcome]:
        world = _GarbageWorld(program.linker.semantics, _COPIES * len(samples))
        machine = Machine(program.linker, world, self.max_steps, tracks_undefined=False, shares_memory=False)
        copies = [np.arange(index, world.count, len(samples)) for index in range(len(samples))]
        if trace := self.trace:
            machine.trace = lambda instr, rows, results: trace(instr, rows[rows < len(samples)], results)
        places = [self._pass(machine, rows, arguments) for rows, arguments in zip(copies, samples, strict=True)]
        execute(machine, program)
        if stopped := np.flatnonzero(machine.stopped).tolist():
            stop = machine.stops[machine.stopped[stopped[0]] - 1]
            which = f" in sample {stopped[0] % len(samples) + 1}" if len(samples) > 1 else ""
            raise stop.instr.parent.function.error(f"{stop.instr.operation.name} {stop.reason}{which}", stop.instr)
        return [_outcome(machine, rows, buffers) for rows, buffers in zip(copies, places, strict=True)]

    def _pass(self, machine: Machine, rows: Array, arguments: Sequence[Argument]) -> dict[int, tuple[Array, Array]]:
        """Returns the address and the array of each buffer."""
        registers = parameters(self.function)
        if len(arguments) != len(registers):
            names = f" ({', '.join(map(repr, registers))})" if registers else ""
            raise self.function.error(
                f"'{self.function.name}' takes {len(registers)} arguments{names}, not {len(arguments)}"
            )
        buffers, free = {}, INPUTS.start
        for position, (reg, argument) in enumerate(zip(registers, arguments, strict=True)):
            if isinstance(argument, np.ndarray) and argument.ndim and reg.bits <= WORD:
                if free + argument.nbytes > INPUTS.stop:
                    raise Error(f"the buffers pass the emulator's limit of {len(INPUTS) // 1024} KiB")
                buffers[position] = (np.array([[free]]), argument)
                if argument.size:
                    machine.memory.store(rows, buffers[position][0], _bytes_of(argument))
                machine.write(reg, rows, constant(free, reg.bits))
                free = aligned(free + argument.nbytes + LINE, 4 * LINE)
            else:
                machine.write(reg, rows, _value_of(argument, reg))
        return buffers


def _bytes_of(array: Array) -> Value:
    if array.dtype.hasobject:
        raise Error("an array of Python objects cannot be an argument")
    return Value(np.frombuffer(array.astype(array.dtype.newbyteorder("<")).tobytes(), np.uint8)[None], 8)


def _value_of(argument: Argument, reg: PhysReg) -> Value:
    if isinstance(argument, (int, np.integer)):
        if not -(1 << reg.bits - 1) <= argument <= ones(reg.bits):
            raise Error(f"{argument} does not fit the {reg.bits} bits of {reg}")
        return constant(int(argument), reg.bits)
    value = _bytes_of(np.asarray(argument, np.float32 if type(argument) is float else None))
    if value.bits != reg.bits and not value.bits < reg.bits <= WORD:
        raise Error(f"{reg} holds {reg.bits} bits, but its argument has {value.bits}")
    return value if value.bits == reg.bits else value.as_scalar().extended(reg.bits)


def _outcome(machine: Machine, rows: Array, places: dict[int, tuple[Array, Array]]) -> Outcome:
    results: list[Value] = []
    for row in rows:
        effect = next(each for each in reversed(machine.effects) if each.name == RETURN and row in each.samples)
        results += [concat(effect.values).rows(np.flatnonzero(effect.samples == row))] if effect.values else []
    numbers = [int(each.as_scalar().data[0, 0]) for each in results]
    warnings, buffers = [], {}
    if len(set(numbers)) > 1:
        warnings.append("some bits of the result are undefined")
    for position, (address, array) in places.items():
        copies = machine.memory.load(rows, address, array.nbytes).data if array.size else np.zeros((1, 0), np.uint8)
        buffers[position] = copies[0].view(array.dtype.newbyteorder("<")).reshape(array.shape).astype(array.dtype)
        if unsure := int((copies != copies[0]).any(axis=0).sum()):
            warnings.append(f"{unsure} bytes of argument {position} are undefined")
    bits = results[0].bits if results else 0
    return Outcome(numbers[0] if numbers else None, bits, buffers, warnings, list(machine.caveats))
