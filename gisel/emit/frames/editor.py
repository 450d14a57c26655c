"""Rewrites instructions once registers are allocated, and finds the registers that a rewrite needs for a moment."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from ...generic.opcodes import COPY, IMPLICIT_DEF, KILL
from ...mir.builder import Inserter
from ...mir.function import Function
from ...mir.instruction import FLAGS, Instr
from ...mir.memory import MemoryAccess, aligned
from ...mir.opcode import RETURNS, Opcode
from ...mir.operands import Imm, Operand
from ...mir.registers import PhysReg, RegClass, register_in
from ..physical import live_before, live_out, units_of, units_of_all, written_units
from .spills import spills_of
from .table import class_at, encodes, frames_of

if TYPE_CHECKING:
    from ...describe.context import Context
    from ...describe.rule import Rule

FRAME_CODE = FLAGS["frame-setup"] | FLAGS["frame-destroy"]


def physical(instr: Instr, index: int) -> PhysReg:
    reg = instr.reg(index)
    assert isinstance(reg, PhysReg), "registers are allocated before frames are laid out"
    return reg


def changed_units(function: Function) -> int:
    units = 0
    for instr in function.instructions():
        if instr.opcode is not IMPLICIT_DEF and instr.opcode is not KILL:
            units |= written_units(instr)
    return units


class Editor:
    """New instructions replace `instr`. `pushed` is how far they have moved the stack pointer for their own use."""

    instr: Instr

    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.target = context.target
        self.frames = frames_of(context.target)
        self.spills = spills_of(context.target)
        self.pushed = 0
        self._tracer = context.tracer
        self._inserter = Inserter(function)
        self._live_after: dict[Instr, int] = {}
        self._borrowed = 0

    @contextmanager
    def applying(self, rule: Rule, instr: Instr) -> Iterator[None]:
        if self._tracer is not None:
            self._tracer.applying(rule, instr)
        yield
        if self._tracer is not None:
            self._tracer.applied(rule, self.function)

    @contextmanager
    def replacing(self, instr: Instr) -> Iterator[None]:
        self.instr = instr
        self._inserter.before(instr)
        yield
        instr.erase()

    def emit(
        self, opcode: Opcode, results: Sequence[Operand], *inputs: Operand, memory: tuple[MemoryAccess, ...] = ()
    ) -> None:
        self._inserter.insert(opcode, results, inputs, self.instr.flags & FRAME_CODE, memory)

    def copy(self, to: PhysReg, source: PhysReg) -> None:
        self.emit(COPY, [to], source)

    def constant(self, reg: PhysReg, number: int) -> None:
        fitting = (each for each in self.frames.constants if class_at(each, 0).contains(reg) and encodes(each, number))
        self.emit(next(fitting), [reg], Imm(number))

    def move_stack(self, distance: int) -> None:
        """Without a free register it goes in steps, since nothing can be pushed while the stack moves."""
        by_number, by_register = self.frames.stack_addition
        if not encodes(by_number, distance) and (free := self.free_register(class_at(by_register, -1))):
            self.constant(free, distance)
            self.emit(by_register, [], free)
            return
        reach = by_number.inputs[-1].range
        while distance:
            step = min(max(distance, reach.low), reach.high) if reach else distance
            self.emit(by_number, [], Imm(step))
            distance -= step

    def needed_parts(self, instr: Instr, reg: PhysReg) -> int:
        """The units of a result that are read later. One that nothing reads is taken to be wanted whole."""
        return (units_of(reg) & self._live(instr) if reg.parts else 0) or units_of(reg)

    def free_register(self, regclass: RegClass) -> PhysReg | None:
        return _first_outside(regclass, self._in_use() | self._live(self.instr) | self._unsaved)

    @contextmanager
    def scratch(self, regclass: RegClass) -> Iterator[PhysReg]:
        """If none is free, one waits in an emergency slot, which is pushed, and so is in reach in any frame."""
        free = self.free_register(regclass)
        reg = free or _first_outside(regclass, self._in_use() | self.frames.preserved)
        assert reg is not None, f"one instruction names every register of {regclass}"
        self._borrowed |= units_of(reg)
        if free:
            yield reg
        else:
            store, load = (self.spills.access_of(reg, loads) for loads in (False, True))
            assert store and load, f"no access moves {reg}, so it cannot be a scratch register"
            with self.room(store.size) as offset:
                self.emit(store.forms.near, [], reg, Imm(offset - self.pushed))
                yield reg
                self.emit(load.forms.near, [reg], Imm(offset - self.pushed))
        self._borrowed &= ~units_of(reg)

    @contextmanager
    def room(self, size: int) -> Iterator[int]:
        """Bytes beyond the stack's end. It gives their offset from the stack pointer as `instr` sees it."""
        if self.frames.stack_pointer in map(register_in, self.instr.operands[: self.instr.explicit_count]):
            raise self.function.error("no register is free for this use of the stack pointer", self.instr)
        distance = self.frames.direction * aligned(size, self.frames.alignment)
        self.move_stack(distance)
        self.pushed += distance
        yield min(self.pushed, self.pushed - distance)
        self.pushed -= distance
        self.move_stack(-distance)

    def _in_use(self) -> int:
        named = [reg for reg in map(register_in, self.instr.operands) if isinstance(reg, PhysReg)]
        return self._borrowed | units_of_all(named)

    def _live(self, after: Instr) -> int:
        """A rewrite changes what is live only inside itself, so one walk serves a whole block."""
        if after not in self._live_after:
            live = live_out(after.parent)
            for instr in reversed(after.parent.instructions()):
                self._live_after[instr] = live
                live = live_before(instr, live) | (self.frames.preserved if instr.opcode.has(RETURNS) else 0)
        return self._live_after[after]

    @cached_property
    def _unsaved(self) -> int:
        """The preserved registers that hold the caller's values throughout."""
        return self.frames.preserved & ~changed_units(self.function)


def _first_outside(regclass: RegClass, units: int) -> PhysReg | None:
    return next((reg for reg in regclass.members if not reg.is_reserved and not units_of(reg) & units), None)
