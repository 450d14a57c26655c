"""Splits a target's checks into jobs, runs them in parallel, and sums up."""

from __future__ import annotations

import multiprocessing
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import attrs

from ..check.trial import Sampling
from ..check.verdicts import DIFFERS, EQUAL, VACUOUS
from ..describe.target import Target
from .banks import check_banks
from .combines import check_combine, combines_of
from .findings import Finding
from .legality import LegalityChecker
from .meanings import count_bases, missing_meanings, needed_operations, own_intrinsics
from .patterns import Entry, Outcome, PatternChecker

SAMPLES = 32
_JOBS_A_CHUNK = 8

Job = Callable[[], Outcome]
_inherited: list[Job] = []
"""Tables hold lambdas, which cannot be sent to another process. A forked one finds its jobs here."""


@attrs.frozen
class Report:
    """`unobserved` names the patterns that ran without a defined result to compare."""

    target: str
    findings: list[Finding]
    patterns: int
    patterns_run: int
    unobserved: list[str]
    intrinsics: int
    intrinsics_without_pattern: list[str]
    meanings: dict[str, int]
    combines: int

    def summary(self) -> str:
        covered, total = self.intrinsics - len(self.intrinsics_without_pattern), sum(self.meanings.values())
        shares = ", ".join(f"{count / max(1, total):.0%} {basis}" for basis, count in self.meanings.items())
        return "\n".join(
            [
                f"{self.target}: {len(self.findings)} errors",
                f"  patterns run: {self.patterns_run:,} of {self.patterns:,}; {len(self.unobserved)} observe nothing",
                f"  combines checked on their examples: {self.combines:,}",
                f"  intrinsics with a pattern: {covered:,} of {self.intrinsics:,}",
                f"  meanings: {total:,}; {shares}",
            ]
        )


class Linter:
    """`only` keeps the checks of the patterns and opcodes whose name or `file:line` it matches."""

    def __init__(self, target: Target, sampling: Sampling, only: re.Pattern[str] | None = None) -> None:
        self._target = target
        self._only = only or re.compile("")
        self._patterns = PatternChecker(target, sampling)
        self._chosen = [entry for entry in self._patterns.entries if self._is_chosen(entry)]
        legality = LegalityChecker(target, sampling)
        opcodes = [opcode for opcode in legality.opcodes if self._only.search(opcode.name)]
        selectable = [opcode for opcode in opcodes if opcode.name not in self._patterns.broken_roots]
        self._combines = [
            rule for rule in combines_of(target) if self._only.search(rule.name) or self._only.search(rule.source)
        ]
        self.jobs: list[Job] = [
            *(partial(lambda rule: Outcome(check_combine(rule, target, sampling)), rule) for rule in self._combines),
            lambda: Outcome(list(legality.hidden_rules(opcodes))),
            *(partial(lambda opcode: Outcome(legality.check_legal(opcode)), opcode) for opcode in selectable),
            *(partial(self._patterns.check, entry) for entry in self._chosen),
        ]

    def _is_chosen(self, entry: Entry) -> bool:
        return any(self._only.search(text) for text in (entry.pattern.name, entry.pattern.source))

    def run(self, processes: int = 1, advance: Callable[[], None] = lambda: None) -> Report:
        target, entries = self._target, self._patterns.entries
        needs = needed_operations(target, entries)
        quick = [*self._patterns.broken, *check_banks(target), *missing_meanings(target, needs)]
        findings = [each for each in quick if self._only.search(each.message) or self._only.search(each.source)]
        outcomes = []
        for outcome in _outcomes(self.jobs, processes):
            outcomes.append(outcome)
            findings += outcome.findings
            advance()
        ran = dict(zip(self._chosen, outcomes[len(outcomes) - len(self._chosen) :], strict=True))
        verdicts = Counter(outcome.verdict for outcome in ran.values())
        matched = {operation for entry in entries for operation in entry.operations}
        intrinsics = own_intrinsics(target)
        return Report(
            target.name,
            findings,
            patterns=len(entries) + len(self._patterns.broken),
            patterns_run=verdicts[EQUAL] + verdicts[VACUOUS] + verdicts[DIFFERS],
            unobserved=[repr(entry.pattern) for entry, outcome in ran.items() if outcome.verdict == VACUOUS],
            intrinsics=len(intrinsics),
            intrinsics_without_pattern=[each.name for each in intrinsics if each not in matched],
            meanings=count_bases(target, needs),
            combines=len(self._combines),
        )


def _outcomes(jobs: Sequence[Job], processes: int) -> Iterator[Outcome]:
    if processes == 1 or "fork" not in multiprocessing.get_all_start_methods():
        yield from (job() for job in jobs)
        return
    _inherited[:] = jobs
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"))
    try:
        yield from pool.map(_run_inherited, range(len(jobs)), chunksize=_JOBS_A_CHUNK)
    finally:
        pool.shutdown(cancel_futures=True)
        _inherited.clear()


def _run_inherited(index: int) -> Outcome:
    return _inherited[index]()
