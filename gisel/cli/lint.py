"""`gisel lint`: checks a target's tables."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence

import attrs

from ..check.trial import Sampling
from ..errors import Error
from ..lint.findings import condensed
from ..lint.linter import SAMPLES, Linter
from ..registry import DEFAULT_TRIPLE
from .flags import NUMBER, SWITCH, TEXT, Arguments, Flag, help_text
from .options import HELP_FLAGS, LOAD_FLAG, target_of, wants_help
from .progress import Progress

_MOST_PROCESSES = 8

FLAGS = [
    Flag("mtriple", TEXT, f"the target (default: {DEFAULT_TRIPLE})", value="TRIPLE"),
    LOAD_FLAG,
    Flag("only", TEXT, "just the patterns and opcodes whose name or file:line matches", value="REGEX"),
    Flag("samples", NUMBER, f"how many inputs each function gets (default: {SAMPLES})"),
    Flag("seed", NUMBER, "chooses the inputs (default: 0)"),
    Flag("jobs", NUMBER, f"how many processes (default: one for each processor, up to {_MOST_PROCESSES})"),
    Flag("json", SWITCH, "print one JSON object with every finding and figure"),
]


def main(words: Sequence[str]) -> int:
    arguments = Arguments([*FLAGS, *HELP_FLAGS], words)
    if wants_help(arguments):
        print(help_text("gisel lint [flags]", {"flags": FLAGS}))
        return 0
    if arguments.files:
        raise Error(f"lint takes no file, but got '{arguments.files[0]}'", notes=["name the target with -mtriple"])
    try:
        only = re.compile(arguments.text("only"))
    except re.error as failure:
        raise Error(f"-only is no regular expression: {failure}") from None
    sampling = Sampling(arguments.positive("samples", SAMPLES), arguments.number("seed", 0))
    processes = arguments.positive("jobs", min(_MOST_PROCESSES, os.cpu_count() or 1))
    linter = Linter(target_of(arguments), sampling, only)
    with Progress(len(linter.jobs), "checks") as progress:
        report = linter.run(processes, progress.advance)
    if arguments.switch("json"):
        findings = [attrs.asdict(each) for each in report.findings]
        print(json.dumps(attrs.asdict(report) | {"findings": findings}))
    else:
        print(*condensed(report.findings), report.summary(), sep="\n")
    return 1 if report.findings else 0
