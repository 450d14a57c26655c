"""Finds the types at which each legalizer rule is the first to hold."""

from __future__ import annotations

from random import Random

from ..describe.rule import Rule
from ..describe.target import Target
from ..generic.opcodes import G_INTRINSIC, G_INTRINSIC_W_SIDE_EFFECTS
from ..legalize.decisions import Decisions
from ..legalize.fallback.table import fallback_of
from ..legalize.query import Query
from ..legalize.rules import Legality, LegalityRule
from ..lint.probes import all_types
from ..mir.opcode import Opcode
from ..mir.types import S1, S32, pointer
from .habits import Habits
from .palette import Palette
from .typings import OPCODE_NAMES, draw_query, effort, needs_vectors

_EXAMPLES, _FEWEST_DRAWS, _DRAWS_A_RULE = 5, 16, 300
_MAY_REFUSE = ("unsupported", "lower")


class Aims:
    """`opcodes` has the opcode of each rule that can be aimed at. The search is the same for every seed."""

    def __init__(self, target: Target, habits: Habits) -> None:
        self._legality = target.table("legality", Legality)
        self._decisions = Decisions(self._legality)
        self._fallback = fallback_of(self._legality)
        self._pointer = pointer(0, target.pointer_bits)
        self._habits = habits
        self._types = [type for type in all_types(target) if habits.vector_bits or not type.is_vector]
        self._found: dict[Opcode, dict[Rule | None, list[Query]]] = {}
        drawn = [target.opcodes[name] for name in OPCODE_NAMES if habits.vector_bits or not needs_vectors(name)]
        drawn += [G_INTRINSIC_W_SIDE_EFFECTS] if habits.has_counted_loops else []
        drawn += [G_INTRINSIC] if habits.calls else []
        self.opcodes: dict[Rule, Opcode] = {rule: opcode for opcode in drawn for rule in self._chain(opcode)}

    def examples(self, rule: Rule) -> list[Query]:
        """The smallest that were found, which compile the quickest."""
        opcode = self.opcodes[rule]
        if opcode not in self._found:
            self._found[opcode] = self._search(opcode)
        found = sorted(self._found[opcode].get(rule, []), key=effort)
        return [query for query in found[:_EXAMPLES] if effort(query) <= 2 * effort(found[0]) + 4]

    def is_native(self, query: Query) -> bool:
        return self._decisions.decide(query).is_legal

    def _chain(self, opcode: Opcode) -> list[LegalityRule]:
        return self._legality.chain(opcode) + self._fallback.chain(opcode)

    def _takers(self, query: Query) -> list[LegalityRule]:
        """The fallback tier is asked if the target's rule refuses or declines, and only a run tells the latter."""
        decision = self._decisions.decide(query)
        chain = [] if decision.is_legal else self._fallback.chain(query.opcode)
        second = next((rule for rule in chain if rule.condition.holds(query)), None)
        return [rule for rule in (decision.rule, second if decision.action in _MAY_REFUSE else None) if rule]

    def _search(self, opcode: Opcode) -> dict[Rule | None, list[Query]]:
        if opcode is G_INTRINSIC:
            calls = [Query(opcode, [S32], callee=name) for name in self._habits.calls]
            return {self._decisions.decide(query).rule: [query] for query in calls}
        if opcode is G_INTRINSIC_W_SIDE_EFFECTS:
            calls = [
                Query(opcode, [type], callee=f"llvm.loop.decrement{how}") for type, how in ((S1, ""), (S32, ".reg"))
            ]
            calls.insert(0, Query(opcode, [self._pointer], callee="llvm.va_copy"))
            return {self._decisions.decide(query).rule: [query] for query in calls}
        chain = self._legality.chain(opcode)
        palette = Palette(Random(opcode.name), self._pointer, self._habits.vector_bits, self._types)
        found: dict[Rule | None, list[Query]] = {}
        seen: set[str] = set()
        for draws in range(_DRAWS_A_RULE * len(self._chain(opcode))):
            if draws >= _FEWEST_DRAWS * len(self._chain(opcode)) and all(rule in found for rule in chain):
                break
            query = draw_query(opcode, palette)
            if query is not None and str(query) not in seen:
                seen.add(str(query))
                for rule in self._takers(query):
                    found.setdefault(rule, []).append(query)
        return found
