"""`llc`'s tuning flags and debug types that have no counterpart here. They are accepted, and change nothing.

`FLAGS` holds words by topic: `name` is a switch, `name=N` takes a number, `name=TEXT` anything, `name=a|b` one of
those, and `name=false` is a switch that must be off. A flag whose other values would change what a program computes, or
its ABI, is listed with its default only. A `tuning` module in a target's folder adds its own `FLAGS` and `DEBUG_TYPES`.
"""

from __future__ import annotations

import sys

from ..registry import built_in_modules
from .flags import NUMBER, SWITCH, TEXT, Flag

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

    from ..describe.target import Target

FLAGS = {
    "Loops": """
        disable-lsr lsr-complexity-limit=N lsr-insns-cost lsr-drop-solution lsr-exp-narrow lsr-setupcost-depth-limit=N
        lsr-preferred-addressing-mode=none|preindexed|postindexed|all enable-lsr-phielim force-hardware-loops
        force-hardware-loop-phi force-hardware-loop-guard force-nested-hardware-loop hardware-loop-decrement=N
        hardware-loop-counter-bitwidth=N
    """,
    "IR and selection": """
        disable-cgp disable-cgp-branch-opts disable-cgp-select2branch disable-cgp-delete-phis disable-complex-addr-modes
        addr-sink-using-gep disable-preheader-prot disable-constant-hoisting disable-mergeicmps disable-select-optimize
        disable-partial-libcall-inlining fast-isel enable-cse-in-irtranslator enable-cse-in-legalizer
        min-jump-table-entries=N max-jump-table-size=N jump-table-density=N optsize-jump-table-density=N
        jump-is-expensive disable-basic-aa basic-aa-recphi enable-tbaa enable-scoped-noalias
        basic-aa-full-phi-analysis basic-aa-max-lookup-search-depth=N
    """,
    "Machine optimizations": """
        aggressive-machine-cse disable-machine-dce disable-peephole disable-adv-copy-opt
        disable-machine-licm disable-postra-machine-licm hoist-cheap-insts hoist-const-loads
        hoist-const-stores avoid-speculation disable-hoisting-to-hotter-blocks=none|pgo|all disable-machine-sink
        disable-postra-machine-sink machine-sink-split machine-sink-bfi sink-insts-to-avoid-spills disable-early-ifcvt
        early-ifcvt-limit=N stress-early-ifcvt
    """,
    "Blocks": """
        disable-branch-fold branch-fold-placement enable-tail-merge tail-merge-size=N
        tail-merge-threshold=N disable-tail-duplicate disable-early-taildup tail-dup-size=N tail-dup-limit=N
        tail-dup-indirect-size=N tail-dup-placement tail-dup-placement-threshold=N
        tail-dup-placement-aggressive-threshold=N tail-dup-placement-penalty=N force-loop-cold-block
        precise-rotation-cost force-precise-rotation-cost jump-inst-cost=N misfetch-cost=N align-all-blocks=N
        align-all-nofallthru-blocks=N align-loops=N
    """,
    "Pipelining": """
        enable-pipeliner enable-pipeliner-opt-size pipeliner-max=N pipeliner-max-mii=N pipeliner-max-stages=N
        pipeliner-force-ii=N pipeliner-force-issue-width=N pipeliner-ii-search-range=N pipeliner-ignore-recmii
        pipeliner-prune-deps pipeliner-prune-loop-carried pipeliner-enable-copytophi pipeliner-experimental-cg
        pipeliner-mve-cg pipeliner-register-pressure pipeliner-register-pressure-margin=N window-sched=off|on|force
    """,
    "Scheduling": """
        enable-misched enable-post-misched misched=TEXT misched-postra misched-limit=N misched-cluster misched-fusion
        misched-cyclicpath misched-regpressure misched-prera-direction=topdown|bottomup|bidirectional
        misched-postra-direction=topdown|bottomup|bidirectional post-RA-scheduler disable-post-ra
        break-anti-dependencies=critical|all|none enable-aa-sched-mi use-tbaa-in-sched-mi scheditins schedmodel
    """,
    "Register allocation": """
        regalloc=default|basic|fast|greedy|pbqp optimize-regalloc stress-regalloc=N regalloc-csr-first-time-cost=N
        greedy-regclass-priority-trumps-globalness greedy-reverse-local-assignment split-spill-mode=default|size|speed
        enable-local-reassign exhaustive-register-search enable-subreg-liveness join-liveintervals join-globalcopies
        join-splitedges terminal-rule twoaddr-reschedule early-live-intervals disable-phi-elim-edge-splitting
        phi-elim-split-all-critical-edges enable-spill-copy-elim disable-ssc no-stack-coloring enable-shrink-wrap
    """,
    "LLVM's checks and reports": """
        verify-each verify-coalescing verify-regalloc verify-misched verify-dom-info verify-machine-dom-info
        verify-loop-info verify-scev tail-dup-verify stats asm-verbose pass-remarks=TEXT pass-remarks-analysis=TEXT
        pass-remarks-filter=TEXT
    """,
    "At the default only": """
        code-model=small float-abi=default frame-pointer=none disable-tail-calls=false tailcallopt=false
        enable-ipra=false
    """,
}

DEBUG_TYPES = """
    isel gi-combiner gisel-known-bits inline-asm-lowering call-lowering codegenprepare hardware-loops loop-reduce
    machinelicm machine-sink peephole-opt early-ifcvt branch-folder tailduplication pipeliner machine-scheduler
    post-RA-sched regalloc stack-coloring stack-slot-coloring reg-scavenging asm-printer
"""


def flags(modules: Sequence[ModuleType | None] | None = None) -> list[Flag]:
    return [_flag(word) for words in topics(modules).values() for word in words]


def topics(modules: Sequence[ModuleType | None] | None = None) -> dict[str, list[str]]:
    """Those of some `tuning` modules; by default, LLVM's and the built-in targets'."""
    found: dict[str, list[str]] = {}
    for module in _built_in() if modules is None else modules:
        for topic, words in getattr(module, "FLAGS", {}).items():
            found.setdefault(topic, []).extend(words.split())
    return found


def debug_types(target: Target | None = None) -> list[str]:
    modules = [*_built_in(), target.find_module("tuning") if target else None]
    return " ".join(getattr(module, "DEBUG_TYPES", "") for module in modules).split()


def _flag(word: str) -> Flag:
    name, _, value = word.partition("=")
    if value in (SWITCH, NUMBER, TEXT):
        return Flag(name, value, "")
    return Flag(name, SWITCH if value == "false" else TEXT, "", choices=value.split("|"))


def _built_in() -> list[ModuleType]:
    return [sys.modules[__name__], *built_in_modules("tuning")]
