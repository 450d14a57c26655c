"""The fallback tier's chains, and what they know of a target: only the answers of its rules."""

from __future__ import annotations

from functools import cache

from ...generic.opcodes import G_ADD, G_PHI
from ...mir.opcode import Opcode
from ...mir.types import S8, S16, S32, S64, Type
from ..decisions import Decisions
from ..query import Query
from ..rewriter import Rewriter
from ..rules import Chain, Legality, LegalityRule

NATIVE = ("legal", "custom")
"""The actions by which a target does an operation itself."""

_TOPICS = ("vectors", "integers", "floats", "memory", "effects", "rewiring")
_LENGTHS = [1 << power for power in range(1, 11)]


class Fallback(Legality):
    """Unlike the first tier's, these chains add up: the target's own modules first, then the framework's.

    `word` is the widest scalar that the target adds.
    """

    def __init__(self, first: Legality) -> None:
        super().__init__(first.target, ())
        self.first = Decisions(first)
        self.word = next((each for each in (S64, S32, S16, S8) if self.is_legal(G_ADD, each)), S32)
        self._lengths: dict[object, list[int]] = {}
        for module in first.fallback:
            self.read(module)
        self._own = {opcode: list(chain) for opcode, chain in self._chains.items()}
        for topic in _TOPICS:
            self.read(f"{__package__}.{topic}")

    def __call__(self, *opcodes: Opcode) -> Chain:
        return Chain({each: self._chains.setdefault(each, []) for each in opcodes}, is_fallback=True)

    def is_legal(self, opcode: Opcode, *types: Type) -> bool:
        return self.first.about_types(opcode, list(types)).is_legal

    def holds(self, type: Type) -> bool:
        """Whether values of that type can stay as they are from one block to another."""
        return type is self.word or self.is_legal(G_PHI, type)

    def native_lengths(self, opcode: Opcode, *types: Type) -> list[int]:
        """The numbers of lanes at which the target does that operation by a legal or a custom rule of either tier."""
        key = (opcode, *[(type.element, type.is_vector) for type in types])
        if key not in self._lengths:
            self._lengths[key] = [
                lanes
                for lanes in _LENGTHS
                if self._is_native(Query(opcode, [t.with_lanes(lanes) if t.is_vector else t for t in types]))
            ]
        return self._lengths[key]

    def _is_native(self, query: Query) -> bool:
        own: list[LegalityRule] = self._own.get(query.opcode, [])
        return self.first.decide(query).action in NATIVE or any(
            rule.action == "custom" and rule.condition.holds(query) for rule in own
        )


@cache
def fallback_of(first: Legality) -> Fallback:
    return Fallback(first)


def table_of(b: Rewriter) -> Fallback:
    return fallback_of(b.decisions.legality)
