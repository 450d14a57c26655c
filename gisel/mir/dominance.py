"""Which blocks lie on every path from the entry to another."""

from __future__ import annotations

from .block import Block


class Dominance:
    """Built from `Function.post_order`, by whose positions it numbers blocks. A question takes constant time."""

    def __init__(self, post_order: list[Block]) -> None:
        self._position = {block: position for position, block in enumerate(post_order)}
        parents = self._immediate_dominators(post_order)
        self._above = {block: post_order[parents[position]] for position, block in enumerate(post_order[:-1])}
        # A dominator follows its blocks in post order, so one sweep sizes the subtrees and one lays them out.
        self._size = [1] * len(post_order)
        for position in range(len(post_order) - 1):
            self._size[parents[position]] += self._size[position]
        self._start = [0] * len(post_order)
        taken = [1] * len(post_order)
        for position in range(len(post_order) - 2, -1, -1):
            parent = parents[position]
            self._start[position] = self._start[parent] + taken[parent]
            taken[parent] += self._size[position]

    def dominates(self, above: Block, below: Block) -> bool:
        """No path leads to an unreachable block, so everything dominates it."""
        if below not in self._position:
            return True
        if above not in self._position:
            return False
        top = self._position[above]
        return 0 <= self._start[self._position[below]] - self._start[top] < self._size[top]

    def nearest_above(self, block: Block) -> Block | None:
        """Its immediate dominator. The entry and unreachable blocks have none."""
        return self._above.get(block)

    def tree_order(self) -> list[Block]:
        """The reachable blocks, each followed at once by all that it dominates."""
        return sorted(self._position, key=lambda block: self._start[self._position[block]])

    def _immediate_dominators(self, post_order: list[Block]) -> list[int]:
        """Cooper, Harvey and Kennedy's iteration."""
        entry = len(post_order) - 1
        parents = [-1] * entry + [entry]
        # Meeting the deepest predecessor first makes one climb serve them all.
        sources = [sorted([self._position[p] for p in b.predecessors if p in self._position]) for b in post_order]
        changed = True
        while changed:
            changed = False
            for position in range(entry - 1, -1, -1):
                common = -1
                for source in sources[position]:
                    if parents[source] >= 0:
                        common = source if common < 0 else _meet(parents, common, source)
                changed = changed or parents[position] != common
                parents[position] = common
        return parents


def _meet(parents: list[int], one: int, other: int) -> int:
    while one != other:
        if one < other:
            one = parents[one]
        else:
            other = parents[other]
    return one
