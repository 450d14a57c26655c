"""Finds the rule that applies to an instruction, once for each opcode and types."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Final

from ..generic.opcodes import G_DEBUGTRAP, G_FENCE, G_SEXT_INREG, G_TRAP, G_UBSANTRAP
from ..mir.instruction import Instr
from ..mir.memo import Memo
from ..mir.opcode import CALLS_INTRINSIC, Opcode
from ..mir.types import NO_TYPE, Type
from .query import Query, query_of, typed_operands

if TYPE_CHECKING:
    from ..describe.context import Context
    from .rules import Legality, LegalityRule

_NEED_RULES: Final = (G_TRAP, G_DEBUGTRAP, G_UBSANTRAP, G_FENCE)


class Decision:
    """The first rule whose condition holds, or None, and the type that it asks for.

    An opcode without typed operands, such as `G_BR`, is legal unless it has a chain. Traps and fences are not, as
    not every machine has an instruction for them.
    """

    def __init__(self, rule: LegalityRule | None, query: Query) -> None:
        self.rule = rule
        self.query = query
        self.action: str = "unsupported" if rule is None else rule.action
        self.index: int = 0 if rule is None else rule.index
        self.type: Type = (None if rule is None else rule.new_type(query)) or NO_TYPE
        self.is_legal = self.action == "legal"


class Decisions:
    """`disabled` names the rules to pass over."""

    def __init__(self, legality: Legality, disabled: Collection[object] = ()) -> None:
        self.legality = legality
        self.disabled = disabled
        self._typed_operands: dict[Opcode, list[int]] = {}
        self._by_instruction: Memo[Decision] = Memo()
        self._by_types: Memo[Decision] = Memo()

    def about(self, instr: Instr) -> Decision:
        place = self._place_of(instr)
        known = place.answer
        if known is None:
            known = place.answer = self.decide(query_of(instr))
        return known

    def about_types(self, opcode: Opcode, types: list[Type]) -> Decision:
        place = self._by_types.child(opcode)
        for type in types:
            place = place.child(type)
        known = place.answer
        if known is None:
            known = place.answer = self.decide(Query(opcode, types))
        return known

    def decide(self, query: Query) -> Decision:
        chain = self.legality.chain(query.opcode)
        for rule in chain:
            if rule.name not in self.disabled and rule.condition.holds(query):
                return Decision(rule, query)
        decision = Decision(None, query)
        if not chain and not typed_operands(query.opcode) and query.opcode not in _NEED_RULES:
            decision.action, decision.is_legal = "legal", True
        return decision

    def _place_of(self, instr: Instr) -> Memo[Decision]:
        opcode = instr.opcode
        place = self._by_instruction.child(opcode)
        if opcode.traits & CALLS_INTRINSIC:
            place = place.child(instr.operation)
            for result in instr.results:
                place = place.child(result.type)
            return place
        positions = self._typed_operands.get(opcode)
        if positions is None:
            positions = self._typed_operands[opcode] = typed_operands(opcode)
        for position in positions:
            place = place.child(instr.type(position))
        if instr.memory:
            return place.child(instr.memory[0].type).child(instr.memory[0].alignment)
        return place.child(instr.imm(2)) if opcode is G_SEXT_INREG else place


def decisions_for(context: Context, legality: Legality) -> Decisions:
    """They are kept from one function to the next."""
    disabled = frozenset(context.disabled_rules)
    kept = context.kept.get((legality, disabled))
    if not isinstance(kept, Decisions):
        kept = context.kept[legality, disabled] = Decisions(legality, disabled)
    return kept
