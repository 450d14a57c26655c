"""The `dead-mi-elimination` pass.

Every physical register counts as read at the end of a block, as `gisel check` observes them there. So a write to one
is dead only when it is marked so, or when the same block overwrites it first.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ..generic.opcodes import BUNDLE
from ..generic.queries import has_ordered_access, is_dead
from ..mir.block import Block
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import CALLS, LOADS, META, SIDE_EFFECTS, STORES, TERMINATOR
from ..mir.registers import DEAD, PhysReg, Reg, RegRef, register_in
from .editor import Editor
from .rules import ERASE_DEAD

if TYPE_CHECKING:
    from ..describe.context import Context

_MAY_READ_ANYTHING: Final = CALLS | SIDE_EFFECTS | TERMINATOR


def run(function: Function, context: Context) -> None:
    sweeper = Sweeper(function, context)
    for block in function.post_order():
        sweeper.sweep(block)
    sweeper.follow_back_edges()


class Sweeper:
    def __init__(self, function: Function, context: Context) -> None:
        self.editor = Editor(function, context)
        self.is_read_below: dict[Reg, bool] = {}
        """By register unit: whether the block's next access to it is a read or an overwrite."""
        self.suspects: list[Instr] = []
        self.needed_for_status: set[Instr] = set()

    def sweep(self, block: Block) -> None:
        self.is_read_below.clear()
        for instr in reversed(block.instructions()):
            if not (self._is_dead(instr) and self._erase(instr)):
                self._note_accesses(instr)

    def follow_back_edges(self) -> None:
        """A PHI is swept after the values that reach it round a loop."""
        while self.suspects:
            suspect = self.suspects.pop()
            if suspect.block is not None and suspect not in self.needed_for_status and is_dead(suspect):
                self._erase(suspect)

    def _erase(self, instr: Instr) -> bool:
        if instr.in_bundle or not self.editor.begin(ERASE_DEAD, instr):
            return False
        for source in instr.sources:
            if source.definition is not None:
                self.suspects.append(source.definition)
        self.editor.erase(instr)
        self.editor.end(ERASE_DEAD)
        return True

    def _is_dead(self, instr: Instr) -> bool:
        traits = instr.opcode.traits
        if traits & (_MAY_READ_ANYTHING | STORES | META) or instr.opcode is BUNDLE:
            return False
        if traits & LOADS and has_ordered_access(instr):
            return False
        found_dead = True
        for index, operand in enumerate(instr.operands):
            reg = register_in(operand)
            if reg is None or not instr.writes(index):
                continue
            if isinstance(reg, PhysReg):
                is_wanted = not (isinstance(operand, RegRef) and operand.flags & DEAD)
                if any(self.is_read_below.get(unit, is_wanted) for unit in reg.units()):
                    self.needed_for_status.add(instr)
                    return False
            elif any(user is not instr and not user.opcode.traits & META for user in reg.users):
                found_dead = False
        return found_dead

    def _note_accesses(self, instr: Instr) -> None:
        if instr.opcode.traits & META:
            return
        # An implicit write overwrites nothing for sure: a status flag may be sticky.
        for result in instr.results:
            if isinstance(result, PhysReg):
                for unit in result.units():
                    self.is_read_below[unit] = False
        if instr.opcode.traits & _MAY_READ_ANYTHING:
            self.is_read_below = {unit: True for unit, is_read in self.is_read_below.items() if is_read}
        for index, operand in enumerate(instr.operands):
            reg = register_in(operand)
            if isinstance(reg, PhysReg) and not instr.writes(index):
                for unit in reg.units():
                    self.is_read_below[unit] = True
