"""`gisel view`: writes a page that shows each function after each pass."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

from ..check.verdicts import DIFFERS, FAILS
from ..errors import Error
from ..view.page import page
from ..view.record import History
from ..view.recorder import Recorder
from . import options
from .check import SAMPLING_FLAGS, sampling_of
from .flags import REPEATED, SWITCH, TEXT, Arguments, Flag, help_text
from .output import write_text
from .progress import Progress

FLAGS = [
    Flag("o", TEXT, "the page; - is standard output (default: kernel.view.html for kernel.ll)", value="FILE"),
    Flag("function", REPEATED, "show this function; may be repeated (default: all)", value="NAME"),
    Flag("no-check", SWITCH, "do not run the code around each pass"),
    *SAMPLING_FLAGS,
    Flag("simplify-mir", SWITCH, "has no effect; RUN lines have it"),
]


def main(words: Sequence[str]) -> int:
    arguments = Arguments([*FLAGS, *options.LLC_FLAGS], words)
    if options.wants_help(arguments):
        sections = {"flags": FLAGS, "llc's flags": [*options.PIPELINE_FLAGS, *options.PASS_FLAGS]}
        print(help_text("gisel view [flags] FILE", sections))
        return 0
    sampling = None if arguments.switch("no-check") else sampling_of(arguments)
    path = options.only_file(arguments)
    opened = options.open_input(arguments, path)
    names = list(dict.fromkeys(arguments.items("function"))) or opened.function_names
    if not names:
        raise Error("the file defines no function", opened.module.source)
    pipeline = options.build_pipeline(arguments, opened.target)
    recorder = Recorder(opened, pipeline, sampling)
    recorder.admit(names)
    histories = []
    with Progress(len(names), "functions") as progress:
        for name in names:
            histories.append(recorder.record(name))
            progress.advance()
    output = arguments.text("o") or f"{'stdin' if path == '-' else Path(path).stem}.view.html"
    settings = f"{opened.target.name} -O{pipeline.context.opt_level}"
    write_text(output, [page(opened.module.source.name, settings, histories)])
    faults = list(filter(None, map(_fault, histories)))
    for message in faults + [f"wrote {output}"] * (output != "-"):
        print(message, file=sys.stderr)
    return 1 if faults else 0


def _fault(history: History) -> str:
    verdict = history.verdict
    return str(verdict) if verdict and verdict.verdict in (DIFFERS, FAILS) else history.error
