"""The natural loops of a function."""

from __future__ import annotations

from ..mir.block import Block
from .dominance import Dominance


class Loops:
    """Built from `Function.post_order`. A loop is known by its header."""

    def __init__(self, post_order: list[Block]) -> None:
        self._innermost: dict[Block, Block] = {}
        self._enclosing: dict[Block, Block] = {}
        dominance = Dominance(post_order)
        reachable = set(post_order)
        # Post order meets an inner header before an outer one.
        for header in post_order:
            waiting = [latch for latch in header.predecessors if dominance.dominates(header, latch)]
            while waiting:
                block = waiting.pop()
                if block not in reachable:
                    continue
                if block not in self._innermost:
                    self._innermost[block] = header
                else:
                    block = self.around(block)[-1]
                    if block is not header:
                        self._enclosing[block] = header
                if block is not header:
                    waiting += block.predecessors

    def leaves(self, start: Block, end: Block) -> bool:
        """Whether `start` is in a loop that `end` is not in."""
        return start in self._innermost and self._innermost[start] not in self.around(end)

    def around(self, block: Block) -> list[Block]:
        """The loops that hold it, from the inside out."""
        found = []
        header = self._innermost.get(block)
        while header is not None:
            found.append(header)
            header = self._enclosing.get(header)
        return found
