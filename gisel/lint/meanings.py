"""Finds what the emulator could not run, and counts what it can."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import import_module

from ..describe.rule import Rule
from ..describe.target import Target
from ..emulate.meanings import BASES, semantics_of
from ..generic.opcodes import G_PHI, PHI
from ..legalize.rules import Legality
from ..mir.opcode import CALLS_INTRINSIC, Opcode
from .findings import MEANINGLESS, Finding
from .patterns import Entry


def own_intrinsics(target: Target) -> list[Opcode]:
    return [each for each in target.intrinsics if each.name.startswith(f"llvm.{target.name}.")]


def needed_operations(target: Target, entries: Sequence[Entry]) -> dict[Opcode, Rule]:
    """Whatever is legal, is matched or is emitted, and the target's intrinsics. Each with a rule that needs it."""
    needs: dict[Opcode, Rule] = {}
    for entry in entries:
        emitted = [step.opcode for step in entry.rows[0].make_steps()[1]]
        for operation in (*(node.operation for node in entry.sketch.nodes), *emitted):
            needs.setdefault(operation, entry.pattern)
    legality = target.table("legality", Legality)
    for opcode in target.opcodes:
        for rule in legality.chain(opcode):
            if rule.action == "legal" and not opcode.has(CALLS_INTRINSIC):
                needs.setdefault(opcode, rule)
    # A declaration keeps no line, so the place to add the meaning stands in for it.
    table = Rule("meanings")
    table.file, table.line = import_module(".semantics", target.package).__file__ or target.package, 1
    for intrinsic in own_intrinsics(target):
        needs.setdefault(intrinsic, table)
    return {operation: rule for operation, rule in needs.items() if operation not in (G_PHI, PHI)}


def missing_meanings(target: Target, needs: dict[Opcode, Rule]) -> Iterator[Finding]:
    semantics = semantics_of(target)
    for operation, rule in needs.items():
        if semantics.find(operation) is None:
            yield Finding(MEANINGLESS, rule.source, f"{operation.name} has no meaning")


def count_bases(target: Target, needs: dict[Opcode, Rule]) -> dict[str, int]:
    """Of the target's own operations: LLVM's are all documented."""
    generic = {each.name for each in import_module("gisel.generic.opcodes").declarations(target)}
    own = [operation for operation in needs if operation.name not in generic]
    counts = Counter(meaning.basis for meaning in map(semantics_of(target).find, own) if meaning)
    return {basis: counts[basis] for basis in BASES}
