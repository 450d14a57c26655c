"""Runs many random functions, steers them toward the rules that have not fired, and groups what they find."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from random import Random
from time import monotonic

import attrs

from ..check.trial import Sampling
from ..faults import internal_error
from ..isolation.forks import Died
from ..isolation.workers import Workers
from ..mir.function import Function
from ..reduce.findings import Finding, of_death
from ..reduce.reducer import Reduced, Reducer
from ..reduce.subjects import Outcome, OwnPasses, Subject
from ..verify import verify
from .coverage import Coverage, Key
from .generator import Generator
from .report import Group, Report

SAMPLES = 32
MAX_STEPS = 40
"""Random loops run at most three times. A low limit keeps it cheap to blame and reduce one that no longer ends."""
_BATCH = 8
_LEAST_LAG = 8
"""In batches. A batch is steered only by those that began well before it, so that it seldom waits for them."""
_MOST_TRIES = 3
_MOST_UNNAMED = 12
"""How many findings that name no rule are reduced, in the hope of telling their causes apart."""
_REDUCING_SECONDS = 30
_COLLECT_AFTER = 100_000


@attrs.frozen
class Case:
    """All that decides a function besides the seed. `wanted` has positions among the generator's aimable rules."""

    number: int
    wanted: tuple[int, ...] = ()


@attrs.frozen
class _Batch:
    position: int
    cases: tuple[Case, ...]


_Results = tuple[list[Outcome], set[Key]]


class Campaign:
    """Findings of the `ignored` kinds are only counted."""

    def __init__(self, subject: Subject, sampling: Sampling, processes: int = 1, ignored: Collection[str] = ()) -> None:
        self._subject = subject
        self._sampling = sampling
        self._processes = processes
        self._ignored = ignored
        self._generator = Generator(subject.target)
        self._coverage = Coverage(subject.pipeline) if isinstance(subject, OwnPasses) else None
        if isinstance(subject, OwnPasses) and self._coverage:
            subject.watcher = self._coverage.watch
        self._keys = self._coverage.keys if self._coverage else {}
        self._aims = self._first_aims()
        self._tries: Counter[int] = Counter()
        self._steering: set[Key] = set()
        self._steered_by = 0
        self._fired: dict[int, set[Key]] = {}
        self._cases: dict[Finding, list[Case]] = {}
        self._report = Report(subject.target.name, sampling.seed, listed=list(self._keys.values()))

    def _first_aims(self) -> list[int]:
        """Another compiler's rules are not known, so it gets one function for each of gisel's."""
        aims = [n for n, rule in enumerate(self._generator.aimable) if rule in self._keys or not self._coverage]
        Random(self._sampling.seed).shuffle(aims)
        return aims

    def function(self, case: Case) -> Function:
        wanted = [self._generator.aimable[position] for position in case.wanted]
        return self._generator.function(self._sampling.seed, case.number, wanted)

    def _sampling_of(self, case: Case) -> Sampling:
        return attrs.evolve(self._sampling, seed=self._sampling.seed + case.number)

    def run(
        self,
        count: int | None,
        seconds: float | None = None,
        advance: Callable[[int], None] = lambda count: None,
        announce: Callable[[Finding, int], None] = lambda finding, number: None,
    ) -> Report:
        """Until either bound is reached, or the user interrupts. `announce` hears of each finding's first function."""
        started = monotonic()
        deadline = float("inf") if seconds is None else started + seconds
        with suppress(KeyboardInterrupt), Workers(self._examine, self._processes) as workers:
            position, parts = 0, Counter[int]()
            again: list[_Batch] = []
            while True:
                while again and workers.has_room:
                    workers.start(again.pop())
                while workers.has_room and monotonic() < deadline and (batch := self._batch(position, count, parts)):
                    workers.start(batch)
                    parts[position], position = len(batch.cases), position + 1
                if not workers.is_busy:
                    break
                for batch, results in workers.finished():
                    if isinstance(results, Died) and len(batch.cases) > 1:
                        again += [_Batch(batch.position, (case,)) for case in batch.cases]
                        continue
                    outcomes, fired = ([Outcome(of_death(results))], set()) if isinstance(results, Died) else results
                    self._record(batch, outcomes, fired, announce)
                    parts[batch.position] -= len(batch.cases)
                    advance(len(batch.cases))
        self._report.seconds = monotonic() - started
        return self._report

    def _batch(self, position: int, count: int | None, unfinished: Counter[int]) -> _Batch | None:
        """None if there is no more to do, or if one that steers it has yet to finish."""
        first = position * _BATCH
        numbers = range(first, first + _BATCH if count is None else min(count, first + _BATCH))
        while self._steered_by < position - max(_LEAST_LAG, position // 8):
            if unfinished[self._steered_by]:
                return None
            self._steering |= self._fired.pop(self._steered_by)
            self._steered_by += 1
        return _Batch(position, tuple(Case(number, self._wanted(number)) for number in numbers)) if numbers else None

    def _wanted(self, number: int) -> tuple[int, ...]:
        """Two of three functions aim at the rule that has waited the longest."""
        while self._aims and number % 3:
            aim = self._aims.pop(0)
            if self._keys.get(self._generator.aimable[aim]) not in self._steering:
                self._tries[aim] += 1
                self._aims += [aim] if self._coverage and self._tries[aim] < _MOST_TRIES else []
                return (aim,)
        return ()

    def _examine(self, batch: _Batch) -> _Results:
        outcomes = []
        for case in batch.cases:
            try:
                verify(function := self.function(case), self._subject.target)
            except Exception as failure:
                raise internal_error(failure, f"in making function {case.number}") from None
            outcomes.append(self._subject.examine(function, self._sampling_of(case)))
        if gc.get_count()[0] > _COLLECT_AFTER:
            # The caches grow through a long run, and a full collection would walk them all each time.
            gc.collect(1)
        if self._coverage is None:
            return outcomes, set()
        fired, self._coverage.fired = self._coverage.fired, set()
        return outcomes, fired

    def _record(
        self, batch: _Batch, outcomes: list[Outcome], fired: set[Key], announce: Callable[[Finding, int], None]
    ) -> None:
        report = self._report
        self._fired.setdefault(batch.position, set()).update(fired)
        report.fired |= fired
        for case, outcome in zip(batch.cases, outcomes, strict=True):
            report.functions += 1
            report.vacuous += outcome.is_vacuous
            if (finding := outcome.finding) is None:
                continue
            if finding.kind in self._ignored:
                report.ignored[finding.kind] += 1
                continue
            if finding not in self._cases:
                announce(finding, case.number)
            self._cases.setdefault(finding, []).append(case)

    def reduce(self, advance: Callable[[], None] = lambda: None) -> list[Group]:
        """The first function of each finding. Those of a finding that names no rule are grouped by what is left."""
        ordered = {finding: sorted(cases, key=lambda case: case.number) for finding, cases in self._cases.items()}
        jobs = [(each, case) for each, cases in ordered.items() for case in cases[: _to_reduce(each)]]
        reduced: dict[tuple[Finding, Case], Reduced] = {}
        with suppress(KeyboardInterrupt), Workers(self._reduce, self._processes) as workers:
            waiting = jobs[::-1]
            while waiting or workers.is_busy:
                while waiting and workers.has_room:
                    workers.start(waiting.pop())
                for job, result in workers.finished():
                    reduced.update({} if isinstance(result, Died) else {job: result})
                    advance()
        groups: dict[tuple[Finding, object], Group] = {}
        for finding, case in sorted(jobs, key=lambda job: job[1].number):
            result = reduced.get((finding, case)) or self._reducer(case).as_it_is(self.function(case), finding)
            group = groups.setdefault((finding, () if finding.rule else result.operations), Group(result, case.number))
            # Those that were not reduced are counted with the first.
            group.count += 1 + (len(ordered[finding][_to_reduce(finding) :]) if case is ordered[finding][0] else 0)
        return list(groups.values())

    def _reducer(self, case: Case) -> Reducer:
        return Reducer(self._subject, self._sampling_of(case), seconds=_REDUCING_SECONDS)

    def _reduce(self, job: tuple[Finding, Case]) -> Reduced:
        finding, case = job
        return self._reducer(case).reduce(self.function(case), finding)


def _to_reduce(finding: Finding) -> int:
    return 1 if finding.rule else _MOST_UNNAMED
