"""`gisel reduce`: shrinks a function that fails or differs, and writes it as a lit test."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from ..describe.target import Target
from ..errors import Error
from ..reduce.outside import ASSEMBLY, OutsideCompiler
from ..reduce.reducer import SECONDS, Reducer, examine_apart
from ..reduce.subjects import OwnPasses, Subject
from ..verify import verify
from . import options
from .check import SAMPLING_FLAGS, sampling_of
from .flags import NUMBER, TEXT, Arguments, Flag, help_text
from .output import write_text
from .progress import Progress

_TIMEOUT = 10
_SELECTION = "legalizer,regbankselect,instruction-select"
_NOT_FOR_SUBJECTS = ("print-", "debug", "global-isel-abort")
LLC_FLAGS = [flag for flag in options.LLC_FLAGS if not flag.name.startswith(_NOT_FOR_SUBJECTS)]
SHOWN_LLC_FLAGS = [flag for flag in [*options.PIPELINE_FLAGS, *options.PASS_FLAGS] if flag in LLC_FLAGS]
SUBJECT_FLAGS = [
    Flag("compiler", TEXT, "test this llc in place of gisel's passes", value="CMD"),
    Flag("filetype", TEXT, "let that llc go on to assembly, and run it by cycle", choices=("asm",)),
    Flag("timeout", NUMBER, f"seconds after which compiling one function counts as a hang (default: {_TIMEOUT})"),
]
FLAGS = [
    Flag("function", TEXT, "the one to shrink (default: the first with a finding)", value="NAME"),
    Flag("o", TEXT, "the output file (default: standard output)", value="FILE"),
    Flag("time", NUMBER, f"seconds after which it stops with what it has (default: {SECONDS})"),
    *SUBJECT_FLAGS,
    *SAMPLING_FLAGS,
]


def main(words: Sequence[str]) -> int:
    arguments = Arguments([*FLAGS, *LLC_FLAGS], words)
    if options.wants_help(arguments):
        print(help_text("gisel reduce [flags] FILE", {"flags": FLAGS, "llc's flags": SHOWN_LLC_FLAGS}))
        return 0
    opened = options.open_input(arguments, options.only_file(arguments))
    subject, sampling = subject_of(arguments, opened.target), sampling_of(arguments)
    seconds = arguments.positive("time", SECONDS)
    for name in [arguments.text("function")] if arguments.text("function") else opened.function_names:
        function = opened.function(name)
        if function is None:
            raise opened.unknown_function(name)
        verify(function, opened.target)
        if finding := examine_apart(subject, function, sampling, opened.function).finding:
            break
    else:
        raise Error("there is nothing to reduce: no function fails or differs", opened.module.source)
    with Progress(None, "attempts") as progress:
        reduced = Reducer(subject, sampling, opened.function, seconds, progress.advance).reduce(function, finding)
    write_text(arguments.text("o", "-"), [reduced.test])
    print(
        f"{name}: {finding}\n  {len(function.instructions())} instructions, now {reduced.instructions}", file=sys.stderr
    )
    return 0


def subject_of(arguments: Arguments, target: Target) -> Subject:
    seconds, flags = arguments.positive("timeout", _TIMEOUT), _llc_words(arguments, target)
    if "compiler" not in arguments.values:
        return OwnPasses(options.build_pipeline(arguments, target), flags, seconds)
    if arguments.text("filetype"):
        flags.append(ASSEMBLY)
    elif not any(name.startswith(("run-pass", "stop-")) for name in arguments.values):
        # Left alone, an llc would go on to assembly.
        starts = any(name.startswith("start-") for name in arguments.values)
        flags.append("-stop-after=instruction-select" if starts else f"-run-pass={_SELECTION}")
    if not any(flag.startswith(("-run-pass", "-start-")) for flag in flags):
        flags.append("-start-before=legalizer")
    if not any(flag.startswith(("-run-pass", "-global-isel")) for flag in flags):
        flags.append("-global-isel")
    return OutsideCompiler(arguments.text("compiler"), target, flags, seconds)


def _llc_words(arguments: Arguments, target: Target) -> list[str]:
    words = [] if options.triple(arguments) else [f"-mtriple={target.name}"]
    for flag in [*LLC_FLAGS, *arguments.grouped.values()]:
        value = arguments.values.get(flag.name)
        if isinstance(value, bool):
            words.append(f"-{flag.name}" if value else f"-{flag.name}=false")
        elif value is not None and flag.name not in ("x", "load"):
            text = ",".join(value) if isinstance(value, list) else str(value)
            if not text.isprintable():
                raise Error(f"-{flag.name} takes one line of text")
            words.append(f"-{flag.name}{'' if flag.joined else '='}{text}")
    return words
