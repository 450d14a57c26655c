"""`llc`'s flags, and the input and pipeline that they ask for. Every command that runs passes shares them."""

from __future__ import annotations

import sys

from ..describe.context import Context
from ..errors import Error
from ..inputs import Input, read_source
from ..pipeline import Pipeline, named_passes, standard_passes
from ..registry import PASSES
from .flags import LIST, NUMBER, SWITCH, TEXT, Flag, FlagGroup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..describe.target import Target
    from ..registry import Pass
    from .flags import Arguments

HELP_FLAGS = [
    Flag("help", SWITCH, "show this help"),
    Flag("h", SWITCH, "the same as -help"),
]

PIPELINE_FLAGS = [
    Flag("mtriple", TEXT, "the target (default: the file's own triple, else aie2p)", value="TRIPLE"),
    Flag("march", TEXT, "the target; outranks -mtriple", value="NAME"),
    Flag("O", NUMBER, "the optimization level (default: 2)", choices=("0", "1", "2", "3"), joined=True),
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

# Passes find these in `Context.options`.
PASS_FLAGS = [
    Flag("mattr", LIST, "target features, such as +a,-b; the built-in targets have none"),
    Flag("gisel-disable-rule", LIST, "pass over the rules of these names"),
    Flag("gisel-no-fallback", SWITCH, "refuse what the target's own legalizer rules have no answer to"),
    Flag("pass-remarks-missed", TEXT, "=gisel-fallback tells of each line that needs the fallback tier", value="REGEX"),
    Flag("aie-isel-absorb-addr-truncating-mask", SWITCH, "=false keeps masks that a vector access makes needless"),
    Flag("aie-address-chaining", SWITCH, "=false turns aie-cluster-base-address off"),
    Flag("aie-chain-addr-scl-ldst", SWITCH, "=false chains no addresses of scalars"),
    Flag("aie-chain-addr-vec-ldst", SWITCH, "=false chains no addresses of vectors"),
    Flag("aie-chain-addr-multi-block", SWITCH, "=false chains nothing from a pointer that later blocks read"),
    Flag("aie-chain-addr-detach-cond-load-jump", SWITCH, "=false also chains the loads that decide a branch"),
    Flag("aie-chain-addr-cross-block-reuse", SWITCH, "=false continues no chain from a dominating block"),
    Flag("aie-chain-addr-cross-block-reuse-max-steps", NUMBER, "how many dominators to search for one (default: 8)"),
    Flag("aie-chain-stack", SWITCH, "=false chains no addresses of stack arguments"),
    Flag("aie-global-ptr-mod-opt", SWITCH, "=false folds addresses one access at a time, not block by block"),
    Flag("aie-postinc-extra-cursor-penalty", SWITCH, "=false favours increments even where a loop then copies"),
    Flag("aie-offset-combine", SWITCH, "=false folds no offsets when folding one access at a time"),
    Flag("aie-postinc-combine", SWITCH, "=false folds no increments when folding one access at a time"),
    Flag("aie-greedy-address-combines", SWITCH, "there, fold an increment even if the old pointer is read later"),
    Flag("aie-inline-mem-calls", SWITCH, "=false leaves short copies and fills to the runtime"),
    Flag("aie-vect-reg-mem-ops", SWITCH, "=false moves those in scalars only"),
    Flag("aie-optimize-memsets", SWITCH, "=false aligns no fills, and joins no stores of zero"),
    Flag("aie-try-fold-loads", SWITCH, "=false keeps invariant loads of constant variables"),
    Flag("aie-combine-vec-shift-by-zero", SWITCH, "=false keeps a vshift by no bytes"),
    Flag("aie-prefer-broadcast-over-insert", SWITCH, "=false inserts the factors of a bf16 product into lane 0"),
    Flag("aie-shuffle-combine-max-inserts", NUMBER, "a shuffle becomes fewer insertions than this (default: lanes/2)"),
    Flag("function-sections", SWITCH, "print each function in a section of its own"),
    Flag("data-sections", SWITCH, "print each variable in a section of its own"),
    Flag("issue-limit", NUMBER, "at most this many instructions in a bundle, besides no-operations"),
    *(Flag(each.disabled_by, SWITCH, f"leave {each.name} out") for each in PASSES.values() if each.disabled_by),
    Flag("regbankselect-fast", SWITCH, "give each instruction its default banks"),
    Flag("regbankselect-greedy", SWITCH, "give each instruction its cheapest banks"),
]


def _tuning_flags() -> list[Flag]:
    from . import tuning

    return tuning.flags()


IGNORED_FLAGS = [
    Flag("global-isel", SWITCH, "there is no other instruction selector"),
    Flag("mcpu", TEXT, "each target has one processor", value="NAME"),
    Flag("relocation-model", TEXT, "addresses are always absolute", choices=("static",)),
    Flag("disable-gisel-legality-check", SWITCH, "a pass does not ask whether its input is legal"),
    Flag("aie-combine-redundant-widen-narrow-conversions", SWITCH, "such pairs stay, as crFPConvSat may act on them"),
    Flag("disable-verify", SWITCH, "an embedded IR module is never verified"),
    FlagGroup("TUNING-FLAG", "llc's knobs for passes and heuristics: see docs/tuning-flags.md", _tuning_flags),
]

LLC_FLAGS = [*HELP_FLAGS, *PIPELINE_FLAGS, *PASS_FLAGS, *IGNORED_FLAGS]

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


def open_input(arguments: Arguments, path: str) -> Input:
    return Input(read_source(path), triple(arguments), arguments.text("x"), arguments.number("O", 2))


def build_pipeline(arguments: Arguments, target: Target) -> Pipeline:
    options = {flag.name: arguments.values[flag.name] for flag in PASS_FLAGS if flag.name in arguments.values}
    context = Context(target, arguments.number("O", 2), options)
    passes = _chosen_passes(arguments, context)
    if context.disabled_rules:
        from ..rule_names import require_known

        require_known(arguments.items("gisel-disable-rule"), target)

    def printed(flag: str) -> list[Pass]:
        return passes if arguments.switch(f"{flag}-all") else named_passes(arguments.items(flag), target)

    return Pipeline(
        context,
        passes,
        verify_each=arguments.switch("verify-machineinstrs"),
        print_before=printed("print-before"),
        print_after=printed("print-after"),
        debug=passes if arguments.switch("debug") else _traced_passes(arguments.items("debug-only"), target),
        on_failure=(_stay_quiet, None, _warn)[arguments.number("global-isel-abort", 1)],
        emits_assembly=not any(name in arguments.values for name in ("run-pass", "stop-before", "stop-after")),
    )


def _chosen_passes(arguments: Arguments, context: Context) -> list[Pass]:
    if not arguments.items("run-pass"):
        return standard_passes(context, *map(arguments.text, _LIMITS))
    for limit in filter(arguments.text, _LIMITS):
        raise Error(f"-run-pass cannot be used with -{limit}")
    return named_passes(arguments.items("run-pass"), context.target)


def _traced_passes(names: list[str], target: Target) -> list[Pass]:
    if others := set(names) - PASSES.keys():
        from . import tuning

        silent = others.intersection(tuning.debug_types())
        names = [name for name in names if name not in silent]
    return named_passes(names, target)


def _stay_quiet(error: Error) -> None:
    """The function's "failedISel" is the only sign."""


def _warn(error: Error) -> None:
    print(error.as_warning(), file=sys.stderr)
