"""What is known about an opcode or an intrinsic. `gisel.describe.opcodes` has the words that declare one."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from .types import NO_TYPE, Type

if TYPE_CHECKING:
    from .instruction import Instr
    from .registers import Bank, PhysReg, RegClass

# The traits of an opcode.
GENERIC: Final = 1
LOADS: Final = 2
STORES: Final = 4
SIDE_EFFECTS: Final = 8
COMMUTES: Final = 16
TERMINATOR: Final = 32
BRANCH: Final = 64
BARRIER: Final = 128
"""Control never passes on to the next instruction."""
RETURNS: Final = 256
CALLS: Final = 512
VARIADIC: Final = 1024
"""Any operands may follow the declared ones."""
INTRINSIC: Final = 2048
"""This describes an intrinsic, which an instruction names in an operand."""
CALLS_INTRINSIC: Final = 4096
META: Final = 8192
"""It emits no code and its reads keep no value alive, as with `DBG_VALUE`."""
HIDDEN_STATE: Final = 16384
"""What it loads or stores is only the machine's hidden state, such as control registers."""
ENDS_LOOP: Final = 32768
"""It emits no code, and marks where a hardware loop goes back: its operands are a symbol and the loop's start."""
FENCE: Final = 65536
"""The scheduler moves nothing across it."""
TARGET_GENERIC: Final = 1 << 20
"""A generic opcode that a target adds to LLVM's."""


class ImmRange:
    """The immediates that an operand can encode: multiples of `step` in [low, high]."""

    __slots__ = ("high", "low", "name", "step")

    def __init__(self, name: str, low: int, high: int, step: int = 1) -> None:
        self.name = name
        self.low = low
        self.high = high
        self.step = step

    def contains(self, value: int) -> bool:
        return self.low <= value <= self.high and value % self.step == 0

    def __repr__(self) -> str:
        return self.name


class Slot:
    """One declared operand. `kind` is "reg", or the name of another kind of operand such as "imm"."""

    __slots__ = ("bank", "ir_type", "kind", "name", "range", "regclass", "repeats", "tied_to", "type", "type_index")

    def __init__(self, name: str, kind: str = "reg") -> None:
        self.name = name
        self.kind = kind
        self.repeats = False
        self.type_index = -1
        self.type: Type = NO_TYPE
        self.ir_type = ""
        self.bank: Bank | None = None
        self.regclass: RegClass | None = None
        self.range: ImmRange | None = None
        self.tied_to = -1


class Constraint:
    """A named demand on an instruction. `violation` says how an instruction breaks it, or returns ""."""

    __slots__ = ("name", "violation")

    def __init__(self, name: str, violation: Callable[[Instr], str]) -> None:
        self.name = name
        self.violation = violation

    def __repr__(self) -> str:
        return self.name


class Opcode:
    """Calling an opcode gives a `Term`, from which patterns are made. `own_name` differs from `name` for an alias."""

    __slots__ = ("constraints", "implicit_defs", "implicit_uses", "inputs", "name", "own_name", "results", "traits")

    def __init__(self, name: str, results: list[Slot], inputs: list[Slot], traits: int) -> None:
        self.name = name
        self.own_name = name
        self.results = results
        self.inputs = inputs
        self.traits = traits
        self.implicit_defs: list[PhysReg] = []
        self.implicit_uses: list[PhysReg] = []
        self.constraints: list[Constraint] = []

    def has(self, traits: int) -> bool:
        """Whether it has any of these traits."""
        return self.traits & traits != 0

    def __call__(self, *inputs: object) -> Term:
        return Term(self, inputs, None)

    def __repr__(self) -> str:
        return self.name


class Term:
    """An operation applied to operands, as a pattern writes it: `G_ADD(a, b).gives(sum)`."""

    __slots__ = ("inputs", "operation", "results")

    def __init__(self, operation: Opcode | str, inputs: tuple[object, ...], results: tuple[object, ...] | None) -> None:
        self.operation = operation
        self.inputs = inputs
        self.results = results

    def gives(self, *results: object) -> Term:
        return Term(self.operation, self.inputs, results)

    def __repr__(self) -> str:
        call = f"{self.operation}({', '.join([repr(operand) for operand in self.inputs])})"
        if self.results is None:
            return call
        return f"{call}.gives({', '.join([repr(result) for result in self.results])})"
