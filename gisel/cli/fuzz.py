"""`gisel fuzz`: takes random functions through the passes and the checker."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Sequence

from ..check.trial import Sampling
from ..errors import Error, Source, did_you_mean
from ..fuzz.campaign import MAX_STEPS, SAMPLES, Campaign
from ..fuzz.report import Report
from ..reduce.findings import KINDS, Finding
from . import options
from .flags import LIST, NUMBER, SWITCH, TEXT, Arguments, Flag, help_text
from .output import write_text
from .progress import Progress
from .reduce import LLC_FLAGS, SHOWN_LLC_FLAGS, SUBJECT_FLAGS, subject_of

_COUNT, _FOLDER = 1000, "fuzz-findings"
FLAGS = [
    Flag("count", NUMBER, f"how many functions (default: {_COUNT}, or no limit with -time)"),
    Flag("time", NUMBER, "for how many seconds"),
    Flag("seed", NUMBER, "chooses the functions and their inputs (default: 0)"),
    Flag("jobs", NUMBER, "how many processes (default: one for each processor)"),
    Flag("samples", NUMBER, f"how many inputs each function gets (default: {SAMPLES})"),
    Flag("o", TEXT, f"where the reduced tests go (default: {_FOLDER})", value="FOLDER"),
    Flag("ignore", LIST, f"only count these kinds of finding: {', '.join(KINDS)}"),
    Flag("unfired", SWITCH, "list the rules that never fired"),
    Flag("json", SWITCH, "print one JSON object with every finding and figure"),
    *SUBJECT_FLAGS,
]


def main(words: Sequence[str]) -> int:
    arguments = Arguments([*FLAGS, *LLC_FLAGS], words)
    if options.wants_help(arguments):
        print(help_text("gisel fuzz [flags]", {"flags": FLAGS, "llc's flags": SHOWN_LLC_FLAGS}))
        return 0
    if arguments.files:
        raise Error(f"fuzz takes no file, but got '{arguments.files[0]}'", notes=["name the target with -mtriple"])
    for kind in arguments.items("ignore"):
        if kind not in KINDS:
            raise Error(f"unknown kind of finding '{kind}'{did_you_mean(kind, KINDS)}")
    folder = arguments.text("o", _FOLDER)
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise Error("cannot write the findings: it is no folder", Source(folder, ""))
    report = _run(arguments)
    _save(report, folder)
    if arguments.switch("json"):
        print(json.dumps(report.as_json()))
    else:
        print(*report.lines(arguments.switch("unfired")), sep="\n")
    return 1 if report.groups else 0


def _run(arguments: Arguments) -> Report:
    seconds = arguments.positive("time", 1) if "time" in arguments.values else None
    count = arguments.positive("count", _COUNT) if "count" in arguments.values or seconds is None else None
    sampling = Sampling(arguments.positive("samples", SAMPLES), arguments.number("seed", 0), MAX_STEPS)
    processes = arguments.positive("jobs", os.cpu_count() or 1)
    subject = subject_of(arguments, options.target_of(arguments))
    campaign = Campaign(subject, sampling, processes, arguments.items("ignore"))
    with Progress(count, "functions") as progress:

        def announce(finding: Finding, number: int) -> None:
            if sys.stderr.isatty() and not arguments.switch("json"):
                progress.print(f"function {number}: {finding}")

        report = campaign.run(count, seconds, progress.advance, announce)
    with Progress(None, "reduced") as progress:
        report.groups = campaign.reduce(progress.advance)
    return report


def _save(report: Report, folder: str) -> None:
    for group in report.groups:
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as failure:
            raise Error(f"cannot write the findings: {failure.strerror}", Source(folder, "")) from None
        group.path = os.path.join(folder, group.file_name(report.target))
        write_text(group.path, [group.reduced.test])
