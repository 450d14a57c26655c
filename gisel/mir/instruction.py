"""Instructions. Change one only through its methods: they keep use lists right and tell the function's listener."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from .memory import MemoryAccess
from .opcode import CALLS_INTRINSIC, Opcode, Slot
from .operands import Imm, IntrinsicRef, Operand, Predicate
from .registers import DEF, IMPLICIT, Reg, RegRef, register_in
from .types import Type

if TYPE_CHECKING:
    from .block import Block

FLAG_NAMES: Final = (
    "frame-setup frame-destroy nnan ninf nsz arcp contract afn reassoc nuw nsw exact nofpexcept nomerge "
    "unpredictable noconvergent nneg disjoint nusw samesign inbounds"
).split()
FLAGS: Final = {name: 1 << position for position, name in enumerate(FLAG_NAMES)}
"""The bits of `Instr.flags`, in the order in which they print."""


class Instr:
    """Operands are numbered as in LLVM: the `result_count` results, the explicit inputs, then implicit ones.

    `line` is the input line that it came from. `trailer` is what it carries unread, such as a debug location.
    `filed_under` belongs to `generic.reuse`.
    """

    __slots__ = (
        "block",
        "filed_under",
        "flags",
        "in_bundle",
        "line",
        "memory",
        "next",
        "opcode",
        "operands",
        "order",
        "previous",
        "result_count",
        "trailer",
    )

    def __init__(self, opcode: Opcode, operands: list[Operand], result_count: int, line: int = 0) -> None:
        self.opcode = opcode
        self.operands = operands
        self.result_count = result_count
        self.line = line
        self.flags = 0
        self.memory: tuple[MemoryAccess, ...] = ()
        self.trailer = ""
        self.in_bundle = False
        self.block: Block | None = None
        self.previous: Instr | None = None
        self.next: Instr | None = None
        self.order = 0
        self.filed_under: object = None

    def reg(self, index: int) -> Reg:
        operand = self.operands[index]
        if isinstance(operand, Reg):
            return operand
        assert isinstance(operand, RegRef), f"operand {index} of {self.opcode.name} is no register"
        return operand.reg

    def type(self, index: int) -> Type:
        return self.reg(index).type

    def imm(self, index: int) -> int:
        operand = self.operands[index]
        assert isinstance(operand, Imm), f"operand {index} of {self.opcode.name} is no number"
        return operand.value

    def predicate(self, index: int) -> Predicate:
        operand = self.operands[index]
        assert isinstance(operand, Predicate), f"operand {index} of {self.opcode.name} is no predicate"
        return operand

    @property
    def parent(self) -> Block:
        """The block of an instruction that is known to be in one."""
        assert self.block is not None, f"{self.opcode.name} is in no block"
        return self.block

    @property
    def operation(self) -> Opcode:
        """The intrinsic that it calls, or else its opcode."""
        if self.opcode.traits & CALLS_INTRINSIC and len(self.operands) > self.result_count:
            callee = self.operands[self.result_count]
            if isinstance(callee, IntrinsicRef):
                return callee.intrinsic
        return self.opcode

    @property
    def first_input(self) -> int:
        """The index of the operation's first input; an intrinsic's name is not one."""
        return self.result_count + 1 if self.opcode.traits & CALLS_INTRINSIC else self.result_count

    @property
    def explicit_count(self) -> int:
        count = len(self.operands)
        while count > self.result_count:
            last = self.operands[count - 1]
            if not (isinstance(last, RegRef) and last.flags & IMPLICIT):
                break
            count -= 1
        return count

    @property
    def results(self) -> list[Reg]:
        return [self.reg(index) for index in range(self.result_count)]

    @property
    def sources(self) -> list[Reg]:
        """The registers among the explicit inputs."""
        found = [register_in(self.operands[index]) for index in range(self.result_count, self.explicit_count)]
        return [reg for reg in found if reg is not None]

    def index_of(self, name: str) -> int:
        """Where the operand of that declared name is. A result wins over an input of the same name."""
        operation = self.operation
        for start, slots in ((0, operation.results), (self.first_input, operation.inputs)):
            for position, slot in enumerate(slots):
                if slot.name == name:
                    return start + position
        raise KeyError(f"{operation.name} has no operand named {name}")

    def named(self, name: str) -> Reg:
        return self.reg(self.index_of(name))

    def slot(self, index: int) -> Slot | None:
        """The declaration of an explicit operand, if it has one."""
        is_result = index < self.result_count
        slots = self.operation.results if is_result else self.operation.inputs
        position = index if is_result else index - self.first_input
        if 0 <= position < len(slots):
            return slots[position]
        return slots[-1] if position > 0 and slots and slots[-1].repeats else None

    def writes(self, index: int) -> bool:
        return index < self.result_count or _is_written(self.operands[index])

    def comes_before(self, other: Instr) -> bool:
        """For two instructions of one block, in constant time."""
        return self.order < other.order

    def set_operand(self, index: int, operand: Operand) -> None:
        self._changing()
        if self.block is None:
            self.operands[index] = operand
            return
        self._unlink(index)
        self.operands[index] = operand
        self._link(index)
        self._changed()

    def set_reg(self, index: int, reg: Reg) -> None:
        """Put another register into an operand, keeping its flags and sub-register index."""
        old = self.operands[index]
        self.set_operand(index, RegRef(reg, old.flags, old.sub, old.tied_to) if isinstance(old, RegRef) else reg)

    def replace_reads(self, old: Reg, new: Reg) -> None:
        for index in range(self.result_count, len(self.operands)):
            if register_in(self.operands[index]) is old and not self.writes(index):
                self.set_reg(index, new)

    def set_opcode(self, opcode: Opcode) -> None:
        self._changing()
        self.opcode = opcode
        self._changed()

    def set_operands(self, operands: list[Operand], result_count: int) -> None:
        self._changing()
        if self.block is not None:
            self.unlink_operands()
        self.operands = operands
        self.result_count = result_count
        if self.block is not None:
            self.link_operands()
        self._changed()

    def erase(self) -> None:
        self.parent.remove(self)

    def link_operands(self) -> None:
        for index in range(len(self.operands)):
            self._link(index)

    def unlink_operands(self) -> None:
        for index in range(len(self.operands)):
            self._unlink(index)

    def _link(self, index: int) -> None:
        operand = self.operands[index]
        reg = register_in(operand)
        if reg is None or not reg.is_virtual:
            return
        if index < self.result_count or _is_written(operand):
            reg.definition = self
        elif reg.users and self in reg.users:
            reg.users[self] += 1
        else:
            reg.users[self] = 1

    def _unlink(self, index: int) -> None:
        operand = self.operands[index]
        reg = register_in(operand)
        if reg is None or not reg.is_virtual:
            return
        if index < self.result_count or _is_written(operand):
            # A rewrite builds the new definition before it erases the old one.
            if reg.definition is self:
                reg.definition = None
            return
        reads = reg.users[self]
        if reads == 1:
            del reg.users[self]
        else:
            reg.users[self] = reads - 1

    def _changing(self) -> None:
        if self.block is not None and self.block.function.listener is not None:
            self.block.function.listener.changing(self)

    def _changed(self) -> None:
        if self.block is not None and self.block.function.listener is not None:
            self.block.function.listener.changed(self)

    def __repr__(self) -> str:
        return f"<{self.operation.name} from line {self.line}>"


def _is_written(operand: Operand) -> bool:
    return isinstance(operand, RegRef) and operand.flags & DEF != 0


class Listener:
    """Hears of each change to a function's instructions while it is that function's `listener`."""

    def inserted(self, instr: Instr) -> None:
        """It is in its block now, with all its operands."""

    def removing(self, instr: Instr) -> None:
        """It is about to leave its block."""

    def changing(self, instr: Instr) -> None:
        """Its opcode or operands are about to change."""

    def changed(self, instr: Instr) -> None:
        """Its opcode or operands have changed."""
