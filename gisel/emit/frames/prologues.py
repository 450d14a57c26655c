"""The `prologepilog` pass: saves preserved registers, lays the frame out, and opens and closes it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...describe.rule import Rule
from ...generic.opcodes import COPY
from ...mir.builder import Inserter
from ...mir.function import Function
from ...mir.instruction import FLAGS, Instr
from ...mir.memory import StackObject, aligned
from ...mir.opcode import CALLS, RETURNS
from ...mir.operands import Imm
from ...mir.registers import PhysReg
from ..blocks import set_layout
from ..physical import read_units, units_of
from .editor import Editor, changed_units, physical
from .layout import lay_out, moves_stack
from .objects import References
from .spills import new_spill_slot
from .table import class_at

if TYPE_CHECKING:
    from ...describe.context import Context

OPEN_FRAME = Rule("open_frame")
_SETUP, _DESTROY = FLAGS["frame-setup"], FLAGS["frame-destroy"]


def run(function: Function, context: Context) -> None:
    instructions = function.instructions()
    if function.frame_info.get("isCalleeSavedInfoValid") == "true":
        return
    if not instructions:
        function.frame_info["isCalleeSavedInfoValid"] = "true"
        return
    e = Editor(function, context)
    frame = _Frame(e, instructions)
    with e.applying(OPEN_FRAME, instructions[0]):
        frame.open()
    frame.references.resolve(frame.size, e.frames.frame_pointer if frame.is_dynamic else e.frames.stack_pointer)


class _Frame:
    """A dynamic one has a frame pointer, and makes room for each call's arguments at that call."""

    def __init__(self, e: Editor, instructions: list[Instr]) -> None:
        function, frames = e.function, e.frames
        self._e = e
        self._inserter = Inserter(function)
        self._exits = [instr for instr in instructions if instr.opcode.has(RETURNS)]
        self._markers = [instr for instr in instructions if instr.opcode in (frames.before_call, frames.after_call)]
        self._has_calls = any(instr.opcode.has(CALLS) and not instr.opcode.has(RETURNS) for instr in instructions)
        self._argument_bytes = max((marker.imm(0) for marker in self._markers), default=0)
        self.is_dynamic = moves_stack(function, frames)
        self.references = References(e)
        self._saves = self._slots_for_preserved()
        self.size = lay_out(function, frames, 0 if self.is_dynamic else self._argument_bytes, self.references.rounded)
        if max(self.size, self._argument_bytes) >> e.target.pointer_bits:
            limit = f"{e.target.pointer_bits}-bit pointers can address"
            raise function.error(f"the frame of '{function.name}' is larger than {limit}")

    def open(self) -> None:
        e, function = self._e, self._e.function
        if not self.is_dynamic:
            while self._markers:
                self._markers.pop().erase()
        if self.size or self.is_dynamic:
            self._add_prologue()
            for exit in self._exits:
                self._add_epilogue(exit)
        for marker in self._markers:
            direction = e.frames.direction if marker.opcode is e.frames.before_call else -e.frames.direction
            with e.replacing(marker):
                e.move_stack(direction * aligned(marker.imm(0), e.frames.alignment))
        function.frame_info |= {"stackSize": str(self.size), "isCalleeSavedInfoValid": "true"}
        if self._has_calls:
            function.frame_info |= {"hasCalls": "true", "maxCallFrameSize": str(self._argument_bytes)}

    def _slots_for_preserved(self) -> dict[PhysReg, StackObject]:
        e, function = self._e, self._e.function
        changed = changed_units(function)
        if self.is_dynamic:
            pointer = e.frames.frame_pointer
            if changed & units_of(pointer):
                raise function.error(f"'{function.name}' moves the stack pointer, so {pointer} must be left alone")
            changed |= units_of(pointer)
        for exit in self._exits:
            # A register that carries a result is not preserved.
            for index in range(exit.explicit_count, len(exit.operands)):
                if not exit.opcode.has(CALLS) and (reg := physical(exit, index)) not in exit.opcode.implicit_uses:
                    changed &= ~units_of(reg)
        saves = {}
        for reg in e.spills.cover(changed & e.frames.preserved):
            saves[reg] = new_spill_slot(function, *e.spills.shape_of(reg))
            saves[reg].details["callee-saved-register"] = repr(reg)
        return saves

    def _add_prologue(self) -> None:
        frames, function, inserter = self._e.frames, self._e.function, self._inserter
        if function.blocks[0].predecessors:
            _add_entry_block(function)
        entry = function.blocks[0]
        inserter.at(entry, entry.first)
        self._markers.append(inserter.insert(frames.before_call, [], [Imm(self.size), Imm(0)], _SETUP))
        for reg, slot in self._saves.items():
            self._add_access(self._e.spills.store(inserter, reg, slot), _SETUP)
            entry.live_ins += [] if reg.is_reserved or reg in entry.live_ins else [reg]
        if self.is_dynamic:
            inserter.insert(COPY, [frames.frame_pointer], [frames.stack_pointer], _SETUP)
            for block in function.blocks[1:]:
                block.live_ins.append(frames.frame_pointer)

    def _add_epilogue(self, exit: Instr) -> None:
        frames, inserter = self._e.frames, self._inserter
        inserter.before(exit)
        if exit.opcode.has(CALLS):
            self._rescue_callee(exit)
        if self.is_dynamic:
            inserter.insert(COPY, [frames.stack_pointer], [frames.frame_pointer], _DESTROY)
        for reg, slot in self._saves.items():
            self._add_access(self._e.spills.load(inserter, reg, slot), _DESTROY)
        self._markers.append(inserter.insert(frames.after_call, [], [Imm(self.size), Imm(0)], _DESTROY))

    def _add_access(self, instr: Instr, flag: int) -> None:
        instr.flags |= flag
        self.references.add(instr)

    def _rescue_callee(self, jump: Instr) -> None:
        """The address of a tail call's callee cannot stay in a register that is about to be restored."""
        preserved, taken = self._e.frames.preserved, read_units(jump)
        if jump.opcode.inputs[0].regclass is None or not units_of(callee := physical(jump, 0)) & preserved:
            return
        free = [reg for reg in class_at(jump.opcode, 0).members if not units_of(reg) & (taken | preserved)]
        if not free:
            raise self._e.function.error("the arguments of this tail call leave no register for its address", jump)
        self._inserter.insert(COPY, [free[0]], [callee])
        jump.set_reg(0, free[0])


def _add_entry_block(function: Function) -> None:
    """So that a loop back to the first block does not open the frame again."""
    first, entry = function.blocks[0], function.new_block()
    set_layout(function, [entry, *function.blocks[:-1]])
    entry.live_ins = list(first.live_ins)
    entry.add_successor(first)
