"""What a meaning can ask and do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..mir.instruction import Instr
from ..mir.memory import StackObject
from ..mir.registers import PhysReg
from .access import Access
from .arrays import Array, ones, wrapped
from .floats import F32, F64, Format
from .layout import CONSTANTS, STACK, return_address
from .machine import Ending, Machine, Stop
from .meanings import Unsupported
from .noise import uninterpreted
from .program import Operation
from .values import Value, constant

if TYPE_CHECKING:
    from .sites import Site

ALWAYS = np.array([[True]])


class Exit(NamedTuple):
    """A jump or a call to `address`, or without one a return."""

    address: Value | None
    when: Array
    is_call: bool


class Step(ABC):
    """One instruction at work on the samples that have reached it. `when` is a truth for each sample, or each lane."""

    machine: Machine
    operation: Operation
    samples: Array

    @property
    def instr(self) -> Instr:
        return self.operation.instr

    def bits(self, result: int = 0) -> int:
        return self.operation.results[result].bits

    def lane_bits(self, result: int = 0) -> int:
        """Of a generic or a scalar result."""
        return self.operation.results[result].lane_bits

    def float_format(self, bits: int) -> Format:
        found = {16: self.machine.semantics.half, 32: F32, 64: F64}.get(bits)
        if found is None:
            raise Unsupported(f"{self.instr.operation.name} has no meaning for floats of {bits} bits")
        return found

    def evaluate(self, inputs: Sequence[object]) -> Sequence[Value]:
        produced = self.operation.meaning.behaviour(self, *inputs)
        return () if produced is None else (produced,) if isinstance(produced, Value) else produced

    # Registers

    def register(self, name: str) -> PhysReg:
        return self.machine.semantics.target.registers.physical[name]

    def read(self, name: str) -> Value:
        """A physical register that is no explicit operand."""
        value = self.machine.read(self.register(name), self.samples)
        return value.as_scalar() if value.bits <= 64 else value

    def write(self, name: str, value: Value, *, observed: bool = False) -> None:
        """A comparison looks at the register's last value only if it is `observed`."""
        self.put(Access(self.register(name)), value)
        if observed:
            self.machine.observe(self.register(name), self.samples)

    def seen_as(self, access: Access, value: Value) -> Value:
        """What an operand gives, of a register that holds `value`."""
        if access.part is not None:
            value = value.resized(access.whole_bits).slice(*access.part)
        if value.bits != access.bits:
            value = access.moved_out(value, access.bits)
        value = self.machine.settled(value, self.samples)
        return value.as_lanes(access.lane_bits) if access.lane_bits else value

    @abstractmethod
    def get(self, access: Access) -> Value: ...

    @abstractmethod
    def put(self, access: Access, value: Value) -> None: ...

    # Memory

    def address_of(self, stack_object: StackObject) -> Value:
        raise Unsupported(f"{self.instr.opcode.name} names a stack object in code whose frame is laid out")

    def load(self, address: Value, size: int, when: Array = ALWAYS) -> Value:
        """`size` bytes, in lanes of one."""
        self._check_bounds(address, size, when)
        return self.machine.memory.load(self.samples, address.data, size).depending_on_all(address)

    def store(self, address: Value, value: Value, when: Array = ALWAYS) -> None:
        chosen = np.flatnonzero(self.by_sample(when))
        self.require_defined(address, "stores to an undefined address")
        self._check_bounds(address, value.bits // 8, when)
        is_constant = (address.data >= CONSTANTS.start) & (address.data < self.machine.linker.layout.constants_end)
        self.fault(is_constant & when, "stores to a constant")
        if len(chosen):
            value = self.machine.settled(value, self.samples).rows(chosen)
            self.machine.memory.store(self.samples[chosen], address.rows(chosen).data, value)

    def _check_bounds(self, address: Value, size: int, when: Array) -> None:
        """A pass may add stack objects, so the code before it must keep away from where they would be."""
        if self.machine.tracks_undefined:
            for free in (self.machine.free_stack, *self.machine.frame_gaps):
                strays = (address.data > free.start - size) & (address.data < free.stop)
                self.fault(strays & when, "accesses the stack outside its objects")

    def require_stack_room(self) -> None:
        top = self.read(self.machine.semantics.stack_pointer).data
        reason = f"moves the stack pointer out of the emulator's stack of {len(STACK) // 1024} KiB"
        self.fault((top < STACK.start) | (top >= STACK.stop), reason, Ending.UNFINISHED)

    # What is not defined

    def fault(self, when: Array, reason: str, ending: Ending = Ending.UNDEFINED) -> None:
        if when.any():
            self.machine.stop(self.samples[self.by_sample(when)], Stop(ending, reason, self.instr))

    def unmodelled(self, when: Array, reason: str) -> None:
        """Leaves these samples out of a comparison."""
        self.fault(when, reason, Ending.UNMODELLED)

    def require_defined(self, value: Value, reason: str) -> None:
        if value.undefined is not None:
            self.fault(value.undefined != 0, reason)

    def loosened(self, value: Value, when: Array, bits: int = -1) -> Value:
        """Code after a pass may have anything in these bits of these lanes, but a run gives the value as it is."""
        if not (self.machine.tracks_undefined and when.any()):
            return value
        return value.undefined_in(wrapped(-when.astype(np.int8), value.lane_bits) & (bits & ones(value.lane_bits)))

    def rests_on(self, caveat: str) -> None:
        """Says so in the verdict, or beside the result."""
        self.machine.caveats[caveat] = None

    # The world outside

    def effect(
        self, name: str, *values: Value, when: Array = ALWAYS, yields_memory: bool = False, site: Site | None = None
    ) -> None:
        """Others see these values, in order. With `yields_memory` they also see memory, and may rewrite it."""
        chosen = np.flatnonzero(self.by_sample(when))
        self.machine.record(name, self.instr, self.samples[chosen], [value.rows(chosen) for value in values], site)
        if yields_memory and self.machine.shares_memory:
            self.machine.memory.epochs[self.samples[chosen]] += 1

    def incoming(self, name: str, bits: int) -> Value:
        """What the world outside answers to the latest effect."""
        moments = np.stack([self.samples + self.machine.world.seed, self.machine.effect_counts[self.samples]], axis=1)
        self.rests_on(f"what {self.instr.operation.name} receives is random")
        return uninterpreted(name, bits, Value(moments.astype(np.uint64), 64))

    # Control flow. These take effect after the results are written.

    def jump(self, address: Value, when: Array = ALWAYS) -> None:
        self.depart(Exit(self._code_address(address, "jumps to"), when, is_call=False))

    def call(self, address: Value) -> None:
        """The instruction's implicit operands are the arguments and results."""
        self.depart(Exit(self._code_address(address, "calls"), ALWAYS, is_call=True))

    def leave(self) -> None:
        """Returns the instruction's implicit inputs."""
        self.depart(Exit(None, ALWAYS, is_call=False))

    def depart(self, exit: Exit) -> None:
        raise Unsupported(f"{self.instr.opcode.name} cannot change the flow of control here")

    def link(self) -> None:
        """Notes where a call returns to."""
        semantics = self.machine.semantics
        self.write(semantics.link_register, constant(return_address(self.machine.depth), semantics.target.pointer_bits))

    def _code_address(self, address: Value, action: str) -> Value:
        address = address.extended(self.machine.semantics.target.pointer_bits)
        self.require_defined(address, f"{action} an undefined address")
        return address

    def by_sample(self, when: Array) -> Array:
        return np.broadcast_to(when.any(axis=1), self.samples.shape)
