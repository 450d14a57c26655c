"""The default command, which stands in for `llc`: MIR or LLVM IR in, passes, assembly or MIR out."""

from __future__ import annotations

import sys
from time import perf_counter

from .. import __version__
from ..errors import Error
from ..inputs import Input
from ..mir import instruction
from ..registry import PASSES, VERIFIER, built_in_targets, ends_in_assembly, find_target, target_names
from . import COMMANDS, options
from .compiling import Compilation, MirPrinter, paying_processes
from .features import require_features
from .flags import NUMBER, SWITCH, TEXT, Arguments, Flag, help_text
from .output import write_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ..pipeline import Pipeline

FLAGS = [
    Flag("o", TEXT, "the output file (default: standard output)", value="FILE"),
    Flag("filetype", TEXT, "null writes nothing; obj is refused (default: asm)", choices=("asm", "null", "obj")),
    Flag("simplify-mir", SWITCH, "leave out what a reader can infer"),
    Flag("time-passes", SWITCH, "print the time of each pass to standard error"),
    Flag("jobs", NUMBER, "how many processes share the functions (default: as many as pay, up to one a processor)"),
    Flag("version", SWITCH, "show the version, the targets and whether the core is compiled"),
]

_ASSEMBLING = [
    "write assembly with '-o kernel.s', and assemble that with Peano for the same target:",
    "llvm-mc -triple=TARGET -filetype=obj kernel.s -o kernel.o",
    "or: clang --target=TARGET-none-unknown-elf -c kernel.s -o kernel.o",
]


def main(words: Sequence[str]) -> int:
    arguments = Arguments([*FLAGS, *options.LLC_FLAGS], words)
    if options.wants_help(arguments):
        print(_help(options.triple(arguments)))
        return 0
    if arguments.switch("version"):
        print(_version())
        return 0
    started = perf_counter()
    opened = options.open_input(arguments, options.only_file(arguments))
    if arguments.text("filetype") in ("asm", "obj") and not ends_in_assembly(opened.target):
        raise Error(f"{opened.target.name} has no assembly: its pipeline ends in MIR", notes=["leave -filetype out"])
    if arguments.text("filetype") == "obj":
        raise Error("-filetype=obj is not supported, as gisel has no encoder", notes=_ASSEMBLING)
    pipeline = options.build_pipeline(arguments, opened.target)
    if list(pipeline.passes) == [VERIFIER]:
        if not _verify_all(opened, pipeline):
            return 1
        pipeline.passes = []
    if pipeline.passes:
        require_features(opened, arguments.items("mattr"))
    processes = arguments.positive("jobs", paying_processes(opened, pipeline))
    # As with llc, nothing is written unless every function gets through. Text is small beside the functions.
    if pipeline.emits_assembly:
        from ..assembly import Printer

        compilation = Compilation(opened, pipeline, Printer(opened.module, opened.target, pipeline.context.options))
    else:
        compilation = Compilation(opened, pipeline, MirPrinter(opened, arguments.switch("simplify-mir")))
    # Times are those of one process, and loaded code may keep state or print.
    pieces = compilation.pieces(1 if arguments.switch("time-passes") or arguments.items("load") else processes)
    if arguments.text("filetype") != "null":
        write_text(arguments.text("o", "-"), pieces)
    if arguments.switch("time-passes"):
        print(_timing_report(pipeline.seconds, perf_counter() - started), file=sys.stderr)
    return 0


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
