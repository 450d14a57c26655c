"""Registers, and the classes and banks that they belong to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from .operands import Operand
from .types import NO_TYPE, Type

if TYPE_CHECKING:
    from .instruction import Instr

# The flags of a `RegRef`.
DEF: Final = 1
IMPLICIT: Final = 2
DEAD: Final = 4
KILLED: Final = 8
UNDEF: Final = 16
INTERNAL: Final = 32
EARLY_CLOBBER: Final = 64
DEBUG_USE: Final = 128
RENAMABLE: Final = 256
REGISTER_FLAGS: Final = {
    "implicit-def": IMPLICIT | DEF,
    "implicit": IMPLICIT,
    "def": DEF,
    "internal": INTERNAL,
    "dead": DEAD,
    "killed": KILLED,
    "undef": UNDEF,
    "early-clobber": EARLY_CLOBBER,
    "renamable": RENAMABLE,
    "debug-use": DEBUG_USE,
}
"""By their words in MIR, in the order in which they print."""


class Reg(Operand):
    """A virtual register, made by `Function.new_reg`. It stands in instructions as its own operand.

    `users` counts the reads by each instruction, in the order in which they began.
    """

    __slots__ = ("bank", "definition", "is_virtual", "name", "number", "regclass", "type", "users")

    def __init__(self, number: int, type: Type, name: str = "") -> None:
        self.number = number
        self.name = name
        self.type = type
        self.is_virtual = True
        self.bank: Bank | None = None
        self.regclass: RegClass | None = None
        self.definition: Instr | None = None
        self.users: dict[Instr, int] = {}

    @property
    def only_user(self) -> Instr | None:
        """The instruction that reads this register, if there is exactly one read."""
        if len(self.users) == 1:
            for user, reads in self.users.items():
                return user if reads == 1 else None
        return None

    def replace_uses_with(self, other: Reg) -> None:
        if self.users:
            for user in list(self.users):
                user.replace_reads(self, other)

    def __repr__(self) -> str:
        return f"%{self.name or self.number}"


class PhysReg(Reg):
    """A machine register, named as MIR prints it. Functions share it, so it has no definition and no users.

    `parts` holds its sub-registers at every depth.
    """

    __slots__ = ("bits", "is_reserved", "parts")

    def __init__(self, number: int, name: str, bits: int) -> None:
        super().__init__(number, NO_TYPE, name)
        self.is_virtual = False
        self.bits = bits
        self.is_reserved = False
        self.parts: dict[SubRegIndex, PhysReg] = {}

    def units(self) -> list[PhysReg]:
        """The registers without parts that make it up. Two registers overlap if they share one."""
        return [part for part in self.parts.values() if not part.parts] if self.parts else [self]

    def __repr__(self) -> str:
        return f"${self.name}"


NO_REG: Final = PhysReg(0, "noreg", 0)


class SubRegIndex(Operand):
    """Names the bits [offset, offset + bits) of a register."""

    __slots__ = ("bits", "name", "offset")

    def __init__(self, name: str, offset: int, bits: int) -> None:
        self.name = name
        self.offset = offset
        self.bits = bits

    def __repr__(self) -> str:
        return self.name


class RegRef(Operand):
    """A register operand with flags or a sub-register index: `implicit-def dead $x`, `%1.sub_lo`.

    `DEF` is set on every written operand, also before the `=`.
    """

    __slots__ = ("flags", "reg", "sub", "tied_to")

    def __init__(self, reg: Reg, flags: int = 0, sub: SubRegIndex | None = None, tied_to: int = -1) -> None:
        self.reg = reg
        self.flags = flags
        self.sub = sub
        self.tied_to = tied_to


def register_in(operand: Operand) -> Reg | None:
    if isinstance(operand, Reg):
        return operand
    return operand.reg if isinstance(operand, RegRef) else None


def index_in(operand: Operand) -> SubRegIndex | None:
    return operand.sub if isinstance(operand, RegRef) else None


class RegMask(Operand):
    """The registers that a call preserves; it clobbers all others."""

    __slots__ = ("name", "preserved")

    def __init__(self, name: str, preserved: frozenset[PhysReg]) -> None:
        self.name = name
        self.preserved = preserved


class RegClass:
    """Registers that can stand for each other in an operand. `member_bits` has bit n set for register n."""

    __slots__ = ("allocatable", "bits", "member_bits", "members", "name", "printed_name")

    def __init__(self, name: str, bits: int, members: list[PhysReg], allocatable: bool = True) -> None:
        self.name = name
        self.printed_name = name.lower()
        self.bits = bits
        self.members = members
        self.allocatable = allocatable
        self.member_bits = sum({1 << member.number for member in members})

    def contains(self, reg: Reg) -> bool:
        return not reg.is_virtual and bool(self.member_bits >> reg.number & 1)

    def includes(self, other: RegClass) -> bool:
        """Whether `other` is this class or a subclass of it."""
        return self.bits <= other.bits and not other.member_bits & ~self.member_bits

    def __repr__(self) -> str:
        return self.name


class Bank:
    """A group of classes between which copies are cheap."""

    __slots__ = ("_covered", "classes", "name", "printed_name")

    def __init__(self, name: str, classes: list[RegClass]) -> None:
        self.name = name
        self.printed_name = name.lower()
        self.classes = classes
        self._covered: dict[RegClass, bool] = {}

    def covers(self, regclass: RegClass) -> bool:
        known = self._covered.get(regclass)
        if known is None:
            known = self._covered[regclass] = any(own.includes(regclass) for own in self.classes)
        return known

    def __repr__(self) -> str:
        return self.name
