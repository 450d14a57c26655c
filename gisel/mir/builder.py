"""Inserts new instructions at a chosen place. `gisel.generic.builder` adds the generic opcodes and CSE."""

from __future__ import annotations

from collections.abc import Sequence

from .block import Block
from .function import Function
from .instruction import Instr
from .memory import MemoryAccess
from .opcode import Opcode
from .operands import Operand
from .registers import DEAD, DEF, IMPLICIT, RegRef


class Inserter:
    """New instructions go before `point`, or at the end of `block`, and take on the input line `line`."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.block: Block | None = None
        self.point: Instr | None = None
        self.line = function.line

    def before(self, instr: Instr) -> None:
        self.at(instr.parent, instr)
        self.line = instr.line

    def after(self, instr: Instr) -> None:
        self.at(instr.parent, instr.next)
        self.line = instr.line

    def at(self, block: Block, point: Instr | None) -> None:
        self.block = block
        self.point = point

    def insert(
        self,
        opcode: Opcode,
        results: Sequence[Operand],
        inputs: Sequence[Operand],
        flags: int = 0,
        memory: tuple[MemoryAccess, ...] = (),
        implicit_defs_are_dead: bool = False,
    ) -> Instr:
        """The implicit operands that the opcode declares follow `inputs`."""
        operands = list(results)
        operands.extend(inputs)
        for written in opcode.implicit_defs:
            operands.append(RegRef(written, DEF | IMPLICIT | (DEAD if implicit_defs_are_dead else 0)))
        for read in opcode.implicit_uses:
            operands.append(RegRef(read, IMPLICIT))
        instr = Instr(opcode, operands, len(results), self.line)
        instr.flags = flags
        instr.memory = memory
        assert self.block is not None, "no place to insert at has been chosen"
        self.block.insert(instr, self.point)
        return instr
