"""Finds targets and passes by name. Each is imported only when a run needs it."""

from __future__ import annotations

import os
from importlib import import_module

from .describe.passes import Pass as Pass
from .errors import Error, did_you_mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

    from .describe.target import Target

DEFAULT_TRIPLE = "aie2p"
_TARGETS = "gisel.targets"

VERIFIER = Pass("machineverifier", "Verify generated machine code", "gisel.verify")
PASSES = {
    each.name: each
    for each in [
        Pass("irtranslator", "IRTranslator", "gisel.translate"),
        Pass("legalizer", "Legalizer", "gisel.legalize.engine", sets="legalized"),
        Pass("regbankselect", "RegBankSelect", "gisel.banks.engine", sets="regBankSelected"),
        Pass("instruction-select", "InstructionSelect", "gisel.select.engine", sets="selected"),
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
            needs="noPhis",
            disabled_by="disable-block-placement",
        ),
        Pass("phi-node-elimination", "Eliminate PHI nodes for register allocation", "gisel.emit.allocation.phis"),
        Pass("software-loops", "Count loops with calls in a register", "gisel.emit.expansion.software_loops"),
        Pass("twoaddressinstruction", "Two-Address instruction pass", "gisel.emit.allocation.ties", needs="selected"),
        Pass("register-coalescer", "Register Coalescer", "gisel.emit.allocation.coalescer", needs="noPhis"),
        Pass("greedy", "Greedy Register Allocator", "gisel.emit.allocation.allocator", needs="tiedOpsRewritten"),
        Pass(
            "prologepilog",
            "Prologue/Epilogue Insertion & Frame Finalization",
            "gisel.emit.frames.prologues",
            needs="noVRegs",
        ),
        Pass(
            "postrapseudos", "Post-RA pseudo instruction expansion pass", "gisel.emit.expansion.engine", needs="noVRegs"
        ),
        Pass(
            "machine-cp",
            "Machine Copy Propagation Pass",
            "gisel.emit.copy_propagation",
            needs="noVRegs",
            disabled_by="disable-copyprop",
        ),
        Pass(
            "postmisched",
            "PostRA Machine Instruction Scheduler",
            "gisel.emit.schedule.scheduler",
            needs="noVRegs",
            sets="scheduled",
        ),
        Pass("machine-alignment", "Machine Alignment", "gisel.emit.schedule.alignment"),
        VERIFIER,
    ]
}
_OTHER_NAMES = {"regallocfast": "greedy", "virtregrewriter": "greedy"}


def passes_of(target: Target) -> dict[str, Pass]:
    """A target's own outrank the framework's."""
    return PASSES | target.passes


def find_pass(name: str, target: Target) -> Pass:
    """A pass that a family of targets shares, `FAMILY-x`, also answers to a member's name: `FAMILY2-x`."""
    passes = passes_of(target)
    if name not in passes:
        name = target.other_pass_names.get(name) or _OTHER_NAMES.get(name, name)
    if name in passes:
        return passes[name]
    member, _, job = name.partition("-")
    for known, found in target.passes.items():
        family, _, known_job = known.partition("-")
        if job == known_job and member.startswith(family) and target.name.startswith(family):
            return found
    hint = did_you_mean(name, passes)
    raise Error(f"unknown pass '{name}'{hint}", notes=[f"the passes are {', '.join(passes)}"])


def comes_before(step: Pass, boundary: str, target: Target) -> bool:
    """In the standard pipelines. A built-in pass that they leave out counts as early, and an outside one as late."""
    for names in target.pipelines:
        passes = [find_pass(name, target) for name in names]
        if step in passes:
            return not any(boundary in (each.name, each.sets) for each in passes[: passes.index(step) + 1])
    return step.is_built_in and step is not VERIFIER


def ends_in_assembly(target: Target) -> bool:
    """Only scheduled code can be printed as assembly. A pipeline that stops short of that ends in MIR."""
    return any(find_pass(name, target).sets == "scheduled" for name in target.pipelines[0])


def _folders(holding: str = "__init__") -> list[str]:
    root = import_module(_TARGETS).__path__[0]
    return sorted(name for name in os.listdir(root) if os.path.isfile(os.path.join(root, name, f"{holding}.py")))


def built_in_modules(name: str) -> list[ModuleType]:
    """Those of that name in the built-in targets' folders. Files are looked for, as importing every target is slow."""
    return [import_module(f"{_TARGETS}.{folder}.{name}") for folder in _folders(name)]


def _built_in(name: str) -> Target | None:
    """A folder without a `TARGET` holds what several targets share."""
    return getattr(import_module(f"{_TARGETS}.{name}"), "TARGET", None) if name in _folders() else None


def built_in_targets() -> list[Target]:
    return list(filter(None, map(_built_in, _folders())))


def target_names() -> list[str]:
    """With those of installed packages, which is slow."""
    from .extend import installed

    return list(dict.fromkeys([*(each.name for each in built_in_targets()), *installed.names()]))


def is_target(triple: str) -> bool:
    name = triple.partition("-")[0]
    return _built_in(name) is not None or name in target_names()


def find_target(triple: str, load: Sequence[str] = ()) -> Target:
    """With the rules of the Python files in `load`, it is a copy: the target itself stays as it is."""
    name = triple.partition("-")[0]
    target = _built_in(name)
    if target is None:
        from .extend import installed

        target = installed.find(name)
    if target is None:
        known = target_names()
        hint = did_you_mean(name, known)
        raise Error(f"unknown target triple '{triple}'{hint}", notes=[f"the targets are {', '.join(known)}"])
    if load:
        from .extend import extended

        return extended(target, load)
    return target
