"""Finds bank rules that earlier ones hide, or that name what does not exist."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from ..banks.rules import EVERY, BankRules, Mapping
from ..banks.values import Values
from ..describe.target import Target
from ..mir.opcode import Opcode
from ..mir.registers import Reg
from ..mir.types import NO_TYPE
from .findings import BROKEN, HIDDEN, Finding
from .probes import all_types, empty_function


def check_banks(target: Target) -> Iterator[Finding]:
    rules = target.table("banks", BankRules)
    yield from _hidden_homes(rules, target)
    misnamed = list(_misnamed(rules, target))
    yield from misnamed or _hidden_mappings(rules, target)


def _operation(target: Target, name: str) -> Opcode | None:
    return target.opcodes.find(name) or target.intrinsics.find(name)


def _hidden_homes(rules: BankRules, target: Target) -> Iterator[Finding]:
    types = all_types(target)
    for position, home in enumerate(rules.homes):
        own = [type for type in types if home.kind.includes(type)]
        takers = [next((each for each in rules.homes[:position] if each.kind.includes(type)), None) for type in own]
        if takers and all(takers):
            names = " and ".join(map(repr, dict.fromkeys(takers)))
            yield Finding(HIDDEN, home.source, f"{home.name} is hidden by {names}")


def _misnamed(rules: BankRules, target: Target) -> Iterator[Finding]:
    for name, mappings in (*rules.mappings.items(), *rules.alternatives.items()):
        operation = _operation(target, name)
        for mapping in mappings:
            if operation is None:
                yield Finding(BROKEN, mapping.source, f"{mapping.name}: {target.name} does not declare {name}")
                continue
            declared = {EVERY, *(slot.name for slot in operation.results + operation.inputs)}
            for operand in (*mapping.banks, *(condition.operand for condition in mapping.conditions)):
                if operand not in declared:
                    yield Finding(BROKEN, mapping.source, f"{mapping.name}: {name} has no operand named {operand}")


def _hidden_mappings(rules: BankRules, target: Target) -> Iterator[Finding]:
    """A mapping is hidden if it is for each of its operations."""
    hiders: dict[Mapping, list[list[Mapping]]] = {}
    for name, mappings in rules.mappings.items():
        operation = _operation(target, name)
        assert operation is not None
        for position, mapping in enumerate(mappings):
            hiders.setdefault(mapping, []).append(_hiders(mapping, mappings[:position], operation, target))
    for mapping, found in hiders.items():
        if all(found):
            names = " and ".join(map(repr, found[0]))
            yield Finding(HIDDEN, mapping.source, f"{mapping.name} is hidden by {names}")


def _hiders(mapping: Mapping, earlier: list[Mapping], operation: Opcode, target: Target) -> list[Mapping]:
    """Those that take all its types, and ask nothing else of an instruction that it does not ask too."""
    asked = {condition.text for condition in mapping.conditions}
    rivals = [each for each in earlier if all(test.on_types or test.text in asked for test in each.conditions)]
    if not rivals:
        return []
    slots = {slot.name: slot for slot in reversed(operation.results + operation.inputs)}
    keys = {name: slot.type_index if slot.type_index >= 0 else name for name, slot in slots.items()}
    tested = [test.operand for each in (mapping, *rivals) for test in each.conditions if test.on_types]
    options = {keys[name]: all_types(target) if slots[name].type is NO_TYPE else [slots[name].type] for name in tested}
    values = Values(empty_function("scratch"), target.registers)

    def applies(rule: Mapping, regs: dict[int | str, Reg]) -> bool:
        return all(each.test(regs[keys[each.operand]], values) for each in rule.conditions if each.on_types)

    found: dict[Mapping, None] = {}
    for chosen in product(*([Reg(0, type) for type in types] for types in options.values())):
        regs = dict(zip(options, chosen, strict=True))
        if applies(mapping, regs):
            taker = next((rival for rival in rivals if applies(rival, regs)), None)
            if taker is None:
                return []
            found[taker] = None
    return list(found)
