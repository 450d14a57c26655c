"""A compiler under test, and gisel's own passes as one."""

from __future__ import annotations

import os
import traceback
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress

import attrs

from ..assembly.linking import RoundTrip
from ..check import verdicts
from ..check.checker import PRINTER, Finder, check_passes
from ..check.trial import Sampling, Trial
from ..describe.context import Tracer
from ..describe.rule import Rule
from ..describe.target import Target
from ..emulate.meanings import Unsupported
from ..errors import Error
from ..isolation.time_limits import TimeUp, time_limit
from ..mir.copying import copy_function
from ..mir.function import Function
from ..mir.instruction import Instr
from ..pipeline import Pipeline
from ..registry import Pass
from ..verify import verify
from .findings import CRASH, HANG, INVALID, UNSUPPORTED, Finding, of_complaint, of_difference, without_particulars

_CHECKER = "the checker"
_CHECK_TIME_FACTOR = 6


@attrs.frozen
class Outcome:
    """`is_vacuous` says that the function gave nothing defined to compare."""

    finding: Finding | None = None
    is_vacuous: bool = False


def no_other(name: str) -> None:
    return None


class Subject(ABC):
    """`flags` are the `llc` flags that it runs with. A function may take `seconds` to compile."""

    def __init__(self, target: Target, flags: Sequence[str], seconds: float) -> None:
        self.target = target
        self.flags = flags
        self.seconds = seconds

    @abstractmethod
    def examine(self, function: Function, sampling: Sampling, find: Finder = no_other) -> Outcome:
        """The function stays as it is. `find` gives the others of its module."""

    @abstractmethod
    def commands(self, sampling: Sampling) -> list[list[str]]:
        """Those that fail on a file with a finding, and pass once it is fixed. `%s` is the file, `%t` a scratch one."""

    def load_flags(self) -> list[str]:
        """For gisel's commands only: an llc would take them for its plugins."""
        return [f"-load={path.replace('%', '%%')}" for path in self.target.loaded]

    def sampling_flags(self, sampling: Sampling) -> list[str]:
        return [f"--samples={sampling.samples}", f"--seed={sampling.seed}", f"--max-steps={sampling.max_steps}"]


class Recorder(Tracer):
    """Counts the rules that the running pass applies. `pending` is the one at work."""

    def __init__(self) -> None:
        self.applications: Counter[Rule] = Counter()
        self.pending: Rule | None = None

    def applying(self, rule: Rule, instr: Instr) -> None:
        self.pending = rule

    def applied(self, rule: Rule, function: Function) -> None:
        self.applications[rule] += 1
        self.pending = None


Watcher = Callable[[Pass, Function, Function, Recorder], None]
"""Hears of each pass that has run or failed, with the source, the function as it is now, and the rules applied."""


class OwnPasses(Subject):
    def __init__(self, pipeline: Pipeline, flags: Sequence[str], seconds: float) -> None:
        super().__init__(pipeline.context.target, flags, seconds)
        self.pipeline = pipeline
        self.watcher: Watcher | None = None
        self._running = ""
        self._recorder = Recorder()

    def commands(self, sampling: Sampling) -> list[list[str]]:
        flags = [*self.flags, *self.load_flags()]
        return [["gisel", "check", *flags, "-verify-machineinstrs", *self.sampling_flags(sampling), "%s"]]

    def examine(self, function: Function, sampling: Sampling, find: Finder = no_other) -> Outcome:
        """Only the last pass's output is verified and run. The others are looked at if something is wrong."""
        outcome = self._attempt(function, sampling, find, self.pipeline.verify_each)
        if outcome.finding is None or outcome.finding.kind == HANG or self.pipeline.verify_each:
            return self._blamed(outcome, function, sampling, find)
        return self._blamed(self._attempt(function, sampling, find, verify_each=True), function, sampling, find)

    def _attempt(self, source: Function, sampling: Sampling, find: Finder, verify_each: bool) -> Outcome:
        function = copy_function(source)
        try:
            with time_limit(self.seconds):
                finding = self._compile(source, function, verify_each)
            if finding is not None:
                return Outcome(finding)
            printed_from = None
            if self.pipeline.emits_assembly:
                self._running, self._recorder = PRINTER, Recorder()
                printed_from, function = function, RoundTrip(function.module, self.target).code(function)
            self._running, self._recorder = _CHECKER, Recorder()
            with time_limit(_CHECK_TIME_FACTOR * self.seconds):
                verdict = Trial(source, self.target, find, sampling).judge(function, printed_from)
        except TimeUp:
            return Outcome(Finding(HANG, self._running, self._busiest_rule(), f"it took over {self.seconds:g} s"))
        except Unsupported as unsupported:
            return Outcome(Finding(UNSUPPORTED, "", str(unsupported), str(unsupported)))
        except Error as error:
            return Outcome(of_complaint(error.message, self._running, str(error)))
        except Exception as failure:
            return Outcome(self._crash(failure))
        finally:
            self.pipeline.context.tracer = None
        if verdict.verdict == verdicts.DIFFERS:
            return Outcome(of_difference(verdict, ""))
        return Outcome(is_vacuous=verdict.verdict == verdicts.VACUOUS)

    def _compile(self, source: Function, function: Function, verify_each: bool) -> Finding | None:
        context, passes = self.pipeline.context, self.pipeline.passes
        for position, step in enumerate(passes, 1):
            context.tracer = self._recorder = Recorder()
            self._running = step.name
            self.pipeline.require_turn(step, function)
            try:
                step.run(function, context)
            finally:
                if self.watcher is not None:
                    self.watcher(step, source, function, self._recorder)
            try:
                if verify_each or position == len(passes):
                    verify(function, self.target)
            except Error as error:
                return Finding(INVALID, step.name, without_particulars(error.message), str(error))
        return None

    def _busiest_rule(self) -> str:
        rule = self._recorder.pending or next((rule for rule, _ in self._recorder.applications.most_common(1)), None)
        return repr(rule) if rule else ""

    def _crash(self, failure: Exception) -> Finding:
        """`pending` may be a rule that declined earlier, so the place of the fault tells two crashes apart."""
        place = traceback.extract_tb(failure.__traceback__)[-1]
        cause = f"{type(failure).__name__} at {os.path.basename(place.filename)}:{place.lineno}"
        last = f"\nthe last rule tried: {self._recorder.pending}" if self._recorder.pending else ""
        return Finding(CRASH, self._running, cause, f"{type(failure).__name__}: {failure}{last}")

    def _blamed(self, outcome: Outcome, source: Function, sampling: Sampling, find: Finder) -> Outcome:
        if outcome.finding is None or outcome.finding.kind != verdicts.DIFFERS:
            return outcome

        def fresh(name: str) -> Function | None:
            return copy_function(source) if name == source.name else find(name)

        # The difference stands even if half-rewritten code cannot be run.
        with suppress(Exception, TimeUp), time_limit(_CHECK_TIME_FACTOR * self.seconds):
            verdict = check_passes(source.name, fresh, self.pipeline, sampling)
            if verdict.verdict == verdicts.DIFFERS:
                return Outcome(of_difference(verdict, verdict.after_pass))
        return outcome
