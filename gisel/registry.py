"""Finds targets and passes by name. Each is imported only when a run needs it."""

from __future__ import annotations

import os
from importlib import import_module

from .errors import Error, did_you_mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .describe.context import Context
    from .describe.target import Target
    from .mir.function import Function

DEFAULT_TRIPLE = "aie2p"
_TARGETS = "gisel.targets"
_COMBINES = f"{_TARGETS}.aie.combines"
_ADDRESSING = f"{_TARGETS}.aie.combines.addressing"


class Pass:
    """`module`, or the object `module:NAME`, has `run(function, context)`. The property `sets` holds afterwards.

    The flag `disabled_by` takes it out of a standard pipeline.
    """

    def __init__(self, name: str, title: str, module: str, sets: str = "", disabled_by: str = "") -> None:
        self.disabled_by = disabled_by
        self.name = name
        self.title = title
        self.module = module
        self.sets = sets

    def load(self) -> Any:
        module, _, name = self.module.partition(":")
        return getattr(import_module(module), name) if name else import_module(module)

    def run(self, function: Function, context: Context) -> None:
        self.load().run(function, context)
        if self.sets:
            function.properties.add(self.sets)


VERIFIER = Pass("machineverifier", "Verify generated machine code", "gisel.verify")
PASSES = {
    each.name: each
    for each in [
        Pass("irtranslator", "IRTranslator", "gisel.translate"),
        Pass("aie-addrspace-flattening", "AIE Address Space Flattening", f"{_TARGETS}.aie.optimize.address_spaces"),
        Pass("aie-duplicate-PHI-elimination", "AIE Eliminate Duplicate PHI Pass", f"{_COMBINES}.duplicate_phis"),
        Pass("legalizer", "Legalizer", "gisel.legalize.engine", sets="legalized"),
        Pass("aie-cluster-base-address", "AIE Base Address Clustering Optimization", f"{_ADDRESSING}.chains"),
        Pass("aie-ptr-mod-opt", "AIE Pointer Modifier Optimization", f"{_ADDRESSING}.modes"),
        Pass("regbankselect", "RegBankSelect", "gisel.banks.engine", sets="regBankSelected"),
        Pass("instruction-select", "InstructionSelect", "gisel.select.engine", sets="selected"),
        Pass("aie-prelegalizer-combiner", "AIEPreLegalizerCombiner", f"{_COMBINES}:PRELEGALIZER"),
        Pass("aie-postlegalizer-generic-combiner", "AIE Post Legalizer Generic Combiner", f"{_COMBINES}:GENERIC"),
        Pass("aie-postlegalizer-custom-combiner", "AIE Post Legalizer Custom Combiner", f"{_COMBINES}:CUSTOM"),
        Pass("aie-postlegalizer-final-combiner", "AIE Post Legalizer Final Combiner", f"{_COMBINES}:FINAL"),
        Pass("aie-preisel-combiner", "AIEPreISelCombiner", f"{_COMBINES}:PREISEL"),
        Pass("aie-post-select-optimize", "AIE Post Select Optimizer", f"{_TARGETS}.aie.optimize.after_selection"),
        Pass("dead-mi-elimination", "Remove dead machine instructions", "gisel.optimize.dead_instructions"),
        Pass("finalize-isel", "Finalize ISel and expand pseudo-instructions", "gisel.optimize.finalize"),
        Pass(
            "machine-cse",
            "Machine Common Subexpression Elimination",
            "gisel.optimize.common_expressions",
            disabled_by="disable-machine-cse",
        ),
        Pass(
            "block-placement",
            "Branch Probability Basic Block Placement",
            "gisel.emit.placement",
            disabled_by="disable-block-placement",
        ),
        Pass("phi-node-elimination", "Eliminate PHI nodes for register allocation", "gisel.emit.allocation.phis"),
        Pass("software-loops", "Count loops with calls in a register", "gisel.emit.expansion.software_loops"),
        Pass("twoaddressinstruction", "Two-Address instruction pass", "gisel.emit.allocation.ties"),
        Pass("register-coalescer", "Register Coalescer", "gisel.emit.allocation.coalescer"),
        Pass("greedy", "Greedy Register Allocator", "gisel.emit.allocation.allocator"),
        Pass("prologepilog", "Prologue/Epilogue Insertion & Frame Finalization", "gisel.emit.frames.prologues"),
        Pass("postrapseudos", "Post-RA pseudo instruction expansion pass", "gisel.emit.expansion.engine"),
        Pass(
            "machine-cp", "Machine Copy Propagation Pass", "gisel.emit.copy_propagation", disabled_by="disable-copyprop"
        ),
        Pass("postmisched", "PostRA Machine Instruction Scheduler", "gisel.emit.schedule.scheduler", sets="scheduled"),
        Pass("machine-alignment", "Machine Alignment", "gisel.emit.schedule.alignment"),
        VERIFIER,
    ]
}


_OTHER_NAMES = {"regallocfast": "greedy", "virtregrewriter": "greedy", "aie-machine-alignment": "machine-alignment"}


def find_pass(name: str, target: Target) -> Pass:
    """A pass that a family of targets shares, `FAMILY-x`, also answers to a member's name: `FAMILY2-x`."""
    name = _OTHER_NAMES.get(name, name)
    if name in PASSES:
        return PASSES[name]
    member, _, job = name.partition("-")
    for known, found in PASSES.items():
        family, _, known_job = known.partition("-")
        if job == known_job and member.startswith(family) and target.name.startswith(family):
            return found
    hint = did_you_mean(name, PASSES)
    raise Error(f"unknown pass '{name}'{hint}", notes=[f"the passes are {', '.join(PASSES)}"])


def _folders() -> list[str]:
    root = import_module(_TARGETS).__path__[0]
    return sorted(name for name in os.listdir(root) if os.path.isfile(os.path.join(root, name, "__init__.py")))


def _target_in(folder: str) -> Target | None:
    """A folder without a `TARGET` holds what several targets share."""
    target: Target | None = getattr(import_module(f"{_TARGETS}.{folder}"), "TARGET", None)
    return target


def target_names() -> list[str]:
    return [folder for folder in _folders() if _target_in(folder)]


def find_target(triple: str) -> Target:
    name = triple.partition("-")[0]
    target = _target_in(name) if name in _folders() else None
    if target is None:
        known = target_names()
        hint = did_you_mean(name, known)
        raise Error(f"unknown target triple '{triple}'{hint}", notes=[f"the targets are {', '.join(known)}"])
    return target
