"""What a meaning can ask and do."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np

from ..mir.instruction import Instr
from ..mir.memory import StackObject
from ..mir.registers import PhysReg
from .arrays import Array, ones, wrapped
from .floats import F32, F64, Format
from .layout import CONSTANTS
from .machine import Ending, Machine, Stop
from .meanings import Unsupported
from .noise import uninterpreted
from .program import Access, Operation
from .values import Value

ALWAYS = np.array([[True]])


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

    @abstractmethod
    def get(self, access: Access) -> Value: ...

    @abstractmethod
    def put(self, access: Access, value: Value) -> None: ...

    # Memory

    @abstractmethod
    def address_of(self, stack_object: StackObject) -> Value: ...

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
            free = self.machine.free_stack
            strays = (address.data > free.start - size) & (address.data < free.stop)
            self.fault(strays & when, "accesses the stack outside its objects")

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

    def effect(self, name: str, *values: Value, when: Array = ALWAYS, yields_memory: bool = False) -> None:
        """Others see these values, in order. With `yields_memory` they also see memory, and may rewrite it."""
        chosen = np.flatnonzero(self.by_sample(when))
        self.machine.record(name, self.instr, self.samples[chosen], [value.rows(chosen) for value in values])
        if yields_memory and self.machine.shares_memory:
            self.machine.memory.epochs[self.samples[chosen]] += 1

    def incoming(self, name: str, bits: int) -> Value:
        """What the world outside answers to the latest effect."""
        moments = np.stack([self.samples + self.machine.world.seed, self.machine.effect_counts[self.samples]], axis=1)
        self.rests_on(f"what {self.instr.operation.name} receives is random")
        return uninterpreted(name, bits, Value(moments.astype(np.uint64), 64))

    # Control flow. These take effect after the results are written.

    @abstractmethod
    def jump(self, address: Value, when: Array = ALWAYS) -> None: ...

    @abstractmethod
    def call(self, address: Value) -> None:
        """The instruction's implicit operands are the arguments and results."""

    @abstractmethod
    def leave(self) -> None:
        """Returns the instruction's implicit inputs."""

    def by_sample(self, when: Array) -> Array:
        return np.broadcast_to(when.any(axis=1), self.samples.shape)
