"""Runs each combine alone on its example."""

from __future__ import annotations

from ..check.trial import Sampling
from ..check.verdicts import DIFFERS
from ..combine.engine import combine
from ..combine.rules import Combine, CombinerPass, by_root
from ..describe.context import Context, Tracer
from ..describe.rule import Rule
from ..describe.target import Target
from ..mir.function import Function
from ..registry import find_pass
from .examples import example_function
from .findings import BROKEN, UNMATCHED, WRONG, Finding
from .running import difference, evidence, judge, listing, objection


class _Witness(Tracer):
    has_fired = False

    def applied(self, rule: Rule, function: Function) -> None:
        self.has_fired = True


def combines_of(target: Target) -> list[Combine]:
    steps = [find_pass(name, target).load() for name in target.pipelines[1]]
    return list({rule: None for step in steps if isinstance(step, CombinerPass) for rule in step.rules(target.name)})


def check_combine(rule: Combine, target: Target, sampling: Sampling) -> list[Finding]:
    def found(kind: str, complaint: str, *notes: str) -> list[Finding]:
        return [Finding(kind, rule.source, f"the combine {rule.name} {complaint}", notes)]

    if not rule.example:
        return found(UNMATCHED, "has no example")
    witness = _Witness()
    try:
        source, rewritten = example_function(rule.example, target), example_function(rule.example, target)
        if fault := objection(source, target):
            return found(BROKEN, f"has an invalid example: {fault}", listing("example", source))
        combine(rewritten, Context(target, tracer=witness), by_root([rule]))
    except Exception as failure:
        return found(BROKEN, f"fails on its example: {type(failure).__name__}: {failure}")
    if not witness.has_fired:
        return found(UNMATCHED, "never fires on its example", listing("example", source))
    if fault := objection(rewritten, target):
        return found(BROKEN, f"builds invalid code: {fault}", listing("after", rewritten))
    verdict = judge(source, rewritten, target, sampling)
    if verdict.verdict == DIFFERS:
        return found(WRONG, f"changes a value: {difference(verdict)}", *evidence(verdict, source, rewritten))
    return []
