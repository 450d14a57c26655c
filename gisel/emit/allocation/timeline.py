"""Positions that run through a whole function, and how often each block is taken to run.

An instruction's `order` is its position. It reads there, and writes one later.
"""

from __future__ import annotations

from typing import Final

from ...mir.block import Block
from ...mir.function import Function
from ...mir.instruction import Instr
from ...mir.loops import Loops

STEP: Final = 1 << 40
"""The distance between two instructions that were there at the start."""
_STRIDES: Final = (STEP >> 1, 1 << 18, 1 << 12, 1 << 6, 4)
_TRIPS: Final = 8.0
_DEEPEST: Final = 12


class Timeline:
    """The lists are by the number of a block. `loops` has the headers of those around it, from the outside in."""

    def __init__(self, function: Function) -> None:
        order = function.post_order()
        nest = Loops(order)
        self.function = function
        self.reachable = set(order)
        self.dominance = nest.dominance
        self.loops = [nest.around(block)[::-1] for block in function.blocks]
        self.frequencies = [_TRIPS ** min(len(headers), _DEEPEST) for headers in self.loops]
        self.bodies: dict[Block, list[Block]] = {}
        for block in function.blocks:
            for header in self.loops[block.number]:
                self.bodies.setdefault(header, []).append(block)
        self.starts: list[int] = []
        self.ends: list[int] = []
        self._exits: dict[Block, dict[Block, list[Block]]] = {}

    def number(self) -> None:
        """Until this is called, the instructions may change freely."""
        position = 0
        for block in self.function.blocks:
            self.starts.append(position)
            instr = block.first
            while instr is not None:
                position += STEP
                instr.order = position
                instr = instr.next
            position += STEP
            self.ends.append(position)

    def place(self, instr: Instr, follows: bool) -> None:
        """Gives a position to a new instruction that was put just after the previous one, or else before the next.

        More may be put in the same way, so most of the room is left on that side.
        """
        number = instr.parent.number
        low = self.starts[number] if instr.previous is None else instr.previous.order
        high = self.ends[number] if instr.next is None else instr.next.order
        stride = next(stride for stride in _STRIDES if 2 * stride <= high - low)
        instr.order = high - stride if follows else low + stride

    def frequency(self, instr: Instr) -> float:
        return self.frequencies[instr.parent.number]

    def exits(self, header: Block) -> dict[Block, list[Block]]:
        """The blocks after the loop, each with the blocks of the loop that lead to it."""
        if header not in self._exits:
            found = self._exits[header] = {}
            for block in self.bodies[header]:
                for successor in block.successors:
                    if header not in self.loops[successor.number]:
                        found.setdefault(successor, []).append(block)
        return self._exits[header]

    def preheader(self, header: Block) -> Block | None:
        """The nearest block that runs before the loop on every path."""
        return self.dominance.nearest_above(header)
