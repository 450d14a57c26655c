"""Checks the names of rules that a user gives."""

from __future__ import annotations

from collections.abc import Iterable

from ..banks.rules import BankRules
from ..combine.rules import CombinerPass
from ..describe.rule import RULE_NAMES
from ..describe.target import Target
from ..errors import Error, did_you_mean
from ..legalize.fallback.table import fallback_of
from ..legalize.rules import Legality
from ..registry import find_pass
from ..select.table import PatternTable


def require_known(names: Iterable[str], target: Target) -> None:
    """Tables load lazily, so this reads them all."""
    for name in target.pipelines[1]:
        step = find_pass(name, target).load()
        if isinstance(step, CombinerPass):
            step.rules(target.name)
    list(target.table("legality", Legality))
    fallback_of(target.table("legality", Legality))
    target.table("banks", BankRules)
    target.table("patterns", PatternTable).all_patterns()
    for name in names:
        if name not in RULE_NAMES:
            hint = did_you_mean(name, RULE_NAMES)
            raise Error(f"unknown rule '{name}'{hint}", notes=["-debug prints the name of each rule that applies"])
