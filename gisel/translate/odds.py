"""How likely each edge of an IR function is."""

from __future__ import annotations

from ..mir.block import normalized
from .graph import Graph


class Odds:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def of(self, label: str) -> list[int]:
        return normalized([1] * len(self._graph.successors[label]))
