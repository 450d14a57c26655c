"""Finds the rule that broke a value, by stopping a pass after more or fewer of its rewrites."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from copy import copy

from ..describe.context import Context, Tracer
from ..describe.rule import Rule
from ..emulate.meanings import Unsupported
from ..mir.function import Function
from ..mir.instruction import Instr
from ..registry import Pass
from .trial import Trial
from .verdicts import DIFFERS, Verdict


class _Enough(Exception):
    pass


class _Counter(Tracer):
    """Lists each rule that is applied, with its instruction's input line, and stops the pass at the `limit`."""

    def __init__(self, limit: int = -1) -> None:
        self.steps: list[tuple[Rule, int]] = []
        self._limit = limit
        self._line = 0

    def applying(self, rule: Rule, instr: Instr) -> None:
        self._line = instr.line

    def applied(self, rule: Rule, function: Function) -> None:
        self.steps.append((rule, self._line))
        if len(self.steps) == self._limit:
            raise _Enough


def blame(verdict: Verdict, trial: Trial, fresh: Callable[[], Function], step: Pass, context: Context) -> None:
    """`fresh` gives the function as it is before the pass. No rule is named if the pass's own code is at fault."""

    def run(counter: _Counter) -> Function:
        function, traced = fresh(), copy(context)
        traced.tracer = counter
        with suppress(_Enough):
            step.run(function, traced)
        return function

    def differs_after(index: int) -> bool:
        with suppress(Unsupported):
            return trial.judge(run(_Counter(index + 1))).verdict == DIFFERS
        return False

    run(everything := _Counter())
    first = bisect_left(range(len(everything.steps)), True, key=differs_after)
    if first < len(everything.steps):
        rule, verdict.line = everything.steps[first]
        verdict.rule, verdict.rule_source = rule.name, rule.source
