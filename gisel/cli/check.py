"""`gisel check`: runs code before and after it is rewritten."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ..check import expected
from ..check.checker import check_pair, check_passes
from ..check.trial import Sampling
from ..check.verdicts import Verdict
from ..errors import Error, Source
from ..inputs import Input, read_source
from ..lit import Check, RunLine, run_lines
from ..mir.function import Function
from ..registry import target_names
from . import options
from .flags import NUMBER, SWITCH, Arguments, Flag, help_text
from .progress import Progress

SAMPLING_FLAGS = [
    Flag("samples", NUMBER, f"how many inputs to try (default: {Sampling().samples})"),
    Flag("seed", NUMBER, "chooses the inputs (default: 0)"),
    Flag(
        "max-steps", NUMBER, f"backward jumps and calls before a sample is left out (default: {Sampling().max_steps})"
    ),
]
FLAGS = [
    *SAMPLING_FLAGS,
    Flag("expected", SWITCH, "take the code that the file's CHECK lines spell as the 'after'"),
    Flag("json", SWITCH, "print one JSON object for each function"),
    Flag("simplify-mir", SWITCH, "has no effect; RUN lines have it"),
]
_USAGE = """gisel check [flags] FILE
       gisel check [flags] BEFORE.mir AFTER.mir
       gisel check [flags] --expected TEST"""

Job = Callable[[Sampling], Verdict]


def main(words: Sequence[str]) -> int:
    arguments = Arguments([*FLAGS, *options.LLC_FLAGS], words)
    if options.wants_help(arguments):
        print(help_text(_USAGE, {"flags": FLAGS, "llc's flags": [*options.PIPELINE_FLAGS, *options.PASS_FLAGS]}))
        return 0
    sampling, jobs = sampling_of(arguments), list(_jobs(arguments))
    counts: Counter[str] = Counter()
    all_good = True
    with Progress(len(jobs), "functions") as progress:
        for label, job in jobs:
            verdict = job(sampling)
            counts[verdict.verdict] += 1
            all_good &= verdict.is_good
            as_json = json.dumps(verdict.as_json() | ({"run": label} if label else {}))
            progress.print(as_json if arguments.switch("json") else f"{label}: {verdict}" if label else str(verdict))
            progress.advance()
    if len(jobs) != 1 and not arguments.switch("json"):
        print(", ".join(f"{count} {verdict}" for verdict, count in counts.items()) or "no functions", file=sys.stderr)
    return 0 if all_good else 1


def sampling_of(arguments: Arguments) -> Sampling:
    default = Sampling()
    samples, steps = arguments.positive("samples", default.samples), arguments.positive("max-steps", default.max_steps)
    return Sampling(samples, arguments.number("seed", default.seed), steps)


def _jobs(arguments: Arguments) -> Iterator[tuple[str, Job]]:
    """Each with a label, where a function is checked more than once."""
    if arguments.switch("expected"):
        yield from expected_jobs(read_source(options.only_file(arguments)), options.triple(arguments))
    elif len(arguments.files) == 2:
        before = options.open_input(arguments, arguments.files[0])
        after = Input(read_source(arguments.files[1]), before.target.name)
        for name in before.function_names:
            yield "", partial(check_pair, name, before.function, before.target, partial(_counterpart, after, name))
    else:
        opened = options.open_input(arguments, options.only_file(arguments))
        pipeline = options.build_pipeline(arguments, opened.target)
        for name in opened.function_names:
            yield "", partial(check_passes, name, opened.function, pipeline)


def _counterpart(after: Input, name: str) -> list[Function]:
    function = after.function(name)
    if function is None:
        raise after.unknown_function(name)
    return [function]


def expected_jobs(source: Source, only_triple: str = "") -> Iterator[tuple[str, Job]]:
    wanted = [only_triple.partition("-")[0]] if only_triple else ["", *target_names()]
    runs = [run for run in run_lines(source) if run.filecheck is not None and not run.must_fail]
    runs = [run for run in runs if run.triple.partition("-")[0] in wanted]
    if not runs:
        raise Error(f"no RUN line pipes llc into FileCheck for {' or '.join(filter(None, wanted))}", source)
    for run in runs:
        opened = Input(source, run.triple, opt_level=0 if "-O0" in run.flags else 2)
        checks = expected.checks_by_function(source, run)
        label = f"{opened.target.name} (line {run.line})" if len(runs) > 1 else ""
        for name in opened.function_names:
            readings = partial(_readings, opened, name, checks.get(name, []), run)
            yield label, partial(check_pair, name, opened.function, opened.target, readings)


def _readings(opened: Input, name: str, lines: list[Check], run: RunLine) -> list[Function]:
    return expected.readings(_counterpart(opened, name)[0], opened.target, lines, run)
