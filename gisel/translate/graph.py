"""The control flow between the blocks of an IR function."""

from __future__ import annotations

from functools import cached_property

from .values import Instruction


class Graph:
    """`body` lacks the blocks that nothing reaches. `order` has each block before its successors, but for back edges.

    A successor or predecessor is listed once for each edge.
    """

    def __init__(self, body: dict[str, list[Instruction]]) -> None:
        self.successors = {label: block[-1].labels for label, block in body.items()}
        self.order = self._post_order(next(iter(body)))[::-1]
        self.position = {label: position for position, label in enumerate(self.order)}
        self.body = {label: block for label, block in body.items() if label in self.position}
        self.predecessors: dict[str, list[str]] = {label: [] for label in self.body}
        for label in self.body:
            for successor in self.successors[label]:
                self.predecessors[successor].append(label)

    def _post_order(self, entry: str) -> list[str]:
        order, seen, path = [], {entry}, [(entry, iter(self.successors[entry]))]
        while path:
            successor = next((each for each in path[-1][1] if each not in seen), None)
            if successor is None:
                order.append(path.pop()[0])
            else:
                seen.add(successor)
                path.append((successor, iter(self.successors[successor])))
        return order

    def leaves_loop(self, label: str, successor: str) -> bool:
        """Whether that edge leads out of the innermost loop around its start."""
        around = self._headers_around
        loop = label if label in self._latches else around.get(label)
        return loop is not None and loop != successor and loop != around.get(successor)

    @cached_property
    def _latches(self) -> dict[str, list[str]]:
        """The blocks that jump back to each loop's header, inner loops first."""
        position, found = self.position, {}
        for label in reversed(self.order):
            if latches := [each for each in self.predecessors[label] if position[each] >= position[label]]:
                found[label] = latches
        return found

    @cached_property
    def _headers_around(self) -> dict[str, str]:
        """For each block, the header of the innermost loop that holds it and that it does not head itself."""
        around: dict[str, str] = {}
        merged: dict[str, str] = {}

        def outermost(label: str) -> str:
            while label in merged:
                merged[label] = merged.get(merged[label], merged[label])
                label = merged[label]
            return label

        for header, latches in self._latches.items():
            pending = list(latches)
            while pending:
                label = outermost(pending.pop())
                if self.position[label] > self.position[header]:
                    around[label] = merged[label] = header
                    pending += self.predecessors[label]
        return around
