"""How a file's entries join each of a target's tables: checked at once, and ahead of the target's own.

A table's module is imported only for a file that has entries for it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from ..describe.opcodes import Declaration
from ..describe.passes import Pass
from ..describe.rule import RULE_NAMES
from ..describe.target import Target
from ..errors import Error, did_you_mean
from ..faults import laid_on
from ..mir.opcode import CALLS_INTRINSIC, INTRINSIC, Opcode
from .files import RuleFile

if TYPE_CHECKING:
    from ..combine.rules import Combines
    from ..legalize.rules import LegalityRule

_ADDED_COMBINER = "prelegalizer-combiner"


def _declare(table: str, target: Target, file: RuleFile) -> None:
    def accept(entry: Declaration) -> None:
        is_intrinsic = bool(entry.traits & INTRINSIC)
        if is_intrinsic != (table == "intrinsics"):
            raise Error(f"{entry.name} belongs in '{'intrinsics' if is_intrinsic else 'instructions'}'")
        entry.name = _full_name(entry.name, target)
        if is_intrinsic and "." not in entry.name:
            raise Error(f"an intrinsic is named in full, or as '.{entry.name}' for 'llvm.{target.name}.{entry.name}'")
        (target.intrinsics if is_intrinsic else target.opcodes).override(entry.build(target))

    file.entries(table, target, Declaration, accept)


def _legality(target: Target, file: RuleFile) -> None:
    from ..legalize.rules import Chain, Legality

    added: dict[Opcode, list[LegalityRule]] = {}

    def chain(*opcodes: Opcode | str) -> Chain:
        found = [each if isinstance(each, Opcode) else _operation(each, target) for each in opcodes]
        return Chain({each: added.setdefault(each, []) for each in found})

    file.functions["legality"](target, chain)
    for opcode, rules in added.items():
        for rule in rules:
            # The names are made of the opcode and the verb, so the target may have the same ones.
            rule.name = f"{file.stem}.{rule.name}"
            RULE_NAMES.add(rule.name)
        target.table("legality", Legality).put_first(opcode, rules)


def _combines(target: Target, file: RuleFile) -> None:
    from ..combine.rules import Combines

    added: dict[str, Combines] = {}

    def of_pass(name: str = "") -> Combines:
        return added.setdefault(_combiner_named(name, target), Combines())

    file.functions["combines"](target, of_pass)
    for name, combines in added.items():
        step = target.passes[name]
        target.passes[name] = Pass(name, step.title, step.load().after(combines.rules), step.sets, step.disabled_by)


def _combiner_named(name: str, target: Target) -> str:
    """Without a name, the one before the legalizer. A target that has none there gets one."""
    from ..combine.rules import CombinerPass

    order = list(target.pipelines[1])
    known = [each for each in order if each in target.passes and isinstance(target.passes[each].load(), CombinerPass)]
    if name:
        _require("combiner", name, known, target)
        return name
    legalizer = order.index("legalizer")
    if known and order.index(known[0]) < legalizer:
        return known[0]
    target.passes[_ADDED_COMBINER] = Pass(_ADDED_COMBINER, "PreLegalizerCombiner", CombinerPass(target.package, ()))
    target.pipelines = (target.pipelines[0], [*order[:legalizer], _ADDED_COMBINER, *order[legalizer:]])
    return _ADDED_COMBINER


def _banks(target: Target, file: RuleFile) -> None:
    from ..banks.rules import EVERY, BankRules
    from ..mir.registers import Bank

    added, table = BankRules(), target.table("banks", BankRules)
    file.functions["banks"](target, added)
    table.homes[:0] = added.homes
    for theirs, ours in ((added.mappings, table.mappings), (added.alternatives, table.alternatives)):
        for name, mappings in theirs.items():
            for mapping in mappings:
                with laid_on(mapping.file, mapping.line):
                    operation = _operation(name, target)
                    for operand, bank in mapping.banks.items():
                        if not isinstance(bank, Bank):
                            raise Error(f"{bank!r} is no bank; the target's are in target.registers.banks")
                        if operand != EVERY and not operation.has(CALLS_INTRINSIC):
                            _require_operand(operand, operation)
            ours.setdefault(_full_name(name, target), [])[:0] = mappings


def _patterns(target: Target, file: RuleFile) -> None:
    from ..select.patterns import Pattern
    from ..select.table import PatternTable
    from ..select.translation import Translator

    table = target.table("patterns", PatternTable)

    def accept(pattern: Pattern) -> None:
        for row in Translator(pattern, table).rows():
            row.make_steps()

    table.add(file.entries("patterns", target, Pattern, accept), first=True)


def _meanings(target: Target, file: RuleFile) -> None:
    from ..emulate.meanings import Meaning, semantics_of

    def accept(meaning: Meaning) -> None:
        for name in meaning.names.split():
            semantics_of(target).override(_operation(name, target), meaning)

    file.entries("meanings", target, Meaning, accept)


def _syntax(target: Target, file: RuleFile) -> None:
    from ..describe.syntax import Spelling, syntax_of
    from ..describe.tuples import tuples_of

    def accept(spelling: Spelling) -> None:
        syntax, opcode = syntax_of(target), _operation(spelling.opcode, target)
        _require("slot", spelling.slot, syntax.fillers, target)
        for field in re.findall(r"\{(\w*)\}", spelling.text):
            if not tuples_of(target).named(opcode, field):
                _require_operand(field, opcode)
        syntax.spellings[spelling.opcode] = spelling

    file.entries("syntax", target, Spelling, accept)


def _timing(target: Target, file: RuleFile) -> None:
    from ..describe.timing import Row, also, timings_of

    def accept(row: Row) -> None:
        if not any(re.fullmatch(row.names, name) for name in target.opcodes.names()):
            raise Error(f"'{row.names}' matches no instruction{did_you_mean(row.names, target.opcodes.names())}")

    rows, table = file.entries("timing", target, Row, accept), timings_of(target)
    # Of the `timed` rows the first counts, and of the `also` rows the last.
    additions = [row for row in rows if isinstance(row, also)]
    table.rows = [*(row for row in rows if row not in additions), *table.rows, *additions]


def _full_name(name: str, target: Target) -> str:
    return f"llvm.{target.name}{name}" if name.startswith(".") else name


def _operation(name: str, target: Target) -> Opcode:
    name = _full_name(name, target)
    kind, table = ("intrinsic", target.intrinsics) if "." in name else ("opcode", target.opcodes)
    if table.find(name) is None:
        _require(kind, name, table.names(), target)
    return table[name]


def _require_operand(name: str, operation: Opcode) -> None:
    _require("operand", name, [slot.name for slot in (*operation.results, *operation.inputs)], operation)


def _require(kind: str, name: str, known: Iterable[str], owner: Target | Opcode) -> None:
    if name not in known:
        raise Error(f"{owner.name} has no {kind} '{name}'{did_you_mean(name, known)}")


# In this order, so that every file's rules can name every file's declarations.
TABLES: dict[str, Callable[[Target, RuleFile], None]] = {
    "instructions": partial(_declare, "instructions"),
    "intrinsics": partial(_declare, "intrinsics"),
    "legality": _legality,
    "combines": _combines,
    "banks": _banks,
    "patterns": _patterns,
    "meanings": _meanings,
    "syntax": _syntax,
    "timing": _timing,
}
