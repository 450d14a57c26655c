"""The default command, which stands in for `llc`: MIR or LLVM IR in, passes, assembly or MIR out."""

from __future__ import annotations

import gc
import sys
from time import perf_counter

from .. import __version__
from ..errors import Error
from ..inputs import Input
from ..mir import instruction
from ..mir.write import print_function, print_module_header
from ..registry import PASSES, VERIFIER, built_in_targets, find_target, target_names
from . import COMMANDS, options
from .flags import SWITCH, TEXT, Arguments, Flag, help_text
from .output import write_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from ..mir.function import Function
    from ..pipeline import Pipeline

FLAGS = [
    Flag("o", TEXT, "the output file (default: standard output)", value="FILE"),
    Flag("filetype", TEXT, "null writes nothing; obj is refused (default: asm)", choices=("asm", "null", "obj")),
    Flag("simplify-mir", SWITCH, "leave out what a reader can infer"),
    Flag("time-passes", SWITCH, "print the time of each pass to standard error"),
    Flag("version", SWITCH, "show the version, the targets and whether the core is compiled"),
]

_ASSEMBLING = [
    "write assembly with '-o kernel.s', and assemble that with Peano for the same target:",
    "llvm-mc -triple=TARGET -filetype=obj kernel.s -o kernel.o",
    "or: clang --target=TARGET-none-unknown-elf -c kernel.s -o kernel.o",
]

# Finished functions are collected once this many objects have piled up, which are then still in the processor's cache.
# The tables, being older, are not scanned.
_COLLECT_AFTER = 2_000


def main(words: Sequence[str]) -> int:
    arguments = Arguments([*FLAGS, *options.LLC_FLAGS], words)
    if options.wants_help(arguments):
        print(_help(options.triple(arguments)))
        return 0
    if arguments.switch("version"):
        print(_version())
        return 0
    if arguments.text("filetype") == "obj":
        raise Error("-filetype=obj is not supported, as gisel has no encoder", notes=_ASSEMBLING)
    started = perf_counter()
    opened = options.open_input(arguments, options.only_file(arguments))
    pipeline = options.build_pipeline(arguments, opened.target)
    if list(pipeline.passes) == [VERIFIER]:
        if not _verify_all(opened, pipeline):
            return 1
        pipeline.passes = []
    # As with llc, nothing is written unless every function gets through. Text is small beside the functions.
    if pipeline.emits_assembly:
        from ..assembly import Printer

        printer = Printer(opened.module, opened.target, pipeline.context.options)
        pieces = [printer.header(), *_compile(opened, pipeline, printer.function), printer.footer()]
    else:
        simplify = arguments.switch("simplify-mir")
        pieces = [print_module_header(opened.module, opened.target, opened.function_names)]
        pieces += _compile(opened, pipeline, lambda function: print_function(function, simplify))
    if arguments.text("filetype") != "null":
        write_text(arguments.text("o", "-"), pieces)
    if arguments.switch("time-passes"):
        print(_timing_report(pipeline.seconds, perf_counter() - started), file=sys.stderr)
    return 0


def _compile(opened: Input, pipeline: Pipeline, printed: Callable[[Function], str]) -> list[str]:
    pieces = []
    for function in opened.functions():
        pipeline.run(function)
        pieces.append(printed(function))
        del function
        if gc.get_count()[0] > _COLLECT_AFTER and len(pieces) < len(opened.function_names):
            gc.collect(1)
    return pieces


def _verify_all(opened: Input, pipeline: Pipeline) -> bool:
    """Goes on past a bad function, so that one run reports them all."""
    all_good = True
    for function in opened.functions():
        try:
            pipeline.verify(function)
        except Error as error:
            print(error, file=sys.stderr)
            all_good = False
    return all_good


def _timing_report(passes: Mapping[str, float], total: float) -> str:
    rows = {**passes, "Reading and printing": total - sum(passes.values()), "Total": total}
    lines = [f"  {seconds:9.4f} s ({seconds / total:6.1%})  {title}" for title, seconds in rows.items()]
    return "\n".join(["Pass execution timing report", *lines])


def _version() -> str:
    core = "not compiled" if instruction.__file__.endswith(".py") else "compiled with mypyc"
    return f"gisel {__version__} ({core})\ntargets: {', '.join(target_names())}"


def _help(triple: str) -> str:
    """An installed target's flags and passes are listed when the triple names it."""
    targets = built_in_targets()
    outside = [each for each in map(find_target, filter(None, [triple])) if each not in targets]
    own = [each.find_module("flags") for each in outside]
    passes = PASSES | {name: each for target in targets + outside for name, each in target.passes.items()}
    flags = [*FLAGS, *options.HELP_FLAGS, *options.PIPELINE_FLAGS, *options.PASS_FLAGS]
    return help_text(
        "gisel [command] [flags] [FILE]\n\nFILE is MIR, LLVM IR or bitcode. "
        "Flags take one dash or two, and a value after '=' or a space.",
        {
            "commands": COMMANDS,
            "flags": [*flags, *options.flags_in(own, "FLAGS")],
            "accepted without effect": [*options.IGNORED_FLAGS, *options.flags_in(own, "IGNORED_FLAGS")],
            "passes": {name: each.title for name, each in passes.items()},
        },
    )
