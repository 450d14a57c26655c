"""Finds hidden legalizer rules, and takes everything legal through banks, selection and the emulator."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

import attrs

from ..banks.engine import run as select_banks
from ..check.trial import Sampling
from ..check.verdicts import DIFFERS
from ..describe.context import Context
from ..describe.target import Target
from ..emulate.meanings import Unsupported
from ..errors import Error
from ..generic.opcodes import G_SEXT_INREG
from ..legalize.query import Query, typed_operands
from ..legalize.rules import Legality, LegalityRule
from ..mir.opcode import CALLS_INTRINSIC, LOADS, STORES, Opcode
from ..mir.operands import FLOAT_PREDICATES, INT_PREDICATES, Predicate
from ..mir.types import NO_TYPE, S32, S64, Type, scalar
from ..select.engine import run as select
from .building import Built
from .fillings import Filling
from .findings import BROKEN, HIDDEN, MISFIT, UNSELECTABLE, WRONG, Finding, listed
from .probes import all_types, allows, part_count
from .running import difference, evidence, judge, listing, objection
from .sketch import Sketch

_MOST_PARTS = 64


class LegalityChecker:
    def __init__(self, target: Target, sampling: Sampling) -> None:
        self.target = target
        self._sampling = sampling
        self._legality = target.table("legality", Legality)
        chained = [opcode for opcode in target.opcodes if self._legality.chain(opcode)]
        self.opcodes = [opcode for opcode in chained if not opcode.has(CALLS_INTRINSIC)]

    def hidden_rules(self, opcodes: Sequence[Opcode]) -> Iterator[Finding]:
        """One line may serve several opcodes, and counts as hidden only if it serves none."""
        reached: set[str] = set()
        hidden: dict[str, Finding] = {}
        for opcode in opcodes:
            chain = self._legality.chain(opcode)
            waiting = [rule for rule in chain if rule.source not in reached]
            examples: dict[LegalityRule, tuple[LegalityRule, Query]] = {}
            for query in _queries(opcode, all_types(self.target)):
                if not waiting:
                    break
                for rule in [each for each in waiting if _holds(each, query)]:
                    first = next(each for each in chain if _holds(each, query))
                    if (first is rule or rule not in examples) and _is_valid(query):
                        examples[rule] = (first, query)
                        if first is rule:
                            waiting.remove(rule)
                            reached.add(rule.source)
            for rule in waiting:
                if rule in examples and not self.target.overrides(examples[rule][0], rule):
                    first, query = examples[rule]
                    message = f"{rule.name} is hidden: {first} takes {query}, and earlier rules all the rest"
                    hidden.setdefault(rule.source, Finding(HIDDEN, rule.source, message))
        return (finding for source, finding in hidden.items() if source not in reached)

    def check_legal(self, opcode: Opcode) -> list[Finding]:
        chain = self._legality.chain(opcode)
        findings: list[Finding] = []
        refused: dict[str, list[str]] = {}
        for rule, query in self._legal_queries(opcode, chain):
            for predicate in _predicates(opcode):
                subject = f"{query}{f' ({predicate.name})' if predicate else ''}"
                try:
                    findings += self._run(rule, query, predicate, subject)
                except Unsupported:
                    continue  # A missing meaning has a finding of its own.
                except Error:
                    refused.setdefault(rule.source, []).append(subject.removeprefix(f"{opcode} "))
                except Exception as failure:
                    findings.append(Finding(BROKEN, rule.source, f"{subject}: {type(failure).__name__}: {failure}"))
        for source, subjects in refused.items():
            message = f"{opcode} is legal for {listed(subjects, '; ')}, which no bank or pattern accepts"
            findings.append(Finding(UNSELECTABLE, source, message))
        return findings

    def _legal_queries(self, opcode: Opcode, chain: list[LegalityRule]) -> Iterator[tuple[LegalityRule, Query]]:
        """Of the alignments at which an access is legal, only the least: it asks the most of a pattern."""
        legal = [rule for rule in chain if rule.action == "legal"]
        seen: set[tuple[object, ...]] = set()
        for query in _queries(opcode, all_types(self.target)) if legal else ():
            key = (*query.types, query.memory, query.immediate)
            if key not in seen and any(_holds(rule, query) for rule in legal) and _is_valid(query):
                first = next(rule for rule in chain if _holds(rule, query))
                if first.action == "legal":
                    seen.add(key)
                    yield first, query

    def _run(self, rule: LegalityRule, query: Query, predicate: Predicate | None, subject: str) -> list[Finding]:
        sketch, types = Sketch.of_opcode(query.opcode, query.types)
        for hole in sketch.holes:
            hole.exact = predicate if hole.kind == "pred" else None
        filling = Filling(types, accessed=query.memory, alignment=query.alignment)
        if query.immediate:
            filling = attrs.evolve(filling, numbers={sketch.holes[-1]: query.immediate})
        source, selected = (Built(sketch, filling, self.target).function for _ in range(2))
        if objection(source, self.target):
            return []
        select_banks(selected, Context(self.target))
        select(selected, Context(self.target))
        if problem := objection(selected, self.target):
            message = f"{subject} is legal, but is selected with operands that do not fit: {problem}"
            return [Finding(MISFIT, rule.source, message, (listing("after", selected),))]
        verdict = judge(source, selected, self.target, self._sampling)
        if verdict.verdict != DIFFERS:
            return []
        message = f"{subject} is legal, but selecting it changes {difference(verdict)}"
        return [Finding(WRONG, rule.source, message, tuple(evidence(verdict, source, selected)))]


def _holds(rule: LegalityRule, query: Query) -> bool:
    """A condition may count on the rules before it, and on the verifier, to keep some types away."""
    try:
        return rule.condition.holds(query)
    except (ArithmeticError, LookupError):
        return False


def _queries(opcode: Opcode, types: list[Type]) -> Iterator[Query]:
    count = len(typed_operands(opcode))
    if opcode.has(LOADS | STORES) and count == 2 and len(opcode.results + opcode.inputs) == 2:
        addresses = [type for type in types if type.is_pointer]
        for value, address in product(types, addresses):
            narrower = [scalar(bits) for bits in (1, 8, 16, 20, 24, 32, 64) if value.is_scalar and bits < value.bits]
            if value.lane_bits > 8 and value.is_vector:
                narrower.append(value.with_lane_bits(value.lane_bits // 2))
            for memory, alignment in product([value, *narrower], (1, 2, 4, 8, 16, 32, 64)):
                yield Query(opcode, [value, address], memory, alignment)
        return
    # A third type is always that of an index or a size.
    for chosen in product(*[types, types, *[[S32, types[2], S64]] * count][:count]):
        for immediate in (1, 8, 16, 20, 32, 48) if opcode is G_SEXT_INREG else (0,):
            if immediate < max([1, *(type.lane_bits for type in chosen)]):
                yield Query(opcode, list(chosen), immediate=immediate)


def _is_valid(query: Query) -> bool:
    opcode, types = query.opcode, query.types
    parts = part_count(opcode, types) if any(slot.repeats for slot in opcode.results + opcode.inputs) else 1
    results, inputs = (
        [
            types[slot.type_index] if slot.type_index >= 0 else NO_TYPE
            for slot in slots
            for _ in range(parts if slot.repeats else 1)
        ]
        for slots in (opcode.results, opcode.inputs)
    )
    return parts <= _MOST_PARTS and allows(opcode, results, inputs)


def _predicates(opcode: Opcode) -> list[Predicate | None]:
    if not any(slot.kind == "pred" for slot in opcode.inputs):
        return [None]
    return [*(FLOAT_PREDICATES if opcode.name == "G_FCMP" else INT_PREDICATES).values()]
