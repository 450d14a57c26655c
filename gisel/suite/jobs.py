"""Turns test files into jobs: RUN lines to be run, or CHECK lines to be audited."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import attrs

from ..check.verdicts import Verdict
from ..errors import Error, Source
from ..inputs import read_source
from ..lit import RunLine, run_lines
from ..lit.commands import Command
from .conditions import Conditions, features
from .executing import Executor
from .planning import Compiler, Plan, Planner
from .results import AUDITED, CRASHED, FAILED, SKIPPED, Result, Skip, is_crash
from .triples import STAGE_FLAGS, Targets, stage_name

SUFFIXES = (".mir", ".ll")


@attrs.frozen
class Job:
    """Without `work`, `results` are final. With it, they stand for the lines that it will run."""

    results: Sequence[Result]
    work: Callable[[], list[Result]] | None = None


@attrs.frozen
class Test:
    jobs: Sequence[Job]
    expects_failure: bool = False


def find_tests(paths: Iterable[str]) -> list[str]:
    """As with lit, folders called Inputs hold no tests."""
    found = []
    for path in paths:
        if not os.path.exists(path):
            raise Error("there is no such file or folder", Source(path, ""))
        found += [path] * (not os.path.isdir(path))
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if name != "Inputs" and not name.startswith("."))
            inside = (os.path.join(folder, name) for name in sorted(names) if name.endswith(SUFFIXES))
            found += filter(os.path.isfile, inside)
    return list({os.path.abspath(path): path for path in found}.values())


def read_test(path: str, test_of: Callable[[Source, list[RunLine]], Test]) -> Test:
    """A test that cannot be read fails alone. An error in any other file, such as the user's rules, ends the run."""
    try:
        source = read_source(path)
        runs = run_lines(source)
        return test_of(source, runs) if runs else Test([Job([Result(path, 1, reason="it has no RUN line")])])
    except Error as error:
        if error.source is None or error.source.name != path:
            raise
        return Test([Job([Result(path, error.line or 1).ended(FAILED, error.message, str(error))])])


class Running:
    """`programs` has the words that a user would type for `llc` and for `FileCheck`."""

    def __init__(
        self, compiler: Compiler, executor: Executor, programs: dict[str, list[str]], targets: Targets
    ) -> None:
        self._compiler = compiler
        self._executor = executor
        self._programs = programs
        self._targets = targets
        self._features = features(targets.names)

    def __call__(self, source: Source, runs: list[RunLine]) -> Test:
        conditions = Conditions(source, self._features)
        if conditions.obstacle:
            return Test([Job([Result(source.name, run.line, reason=conditions.obstacle) for run in runs])])
        planner = Planner(source, self._compiler, self._targets)
        plans = [planner.plan(run) for run in runs]
        # Only lines with scratch files depend on each other.
        chain = [plan for plan in plans if plan.reads or plan.writes]
        groups = [[plan] for plan in plans if not (plan.reads or plan.writes)] + [chain] * bool(chain)
        return Test([self._job(group) for group in groups], conditions.expects_failure)

    def _job(self, plans: list[Plan]) -> Job:
        if not plans[0].commands:
            return Job([plans[0].result])
        plans = [
            attrs.evolve(plan, result=attrs.evolve(plan.result, command=command))
            for plan, command in zip(plans, self._repeating(plans), strict=True)
        ]
        return Job([plan.result for plan in plans], partial(self._executor.run, plans))

    def _repeating(self, plans: list[Plan]) -> Iterator[str]:
        """For each, a shell's command that repeats it, after the lines that write its files."""
        writers: list[str] = []
        for plan in plans:
            line = " | ".join(map(self._typed, plan.commands))
            yield "; ".join([*writers, line]) if plan.reads else line
            writers += [line] * bool(plan.writes)

    def _typed(self, command: Command) -> str:
        program, *flags = self._programs[command.program]
        return str(attrs.evolve(command, program=program, words=(*flags, *command.words)))


class Auditing:
    """`audit` gives a verdict on each function's CHECK lines. `program` has the words that do so for a whole file."""

    def __init__(
        self, audit: Callable[[Source, RunLine], Iterable[Verdict]], program: list[str], targets: Targets
    ) -> None:
        self._audit = audit
        self._program = program
        self._targets = targets

    def __call__(self, source: Source, runs: list[RunLine]) -> Test:
        return Test([self._job(source, run) for run in runs])

    def _job(self, source: Source, run: RunLine) -> Job:
        """gisel need not have the passes, as it only runs the input and the code that the CHECK lines spell."""
        try:
            if run.problem:
                raise Skip(run.problem)
            target = self._targets.chosen(run.triple, source)
            if run.values_of("load"):
                raise Skip("a test may not use -load")
            if run.must_fail or run.filecheck is None:
                raise Skip("it expects no code")
        except Skip as skip:
            return Job([Result(source.name, run.line, reason=str(skip))])
        stage = stage_name(target, *(",".join(run.values_of(flag)) for flag in STAGE_FLAGS))
        command = shlex.join([*self._program, f"-mtriple={target.name}", source.name])
        result = Result(source.name, run.line, AUDITED, target.name, stage, command=command)
        return Job([result], partial(self._work, result, run))

    def _work(self, result: Result, run: RunLine) -> list[Result]:
        try:
            return [attrs.evolve(result, verdicts=tuple(self._audit(read_source(result.file), run)))]
        except Error as error:
            if is_crash(error):
                return [result.ended(CRASHED, error.message, str(error))]
            return [result.ended(SKIPPED, f"gisel cannot read it: {error.message}", str(error))]
