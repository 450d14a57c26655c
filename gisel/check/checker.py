"""Checks a function around each pass, or against another compiler's output."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from ..assembly.linking import RoundTrip
from ..describe.target import Target
from ..emulate.meanings import Unsupported
from ..errors import Error
from ..mir.data import Global
from ..mir.function import Function
from ..mir.write import print_function
from ..pipeline import Pipeline
from ..verify import verify
from .blame import blame
from .trial import Sampling, Trial
from .verdicts import DIFFERS, EQUAL, FAILS, UNSUPPORTED, Verdict

PRINTER = "asm-printer"
"""The last step of a pipeline that ends in assembly, whose text is read back and run."""

Finder = Callable[[str], Function | None]
"""Gives a fresh copy of the module's function of that name."""


def check_passes(name: str, find: Finder, pipeline: Pipeline, sampling: Sampling) -> Verdict:
    """Each pass's output is compared with the function as it was read, so the first that differs is the culprit."""
    target, running, judged = pipeline.context.target, "", ""

    def before(position: int) -> Function:
        function = _found(find, name)
        for earlier in pipeline.passes[:position]:
            earlier.run(function, pipeline.context)
        return function

    try:
        source, function = _found(find, name), _found(find, name)
        pipeline.verify(source)
        trial = Trial(source, target, find, sampling)
        verdict = None if pipeline.passes else trial.judge(function)
        for position, step in enumerate(pipeline.passes):
            running = step.name
            pipeline.run_pass(step, function)
            if "failedISel" in function.properties:
                return Verdict(name, FAILS, after_pass=running, reason="the function is marked failedISel")
            # Most passes of a whole pipeline leave a given function alone, and a run costs far more than its text.
            if len(pipeline.passes) > 1:
                if (text := print_function(function, True)) == judged:
                    continue
                judged = text
            verdict = trial.judge(function)
            if verdict.verdict == DIFFERS:
                verdict.after_pass = running
                blame(verdict, trial, partial(before, position), step, pipeline.context)
                return verdict
        if pipeline.emits_assembly:
            running = PRINTER
            verdict = trial.judge(RoundTrip(function.module, target).code(function), printed_from=function)
            verdict.after_pass = running if verdict.verdict == DIFFERS else ""
    except Error as error:
        return Verdict(name, FAILS, after_pass=running, reason=str(error))
    except Unsupported as unsupported:
        return Verdict(name, UNSUPPORTED, after_pass=running, reason=str(unsupported))
    assert verdict is not None
    return verdict


def check_pair(
    name: str,
    find: Finder,
    target: Target,
    readings: Callable[[], Sequence[Function]],
    sampling: Sampling,
    is_assembly: bool = False,
) -> Verdict:
    """`readings` gives what the other compiler made. Where that is ambiguous, it differs only if every reading does.

    Assembly is not verified: its reader has checked all that the text says.
    """
    try:
        source = _found(find, name)
        verify(source, target, "")
        trial = Trial(source, target, find, sampling)
        verdicts = []
        for rewritten in readings():
            if not is_assembly:
                verify(rewritten, target, "")
            verdicts.append(trial.judge(rewritten))
            if verdicts[-1].verdict == EQUAL:
                break
    except Error as error:
        return Verdict(name, FAILS, reason=str(error))
    except Unsupported as unsupported:
        return Verdict(name, UNSUPPORTED, reason=str(unsupported))
    return next((each for each in reversed(verdicts) if each.is_good), verdicts[0])


def check_variables(stated: Mapping[str, Global], defined: Mapping[str, Global]) -> Iterator[Verdict]:
    """A verdict for each variable to which assembly gives other contents. Code is run with those that are stated."""
    for name, variable in stated.items():
        if name in defined and variable.initial is not None and not name.startswith("llvm."):
            other = defined[name]
            if (variable.initial, variable.addresses) != ((other.initial or b"")[: variable.size], other.addresses):
                yield Verdict(f"@{name}", DIFFERS, reason="the assembly gives this variable other contents")


def _found(find: Finder, name: str) -> Function:
    function = find(name)
    assert function is not None, f"there is no function {name}"
    return function
