"""The comments that say which loops a block is in."""

from __future__ import annotations

from collections.abc import Iterator

from ..mir.block import Block
from ..mir.function import Function
from ..verify.dominance import Dominance

_DEEPEST_LISTED = 16
"""Deeper loops do not list those around them, which would take quadratic space."""


class LoopComments:
    """A loop goes by its header. `prefix` and a block's number make that block's name."""

    def __init__(self, function: Function, prefix: str) -> None:
        self._prefix = prefix
        self._loop_of: dict[Block, Block] = {}
        self._parents: dict[Block, Block] = {}
        self._children: dict[Block, list[Block]] = {}
        self._depths: dict[Block, int] = {}
        if any(each.number <= block.number for block in function.blocks for each in block.successors):
            self._find(function.post_order())

    def _find(self, post_order: list[Block]) -> None:
        """Inner loops come first. Each is then stepped over in one move, from any of its blocks to its header."""
        dominance, reached = Dominance(post_order), set(post_order)
        outermost: dict[Block, Block] = {}
        for header in post_order:
            waiting = [each for each in header.predecessors if each in reached and dominance.dominates(header, each)]
            if waiting:
                self._loop_of[header], self._children[header] = header, []
            while waiting:
                block = _root(waiting.pop(), outermost)
                if block is not header and block in reached:
                    outermost[block] = header
                    if self._loop_of.setdefault(block, header) is block:
                        self._parents[block] = header
                        self._children[header].append(block)
                    waiting += block.predecessors
        for header in reversed(self._children):
            self._depths[header] = self._depths[self._parents[header]] + 1 if header in self._parents else 1

    def of(self, block: Block) -> list[str]:
        header = self._loop_of.get(block)
        if header is None:
            return []
        depth = self._depths[header]
        if block is not header:
            return [f"  in Loop: Header={self._prefix}{header.number} Depth={depth}"]
        own = f"This {'' if self._children[header] else 'Inner '}Loop Header: Depth={depth}"
        if depth > _DEEPEST_LISTED:
            return [f"=>{own}"]
        return [*self._around(header), f"=>{'  ' * (depth - 1)}{own}", *self._within(header)]

    def _around(self, header: Block) -> Iterator[str]:
        if parent := self._parents.get(header):
            yield from self._around(parent)
            yield f"{'  ' * self._depths[parent]}Parent Loop {self._prefix}{parent.number} Depth={self._depths[parent]}"

    def _within(self, header: Block) -> Iterator[str]:
        for child in sorted(self._children[header], key=lambda each: each.number):
            if (depth := self._depths[child]) <= _DEEPEST_LISTED:
                yield f"{'  ' * depth}Child Loop {self._prefix}{child.number} Depth {depth}"
                yield from self._within(child)


def _root(block: Block, outermost: dict[Block, Block]) -> Block:
    path = []
    while block in outermost:
        path.append(block)
        block = outermost[block]
    outermost.update(dict.fromkeys(path, block))
    return block
