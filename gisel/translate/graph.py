"""The control flow between the blocks of an IR function."""

from __future__ import annotations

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
