"""`gisel run`: runs one function as it is, after passes, or as assembly."""

from __future__ import annotations

import io
import json
import sys
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from ..assembly.linking import Foreign, RoundTrip
from ..emulate.arrays import Array
from ..emulate.plain import MAX_STEPS, Argument, Outcome, Runner
from ..emulate.text import value_text
from ..emulate.values import Value
from ..errors import Error, Source
from ..inputs import Input, is_assembly, read_source
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.write import print_instr
from . import options
from .flags import NUMBER, REPEATED, SWITCH, TEXT, Arguments, Flag, help_text
from .output import write_bytes

FLAGS = [
    Flag("function", TEXT, "the function to run (default: the only one)", value="NAME"),
    Flag("args", REPEATED, "one sample: numbers and .npy files, separated by commas", value="A,B"),
    Flag("save", REPEATED, "write a buffer, by its position from 0, after the run", value="N=FILE.npy"),
    Flag("trace", SWITCH, "print each instruction with its results to standard error"),
    Flag("max-steps", NUMBER, f"the limit on backward jumps and calls (default: {MAX_STEPS})"),
    Flag("json", SWITCH, "print one JSON object for each sample"),
]
_USAGE = """gisel run [flags] FILE --function NAME --args=1,2
       gisel run [flags] FILE.ll CODE.s --function NAME --args=1,2

Passes run only if a flag names them or gives -O. If they end in assembly, that text is what runs."""
_CYCLES = "cycles in the model of the pipeline, from the latencies in the target's tables; not measured on hardware"


def main(words: Sequence[str]) -> int:
    arguments = Arguments([*FLAGS, *options.LLC_FLAGS], words)
    if options.wants_help(arguments):
        print(help_text(_USAGE, {"flags": FLAGS, "llc's flags": [*options.PIPELINE_FLAGS, *options.PASS_FLAGS]}))
        return 0
    assembly = arguments.files.pop() if len(arguments.files) == 2 and is_assembly(arguments.files[1]) else ""
    opened = options.open_input(arguments, options.only_file(arguments))
    stated = opened.function(name := arguments.text("function") or _only_name(opened))
    if stated is None:
        raise opened.unknown_function(name)
    find: Callable[[str], Function | None]
    if assembly:
        given = Foreign(read_source(assembly), opened.module, opened.target)
        function, find = given.function(name), given.functions.get
    else:
        find = _compiler(opened, arguments)
        function = find(name) or stated
    samples = [
        [_argument(word.strip()) for word in text.split(",") if text] for text in arguments.items("args") or [""]
    ]
    trace = _trace if arguments.switch("trace") else None
    steps = arguments.positive("max-steps", MAX_STEPS)
    outcomes = Runner(function, opened.target, find, steps, trace, interface_from=stated).run(samples)
    for path, contents in [_saved(request, outcomes) for request in arguments.items("save")]:
        write_bytes(path, [contents])
    _report(outcomes, arguments.switch("json"))
    return 0


def _compiler(opened: Input, arguments: Arguments) -> Callable[[str], Function | None]:
    """Compiles a function when it is first called."""
    pipeline = options.build_pipeline(arguments, opened.target)
    if not options.names_passes(arguments):
        pipeline.passes, pipeline.emits_assembly = [], False
    round_trip = RoundTrip(opened.module, opened.target)

    @cache
    def compiled(name: str) -> Function | None:
        if function := opened.function(name):
            pipeline.run(function)
        return round_trip.code_and_data(function) if function and pipeline.emits_assembly else function

    return compiled


def _only_name(opened: Input) -> str:
    names = opened.function_names
    if not names:
        raise Error("the file defines no function", opened.module.source)
    if len(names) != 1:
        raise Error("--function must say which function to run", notes=[f"the file has: {', '.join(names[:20])}"])
    return names[0]


def _argument(word: str) -> Argument:
    try:
        if word.endswith(".npy"):
            return np.array(np.load(word, mmap_mode="r"))
        return float(word) if "." in word or word.lstrip("-") in ("inf", "nan") else int(word, 0)
    except (OSError, ValueError, EOFError) as failure:
        if word.endswith(".npy"):
            cause = getattr(failure, "strerror", "it is no whole .npy file of numbers")
            raise Error(f"cannot read the array: {cause}", Source(word, "")) from None
        raise Error(f"an argument is a number or a .npy file, not '{word}'") from None


def _saved(request: str, outcomes: Sequence[Outcome]) -> tuple[str, bytes]:
    """Several samples are stacked along a new first axis."""
    position, _, path = request.partition("=")
    if not (position.isdecimal() and path and all(int(position) in each.buffers for each in outcomes)):
        buffers = ", ".join(map(str, outcomes[0].buffers)) or "no position"
        message = f"--save takes the position of a buffer and a file, as in 1=out.npy, not '{request}'"
        raise Error(message, notes=[f"--args has an array at {buffers}"])
    arrays = [each.buffers[int(position)] for each in outcomes]
    if len({array.shape for array in arrays}) > 1:
        raise Error(f"argument {position} has different shapes in different samples, so it cannot be saved")
    np.save(stream := io.BytesIO(), arrays[0] if len(arrays) == 1 else np.stack(arrays))
    return path, stream.getvalue()


def _trace(instr: Instr, samples: Array, results: Sequence[Value]) -> None:
    if len(samples):
        values = [", ".join(value_text(result, row) for result in results) for row in range(len(samples))]
        print(print_instr(instr) + (f"  ; {' | '.join(values)}" if results else ""), file=sys.stderr)


def _report(outcomes: Sequence[Outcome], as_json: bool) -> None:
    for outcome in outcomes:
        if as_json:
            extras = {"cycles": outcome.cycles, "warnings": outcome.warnings, "rests_on": outcome.rests_on}
            print(json.dumps({"result": outcome.result} | {key: value for key, value in extras.items() if value}))
            continue
        if outcome.result is not None:
            print(outcome.result if outcome.result_bits <= 64 else hex(outcome.result))
        if outcome.cycles is not None:
            print(f"note: {outcome.cycles:,} {_CYCLES}", file=sys.stderr)
        sys.stderr.writelines(f"gisel: warning: {warning}\n" for warning in outcome.warnings)
    if not as_json:
        caveats = {caveat: None for outcome in outcomes for caveat in outcome.rests_on}
        sys.stderr.writelines(f"note: rests on: {caveat}\n" for caveat in caveats)
