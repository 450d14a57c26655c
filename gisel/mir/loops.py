"""The natural loops of a function."""

from __future__ import annotations

from .block import Block
from .dominance import Dominance


class Loops:
    """Built from `Function.post_order`. A loop is known by its header, and `headers` has inner ones first.

    `innermost` has the loop of each block that is in one, and `enclosing` the loop just around each nested one.
    """

    def __init__(self, post_order: list[Block]) -> None:
        self.dominance = Dominance(post_order)
        self.headers: list[Block] = []
        self.innermost: dict[Block, Block] = {}
        self.enclosing: dict[Block, Block] = {}
        reachable = set(post_order)
        # By these links, a loop that has been found is stepped over in one move, however deep its own nest.
        outward: dict[Block, Block] = {}
        for header in post_order:
            waiting = [b for b in header.predecessors if b in reachable and self.dominance.dominates(header, b)]
            if waiting:
                self.headers.append(header)
                self.innermost[header] = header
            while waiting:
                block = _outermost(waiting.pop(), outward)
                if block is not header and block in reachable:
                    outward[block] = header
                    if self.innermost.setdefault(block, header) is block:
                        self.enclosing[block] = header
                    waiting += block.predecessors

    def leaves(self, start: Block, end: Block) -> bool:
        """Whether `start` is in a loop that `end` is not in."""
        return start in self.innermost and self.innermost[start] not in self.around(end)

    def around(self, block: Block) -> list[Block]:
        """The loops that hold it, from the inside out."""
        found = []
        header = self.innermost.get(block)
        while header is not None:
            found.append(header)
            header = self.enclosing.get(header)
        return found


def _outermost(block: Block, outward: dict[Block, Block]) -> Block:
    path = []
    while block in outward:
        path.append(block)
        block = outward[block]
    outward.update(dict.fromkeys(path, block))
    return block
