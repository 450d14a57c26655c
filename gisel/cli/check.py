"""`gisel check`: runs code before and after it is rewritten."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from ..assembly.linking import Foreign
from ..assembly.symbols import globals_in
from ..check import expected
from ..check.checker import check_pair, check_passes, check_variables
from ..check.expected_assembly import ExpectedAssembly
from ..check.trial import Sampling
from ..check.verdicts import Verdict
from ..errors import Error, Source
from ..inputs import Input, is_assembly, read_source
from ..lit import Check, RunLine, run_lines
from ..mir.function import Function
from ..registry import is_target, target_names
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
       gisel check [flags] BEFORE.ll AFTER.s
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
        source = read_source(options.only_file(arguments))
        yield from expected_jobs(source, options.triple(arguments), arguments.items("load"))
    elif len(arguments.files) == 2 and is_assembly(arguments.files[1]):
        yield from _assembly_jobs(options.open_input(arguments, arguments.files[0]), read_source(arguments.files[1]))
    elif len(arguments.files) == 2:
        before = options.open_input(arguments, arguments.files[0])
        after = Input(read_source(arguments.files[1]), before.target)
        for name in before.function_names:
            yield "", partial(check_pair, name, before.function, before.target, partial(_counterpart, after, name))
    else:
        opened = options.open_input(arguments, options.only_file(arguments))
        pipeline = options.build_pipeline(arguments, opened.target)
        for name in opened.function_names:
            yield "", partial(check_passes, name, opened.function, pipeline)


def _assembly_jobs(before: Input, source: Source) -> Iterator[tuple[str, Job]]:
    after = Foreign(source, before.module, before.target)
    stated = globals_in(before.module, before.target)
    own = {name: each for name, each in after.defined.items() if name not in stated}
    # Both sides run in one memory, which must also have what only the assembly defines, such as a pool of constants.
    before.module.globals = stated | own

    def find(name: str) -> Function | None:
        return before.function(name) or (after.functions.get(name) if name in own else None)

    def readings(name: str) -> list[Function]:
        return [after.function(name)]

    for name in before.function_names:
        yield "", partial(check_pair, name, find, before.target, partial(readings, name), is_assembly=True)
    yield from (("", partial(_settled, verdict)) for verdict in check_variables(stated, after.defined))


def _settled(verdict: Verdict, sampling: Sampling) -> Verdict:
    return verdict


def _counterpart(after: Input, name: str) -> list[Function]:
    function = after.function(name)
    if function is None:
        raise after.unknown_function(name)
    return [function]


def expected_jobs(source: Source, only_triple: str = "", load: Sequence[str] = ()) -> Iterator[tuple[str, Job]]:
    only = only_triple.partition("-")[0]

    def is_wanted(triple: str) -> bool:
        return triple.partition("-")[0] == only if only else not triple or is_target(triple)

    runs = [run for run in run_lines(source) if run.filecheck is not None and not run.must_fail]
    runs = [run for run in runs if is_wanted(run.triple)]
    if not runs:
        raise Error(f"no RUN line pipes llc into FileCheck for {only or ' or '.join(target_names())}", source)
    for run in runs:
        opened = Input(source, run.triple, opt_level=run.opt_level, load=load)
        label = f"{opened.target.name} (line {run.line})" if len(runs) > 1 else ""
        yield from ((label, job) for job in expected_jobs_of(opened, source, run))


def expected_jobs_of(opened: Input, source: Source, run: RunLine) -> Iterator[Job]:
    checks = expected.checks_by_function(source, run)
    # Whatever the flags, a `name:` line is that of MIR.
    in_assembly = run.prints_assembly and not checks
    if in_assembly:
        readings = ExpectedAssembly(opened.module, opened.target, opened.function_names, run).readings
    else:
        readings = partial(_readings, opened, checks, run)
    for name in opened.function_names:
        job = partial(check_pair, name, opened.function, opened.target, partial(readings, name))
        yield partial(job, is_assembly=in_assembly)


def _readings(opened: Input, checks: Mapping[str, list[Check]], run: RunLine, name: str) -> list[Function]:
    return expected.readings(_counterpart(opened, name)[0], opened.target, checks.get(name, []), run)
