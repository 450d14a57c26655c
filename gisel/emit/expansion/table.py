"""The words for expanding pseudos. `Expansions` is what a target's `pseudos` module builds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from ...describe.rule import Rule
from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.operands import Operand
from ...mir.registers import PhysReg, RegClass
from ..frames.editor import Editor
from ..frames.table import class_at

if TYPE_CHECKING:
    from ...describe.target import Target


class Move(Rule):
    """Copies any register of its input's class to any of its result's. A wider result gets zeros or anything on top."""

    def __init__(self, opcode: Opcode) -> None:
        super().__init__(f"copy_by_{opcode.name}")
        self.opcode = opcode
        self.writes = class_at(opcode, 0)
        self.reads = class_at(opcode, 1)


class Expansion(Rule):
    """`expand` emits what stands for an instruction with this opcode."""

    def __init__(self, opcode: Opcode, expand: Callable[[Editor, Instr], None]) -> None:
        super().__init__(f"expand_{opcode.name}")
        self.opcode = opcode
        self.expand = expand


class HardwareLoop(Rule):
    """`start` takes a count and a number to add to it. The loop's end is the instruction with the trait `ENDS_LOOP`.

    `set_count` adds those two. `set_bounds` gets the loop's first block and the symbol of its last bundle. Where
    a register must count instead, `branch` goes back unless that is 0.
    """

    def __init__(
        self,
        start: Opcode,
        *,
        counter: PhysReg,
        set_count: Opcode,
        set_bounds: Callable[[Editor, Operand, Operand], None],
        branch: Opcode,
    ) -> None:
        super().__init__("hardware_loop")
        self.branch = branch
        self.start = start
        self.counter = counter
        self.set_count = set_count
        self.set_bounds = set_bounds


class CountedLoop(Rule):
    """`fused` tests a count, lowers it and jumps. `decrement` and `branch` are its halves: `branch` gets the result.

    `add` adds a number, and writes no status register.
    """

    def __init__(self, decrement: Opcode, branch: Opcode, *, fused: Opcode, add: Opcode) -> None:
        super().__init__("counted_loop")
        self.decrement = decrement
        self.branch = branch
        self.fused = fused
        self.add = add


class Expansions:
    """The first of `moves` that fits is used. A copy that they cannot make goes through a register of `relays`."""

    def __init__(
        self,
        *,
        moves: Iterable[Move],
        relays: Sequence[RegClass],
        pseudos: Iterable[Expansion],
        hardware_loop: HardwareLoop | None = None,
        counted_loop: CountedLoop | None = None,
    ) -> None:
        self.moves = list(moves)
        self.relays = relays
        self.pseudos = {each.opcode: each for each in pseudos}
        self.hardware_loop = hardware_loop
        self.counted_loop = counted_loop

    def move_for(self, to: PhysReg, source: PhysReg) -> Move | None:
        return next((move for move in self.moves if move.writes.contains(to) and move.reads.contains(source)), None)


def expansions_of(target: Target) -> Expansions:
    return target.table("pseudos", Expansions)
