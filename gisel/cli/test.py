"""`gisel test`: runs lit tests with gisel standing for `llc`, or audits their CHECK lines."""

from __future__ import annotations

import json
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from io import TextIOWrapper
from tempfile import TemporaryDirectory
from time import monotonic

from ..check.verdicts import Verdict
from ..errors import Error, Source
from ..inputs import Input
from ..lit import RunLine
from ..suite.executing import Executor
from ..suite.filecheck import find_filecheck
from ..suite.jobs import SUFFIXES, Auditing, Running, find_tests, read_test
from ..suite.planning import FILECHECK, LLC
from ..suite.report import Summary, paragraph
from ..suite.scheduling import run_tests
from ..suite.triples import Targets
from . import options
from .check import SAMPLING_FLAGS, expected_jobs_of, sampling_of
from .flags import NUMBER, SWITCH, TEXT, Arguments, Flag, help_text
from .progress import Progress
from .stand_in import StandIn

_SECONDS = 120

FLAGS = [
    Flag("mtriple", TEXT, "take only the RUN lines for this target", value="TRIPLE"),
    Flag("expected", SWITCH, "compile nothing, and audit the CHECK lines for wrong code"),
    options.LOAD_FLAG,
    Flag("jobs", NUMBER, "how many processes (default: one for each processor)"),
    Flag("timeout", NUMBER, f"seconds of processor time for each RUN line (default: {_SECONDS})"),
    Flag("filecheck", TEXT, "LLVM's FileCheck (default: llvm-testing-tools', else the PATH's)", value="PROGRAM"),
    Flag("v", SWITCH, "show whole messages, and each line that is skipped"),
    Flag("json", SWITCH, "print one JSON object for each RUN line"),
]


def main(words: Sequence[str]) -> int:
    arguments = Arguments([*FLAGS, *SAMPLING_FLAGS, *options.HELP_FLAGS], words)
    if options.wants_help(arguments):
        print(help_text("gisel test [flags] FOLDER_OR_FILE...", {"flags": FLAGS, "with --expected": SAMPLING_FLAGS}))
        return 0
    if not arguments.files:
        raise Error("name the folders or files of the tests to run")
    started, paths = monotonic(), find_tests(arguments.files)
    if not paths:
        raise Error(f"there is no {' or '.join(SUFFIXES)} file in {', '.join(arguments.files)}")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # The report quotes the tests, whatever the locale.
    summary = Summary(arguments.switch("expected"))
    try:
        with TemporaryDirectory(prefix="gisel-test-") as scratch:
            _run(paths, scratch, arguments, summary)
    except KeyboardInterrupt:
        print(f"interrupted\n{summary.text(monotonic() - started, is_verbose=False)}", file=sys.stderr)
        raise
    text = summary.text(monotonic() - started, arguments.switch("v"))
    print(text, file=sys.stderr if arguments.switch("json") else sys.stdout)
    return 1 if summary.misses else 0


def _run(paths: list[str], scratch: str, arguments: Arguments, summary: Summary) -> None:
    processes, seconds = arguments.positive("jobs", os.cpu_count() or 1), arguments.positive("timeout", _SECONDS)
    # Tests run in their scratch folders.
    load = list(map(os.path.abspath, arguments.items("load")))
    test_of = (
        _auditing(arguments, load) if arguments.switch("expected") else _running(arguments, load, scratch, seconds)
    )
    tests = []
    with Progress(len(paths), "files read") as progress:
        for path in paths:
            tests.append(read_test(path, test_of))
            progress.advance()
    lines = sum(len(job.results) for test in tests for job in test.jobs if job.work)
    with (
        Progress(lines, "RUN lines") as progress,
        closing(run_tests(tests, processes, seconds, progress.advance)) as results,
    ):
        for result in results:
            summary.add(result)
            if arguments.switch("json"):
                progress.print(json.dumps(result.as_json()))
            elif text := paragraph(result, arguments.switch("v")):
                progress.print(f"{text}\n" if result.is_miss else text)


def _running(arguments: Arguments, load: list[str], scratch: str, seconds: int) -> Running:
    flags = [f"-load={path}" for path in load]
    filecheck, compiler = find_filecheck(arguments.text("filecheck")), StandIn(flags)
    typed = FILECHECK if shutil.which(FILECHECK) and not arguments.text("filecheck") else filecheck
    programs = {LLC: ["gisel", *flags], FILECHECK: [typed]}
    return Running(
        compiler, Executor(compiler, filecheck, scratch, seconds), programs, Targets(arguments.text("mtriple"), load)
    )


def _auditing(arguments: Arguments, load: list[str]) -> Auditing:
    sampling = sampling_of(arguments)

    def audit(source: Source, run: RunLine) -> Iterator[Verdict]:
        opened = Input(source, run.triple, opt_level=run.opt_level, load=load)
        return (job(sampling) for job in expected_jobs_of(opened, source, run))

    flags = [f"--{flag.name}={arguments.text(flag.name)}" for flag in SAMPLING_FLAGS if flag.name in arguments.values]
    program = ["gisel", "check", "--expected", *flags, *(f"-load={path}" for path in load)]
    return Auditing(audit, program, Targets(arguments.text("mtriple"), load))
