"""Finds the rule that applies to an instruction, once for each opcode and types."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Final

from ..generic.opcodes import G_DEBUGTRAP, G_FENCE, G_SEXT_INREG, G_TRAP, G_UBSANTRAP
from ..mir.instruction import Instr
from ..mir.opcode import CALLS_INTRINSIC, Opcode
from ..mir.types import NO_TYPE, Type
from .query import Query, query_of, typed_operands

if TYPE_CHECKING:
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
        self._known: dict[object, Decision] = {}

    def about(self, instr: Instr) -> Decision:
        key = self._key(instr)
        known = self._known.get(key)
        if known is None:
            known = self._known[key] = self.decide(query_of(instr))
        return known

    def about_types(self, opcode: Opcode, types: list[Type]) -> Decision:
        key = (opcode, *types)
        known = self._known.get(key)
        if known is None:
            known = self._known[key] = self.decide(Query(opcode, types))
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

    def _key(self, instr: Instr) -> object:
        opcode = instr.opcode
        positions = self._typed_operands.get(opcode)
        if positions is None:
            positions = self._typed_operands[opcode] = typed_operands(opcode)
        if opcode is G_SEXT_INREG:
            return (opcode, instr.type(0), instr.imm(2))
        if opcode.traits & CALLS_INTRINSIC:
            return (opcode, instr.operation, *[result.type for result in instr.results])
        if len(positions) == 1 and not instr.memory:
            return (opcode, instr.type(positions[0]))
        key: list[object] = [opcode]
        for position in positions:
            key.append(instr.type(position))
        if instr.memory:
            key.append(instr.memory[0].type)
            key.append(instr.memory[0].alignment)
        return tuple(key)
