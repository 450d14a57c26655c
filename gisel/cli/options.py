"""`llc`'s flags, and the input and pipeline that they ask for. Every command that runs passes shares them."""

from __future__ import annotations

import sys

from ..describe.context import Context
from ..errors import Error
from ..inputs import Input, read_source
from ..pipeline import Pipeline, named_passes, standard_passes
from ..registry import DEFAULT_TRIPLE, PASSES, built_in_modules, ends_in_assembly, find_target, passes_of
from .features import refuse_other_abi, refuse_other_features
from .flags import LIST, NUMBER, REPEATED, SWITCH, TEXT, Flag, FlagGroup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import ModuleType

    from ..describe.target import Target
    from ..registry import Pass
    from .flags import Arguments

HELP_FLAGS = [
    Flag("help", SWITCH, "show this help"),
    Flag("h", SWITCH, "the same as -help"),
]

LOAD_FLAG = Flag("load", REPEATED, "add the rules of this Python file to the target; may be repeated", value="FILE")

PIPELINE_FLAGS = [
    Flag("mtriple", TEXT, f"the target (default: the file's own triple, else {DEFAULT_TRIPLE})", value="TRIPLE"),
    Flag("march", TEXT, "the target; outranks -mtriple", value="NAME"),
    Flag("O", NUMBER, "the optimization level (default: 2)", choices=("0", "1", "2", "3"), joined=True),
    LOAD_FLAG,
    Flag("run-pass", LIST, "run just these passes, in this order; 'none' only reads and prints"),
    Flag("start-before", TEXT, "start the pipeline with this pass", value="PASS"),
    Flag("start-after", TEXT, "start the pipeline after this pass", value="PASS"),
    Flag("stop-before", TEXT, "stop the pipeline before this pass", value="PASS"),
    Flag("stop-after", TEXT, "stop the pipeline after this pass", value="PASS"),
    Flag("verify-machineinstrs", SWITCH, "verify after each pass (the input is always verified)"),
    Flag("global-isel-abort", NUMBER, "on failure: 1 stop, 0 mark failedISel, 2 also warn", choices=("0", "1", "2")),
    Flag("print-before", LIST, "print each function to standard error before these passes"),
    Flag("print-after", LIST, "print each function to standard error after these passes"),
    Flag("print-before-all", SWITCH, "print before every pass"),
    Flag("print-after-all", SWITCH, "print after every pass"),
    Flag("debug-only", LIST, "print each rule that these passes apply to standard error"),
    Flag("debug", SWITCH, "the same for every pass"),
    Flag("x", TEXT, "the input's language (default: by its name, else by its first line)", choices=("mir", "ir")),
]  # fmt: skip


def flags_in(modules: Iterable[ModuleType | None], table: str) -> list[Flag]:
    """A target's `flags` module may list `FLAGS` and `IGNORED_FLAGS`."""
    return [flag for module in modules for flag in getattr(module, table, ())]


def _tuning_flags() -> list[Flag]:
    from . import tuning

    return tuning.flags()


def _installed_flags() -> list[Flag]:
    from ..extend import installed
    from . import tuning

    targets = installed.working()
    modules = [target.find_module("flags") for target in targets]
    tuned = tuning.flags([target.find_module("tuning") for target in targets])
    return [*flags_in(modules, "FLAGS"), *flags_in(modules, "IGNORED_FLAGS"), *tuned]


# Passes find these in `Context.options`.
PASS_FLAGS = [
    Flag("mattr", LIST, "target features, such as +a,-b; one that the target lacks is an error"),
    Flag("gisel-disable-rule", LIST, "pass over the rules of these names"),
    Flag("gisel-no-fallback", SWITCH, "refuse what the target's own legalizer rules have no answer to"),
    Flag("pass-remarks-missed", TEXT, "=gisel-fallback tells of each line that needs the fallback tier", value="REGEX"),
    Flag("function-sections", SWITCH, "print each function in a section of its own"),
    Flag("data-sections", SWITCH, "print each variable in a section of its own"),
    Flag("issue-limit", NUMBER, "at most this many instructions in a bundle, besides no-operations"),
    *(Flag(each.disabled_by, SWITCH, f"leave {each.name} out") for each in PASSES.values() if each.disabled_by),
    Flag("regbankselect-fast", SWITCH, "give each instruction its default banks"),
    Flag("regbankselect-greedy", SWITCH, "give each instruction its cheapest banks"),
    FlagGroup("", "", lambda: flags_in(built_in_modules("flags"), "FLAGS")),
]

IGNORED_FLAGS = [
    Flag("global-isel", SWITCH, "there is no other instruction selector"),
    Flag("mcpu", TEXT, "each target has one processor", value="NAME"),
    Flag("relocation-model", TEXT, "addresses are always absolute", choices=("static",)),
    Flag("disable-gisel-legality-check", SWITCH, "a pass does not ask whether its input is legal"),
    Flag("disable-verify", SWITCH, "an embedded IR module is never verified"),
    FlagGroup("", "", lambda: flags_in(built_in_modules("flags"), "IGNORED_FLAGS")),
    FlagGroup("TUNING-FLAG", "llc's knobs for passes and heuristics: see docs/tuning-flags.md", _tuning_flags),
]

LLC_FLAGS = [*HELP_FLAGS, *PIPELINE_FLAGS, *PASS_FLAGS, *IGNORED_FLAGS, FlagGroup("", "", _installed_flags)]

_LIMITS = ("start-before", "start-after", "stop-before", "stop-after")


def wants_help(arguments: Arguments) -> bool:
    return any(arguments.switch(flag.name) for flag in HELP_FLAGS)


def names_passes(arguments: Arguments) -> bool:
    return any(name in arguments.values for name in ("O", "run-pass", *_LIMITS))


def only_file(arguments: Arguments) -> str:
    if len(arguments.files) > 1:
        raise Error(f"expected one input file, but got {len(arguments.files)}: {', '.join(arguments.files)}")
    return arguments.files[0] if arguments.files else "-"


def triple(arguments: Arguments) -> str:
    return arguments.text("march") or arguments.text("mtriple")


def target_of(arguments: Arguments) -> Target:
    """For a command without an input file."""
    return find_target(triple(arguments) or DEFAULT_TRIPLE, arguments.items("load"))


def open_input(arguments: Arguments, path: str) -> Input:
    level, load = arguments.number("O", 2), arguments.items("load")
    opened = Input(read_source(path), triple(arguments), arguments.text("x"), level, load)
    refuse_other_abi(opened)
    return opened


def build_pipeline(arguments: Arguments, target: Target) -> Pipeline:
    refuse_other_features(target, arguments.items("mattr"))
    flags = [*PASS_FLAGS, *arguments.grouped.values()]
    options = {flag.name: arguments.values[flag.name] for flag in flags if flag.name in arguments.values}
    context = Context(target, arguments.number("O", 2), options)
    passes = _chosen_passes(arguments, context)
    if context.disabled_rules:
        from .rule_names import require_known

        require_known(arguments.items("gisel-disable-rule"), target)

    def printed(flag: str) -> list[Pass]:
        return passes if arguments.switch(f"{flag}-all") else named_passes(arguments.items(flag), target)

    stops_early = any(name in arguments.values for name in ("run-pass", "stop-before", "stop-after"))
    return Pipeline(
        context,
        passes,
        verify_each=arguments.switch("verify-machineinstrs"),
        print_before=printed("print-before"),
        print_after=printed("print-after"),
        debug=passes if arguments.switch("debug") else _traced_passes(arguments.items("debug-only"), target),
        on_failure=(_stay_quiet, None, _warn)[arguments.number("global-isel-abort", 1)],
        emits_assembly=not stops_early and ends_in_assembly(target),
    )


def _chosen_passes(arguments: Arguments, context: Context) -> list[Pass]:
    if not arguments.items("run-pass"):
        return standard_passes(context, *map(arguments.text, _LIMITS))
    for limit in filter(arguments.text, _LIMITS):
        raise Error(f"-run-pass cannot be used with -{limit}")
    return named_passes(arguments.items("run-pass"), context.target)


def _traced_passes(names: list[str], target: Target) -> list[Pass]:
    if others := set(names) - passes_of(target).keys():
        from . import tuning

        silent = others.intersection(tuning.debug_types(target))
        names = [name for name in names if name not in silent]
    return named_passes(names, target)


def _stay_quiet(error: Error) -> None:
    """The function's "failedISel" is the only sign."""


def _warn(error: Error) -> None:
    print(error.as_warning(), file=sys.stderr)
