"""The comments that say which loops a block is in."""

from __future__ import annotations

from collections.abc import Iterator

from ..mir.block import Block
from ..mir.function import Function
from ..mir.loops import Loops

_DEEPEST_LISTED = 16
"""Deeper loops do not list those around them, which would take quadratic space."""


class LoopComments:
    """A loop goes by its header. `prefix` and a block's number make that block's name."""

    def __init__(self, function: Function, prefix: str) -> None:
        self._prefix = prefix
        self._loops = loops = Loops(function.post_order())
        self._children: dict[Block, list[Block]] = {header: [] for header in loops.headers}
        self._depths: dict[Block, int] = {}
        for header in reversed(loops.headers):
            parent = loops.enclosing.get(header)
            self._depths[header] = 1 if parent is None else self._depths[parent] + 1
            if parent is not None:
                self._children[parent].append(header)

    def of(self, block: Block) -> list[str]:
        header = self._loops.innermost.get(block)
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
        if parent := self._loops.enclosing.get(header):
            yield from self._around(parent)
            yield f"{'  ' * self._depths[parent]}Parent Loop {self._prefix}{parent.number} Depth={self._depths[parent]}"

    def _within(self, header: Block) -> Iterator[str]:
        for child in sorted(self._children[header], key=lambda each: each.number):
            if (depth := self._depths[child]) <= _DEEPEST_LISTED:
                yield f"{'  ' * depth}Child Loop {self._prefix}{child.number} Depth {depth}"
                yield from self._within(child)
