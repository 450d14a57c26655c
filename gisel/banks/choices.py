"""The mappings that an instruction can take. They are worked out once for each operation and types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..mir.instruction import Instr
from ..mir.memo import Memo
from ..mir.registers import Bank, register_in
from .values import Values

if TYPE_CHECKING:
    from .conditions import Condition
    from .rules import BankRules, Mapping


class Choice:
    """A mapping as it applies to one form. `remaining` holds the conditions that types alone do not settle."""

    __slots__ = ("banks", "is_usual", "remaining", "rule")

    def __init__(self, rule: Mapping, rules: BankRules, instr: Instr) -> None:
        self.rule = rule
        self.is_usual = rule is rules.usual
        self.banks: list[Bank | None] = rules.banks_for(rule, instr)
        self.remaining: list[Condition] = [each for each in rule.conditions if not each.on_types]

    def applies(self, instr: Instr, values: Values) -> bool:
        for condition in self.remaining:  # noqa: SIM110 - a loop compiles to faster code than any()
            if not condition.holds(instr, values):
                return False
        return True


class Form:
    """The choices for the instructions of one operation and types. The usual one is the last of the `defaults`."""

    __slots__ = ("alternatives", "defaults")

    def __init__(self, instr: Instr, rules: BankRules, values: Values, disabled: frozenset[object]) -> None:
        name = instr.operation.name
        alternatives = [each for each in rules.alternatives.get(name, []) if each.name not in disabled]
        mappings = [each for each in rules.mappings.get(name, []) if each.name not in disabled]
        self.alternatives = _choices(alternatives, instr, rules, values)
        self.defaults = _choices([*mappings, rules.usual], instr, rules, values)

    def default_for(self, instr: Instr, values: Values) -> Choice:
        for choice in self.defaults:
            if choice.applies(instr, values):
                return choice
        raise AssertionError("the usual mapping has no conditions")


def place_of(instr: Instr, forms: Memo[Form]) -> Memo[Form]:
    place = forms.child(instr.operation)
    for operand in instr.operands:
        reg = register_in(operand)
        place = place.child(None if reg is None else reg.type)
    return place


def _choices(mappings: list[Mapping], instr: Instr, rules: BankRules, values: Values) -> list[Choice]:
    return [
        Choice(mapping, rules, instr)
        for mapping in mappings
        if all(condition.holds(instr, values) for condition in mapping.conditions if condition.on_types)
    ]
