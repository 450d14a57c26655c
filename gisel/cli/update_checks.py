"""`gisel update-checks`: records what the passes give as a test's CHECK lines, if it computes the right values."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence

from ..assembly import Printer
from ..check.checker import check_passes
from ..check.trial import Sampling
from ..check.verdicts import DIFFERS
from ..errors import Error, Source
from ..inputs import Input, is_ir, read_source
from ..lit import RunLine, run_lines
from ..lit.updating import Bodies, Body, updated
from ..mir.function import Function
from ..mir.write import print_function
from ..registry import is_target, target_names
from . import llc, options
from .check import SAMPLING_FLAGS, sampling_of
from .flags import Arguments, help_text
from .output import write_text


def main(words: Sequence[str]) -> int:
    arguments = Arguments([*SAMPLING_FLAGS, *options.HELP_FLAGS], words)
    if options.wants_help(arguments):
        print(help_text("gisel update-checks [flags] TEST...", {"flags": SAMPLING_FLAGS}))
        return 0
    if not arguments.files:
        raise Error("name the tests to update")
    for path in arguments.files:
        source = read_source(path)
        runs = [run for run in run_lines(source) if run.filecheck is not None]
        outputs = [(run, _bodies(source, run, sampling_of(arguments))) for run in runs]
        if all(bodies is None for _, bodies in outputs):
            raise Error(f"no RUN line pipes llc into FileCheck for {' or '.join(target_names())}", source)
        if (text := updated(source, outputs, is_ir(source))) != source.text:
            write_text(path, [text])
    return 0


def _bodies(source: Source, run: RunLine, sampling: Sampling) -> Bodies | None:
    if run.must_fail or (run.triple and not is_target(run.triple)):
        _warn(
            Error("gisel does not run this line, so CHECK lines that it shares may no longer suit it", source, run.line)
        )
        return None
    arguments = Arguments([*llc.FLAGS, *options.LLC_FLAGS], run.flags)
    opened = Input(source, run.triple, opt_level=run.opt_level, load=_loaded_by(run, source.name))
    pipeline = options.build_pipeline(arguments, opened.target)
    printer = Printer(opened.module, opened.target, pipeline.context.options) if pipeline.emits_assembly else None
    bodies = {}
    for function in opened.functions():
        pipeline.run(function)
        verdict = check_passes(function.name, opened.function, pipeline, sampling)
        if verdict.verdict == DIFFERS:
            raise function.error("the output computes a wrong value, so nothing is recorded", notes=[str(verdict)])
        if not verdict.is_good:
            _warn(function.error("its values were not checked", notes=[str(verdict)]))
        bodies[function.name] = _assembly(function, printer) if printer else _mir(function, arguments)
    return bodies


def _mir(function: Function, arguments: Arguments) -> Body:
    text = print_function(function, arguments.switch("simplify-mir"))
    return Body(text.partition("\nbody:")[2].removesuffix("...\n").rstrip().split("\n")[1:])


def _assembly(function: Function, printer: Printer) -> Body:
    """With its jump tables, so that `check --expected` can run it."""
    label = printer.symbols.written(function.name)
    return Body(printer.function(function).partition(f"\n{label}:")[2].split("\n")[1:-2], label)


def _loaded_by(run: RunLine, test: str) -> list[str]:
    """What a RUN line's `-load` names, where `%S` is the test's folder."""
    folder = os.path.dirname(test) or os.curdir
    return ["%".join(part.replace("%S", folder) for part in path.split("%%")) for path in run.values_of("load")]


def _warn(error: Error) -> None:
    print(error.as_warning(), file=sys.stderr)
