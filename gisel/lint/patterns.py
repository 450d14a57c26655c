"""Builds a function from each pattern's own source, selects it and runs it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import attrs

from ..check.trial import Sampling
from ..check.verdicts import DIFFERS, EQUAL, UNSUPPORTED, VACUOUS
from ..describe.context import Context, Tracer
from ..describe.rule import Rule
from ..describe.target import Target
from ..emulate.meanings import Unsupported
from ..errors import Error
from ..generic.opcodes import COPY, G_CONSTANT
from ..mir.instruction import Instr
from ..mir.opcode import Opcode
from ..select.engine import run as select
from ..select.matching import Match
from ..select.patterns import Pattern
from ..select.rows import Row
from ..select.table import PatternTable
from ..select.translation import Translator
from ..verify.operands import WORD_BITS
from .building import Built
from .fillings import Filler, Filling, numbers_for
from .findings import AMBIGUOUS, BROKEN, HIDDEN, MISFIT, UNMATCHED, WRONG, Finding
from .running import difference, evidence, judge, listing, objection
from .sketch import Sketch

_MOST_ATTEMPTS, _OVERLAP_ATTEMPTS = 1500, 24


@attrs.frozen
class Outcome:
    """`verdict` is the emulator's best, or "" if the pattern was not run."""

    findings: list[Finding]
    verdict: str = ""


@attrs.frozen(eq=False)
class Entry:
    """A pattern with its rows, the sketch of the first, and the operations in that."""

    pattern: Pattern
    rows: list[Row]
    sketch: Sketch
    operations: frozenset[Opcode]


class _Fired(Tracer):
    def __init__(self) -> None:
        self.on: dict[Instr, Rule] = {}

    def applying(self, rule: Rule, instr: Instr) -> None:
        self.on[instr] = rule


class PatternChecker:
    """`broken` has a finding for each pattern that cannot even be read. `entries` are the others."""

    def __init__(self, target: Target, sampling: Sampling) -> None:
        self.target = target
        self.entries: list[Entry] = []
        self.broken: list[Finding] = []
        self.broken_roots: set[str] = set()
        self._sampling = sampling
        self._filler = Filler(target)
        self._by_root: dict[Opcode, list[Entry]] = {}
        table = target.table("patterns", PatternTable)
        self._match = Match(Instr(COPY, [], 0), table.classes, Context(target))
        for pattern in table.all_patterns():
            try:
                rows = Translator(pattern, table).rows()
                sketch = Sketch.of_row(rows[0])
            except (KeyError, TypeError, IndexError) as failure:
                self.broken.append(Finding(BROKEN, pattern.source, f"{pattern.name}: {failure.args[0]}"))
                self.broken_roots.add(str(pattern.root.operation))
                continue
            self.entries.append(Entry(pattern, rows, sketch, frozenset(node.operation for node in sketch.nodes)))
            self._by_root.setdefault(rows[0].root.operation, []).append(self.entries[-1])

    def check(self, entry: Entry) -> Outcome:
        if str(entry.pattern.root.operation) in self.broken_roots:
            return Outcome([])
        try:
            return self._check(entry)
        except Exception as failure:
            reason = failure.message if isinstance(failure, Error) else f"{type(failure).__name__}: {failure}"
            return Outcome([_finding(BROKEN, entry, f"cannot be run: {reason}")])

    def example(self, entry: Entry) -> Filling | None:
        """One that the pattern is the first to match."""
        rivals = self._rivals(entry)
        matched = self._matched(entry, [])
        return next((filling for filling, built in matched if self._first_to_match(rivals, built) is None), None)

    def _check(self, entry: Entry) -> Outcome:
        rivals = self._rivals(entry)
        refusals: list[str] = []
        winners: dict[Entry, Built] = {}
        for filling, built in self._matched(entry, refusals):
            winner = self._first_to_match(rivals, built)
            if winner is None:
                outcome = self._run_variants(entry, filling, rivals)
                return Outcome([*outcome.findings, *self._overlaps(entry, rivals)], outcome.verdict)
            winners.setdefault(winner, built)
        if any(self.target.overrides(winner.pattern, entry.pattern) for winner in winners):
            return Outcome([])
        if winners:
            names = " and ".join(repr(winner.pattern) for winner in winners)
            example = listing("as in", next(iter(winners.values())).function)
            return Outcome([_finding(HIDDEN, entry, f"is hidden by {names}", example)])
        reason = next(iter(refusals), "no types, banks and constants meet its guards and the verifier's demands")
        return Outcome([_finding(UNMATCHED, entry, f"matches nothing that lint can build: {reason}")])

    def _rivals(self, entry: Entry) -> list[Entry]:
        """The earlier patterns that could match what this one describes."""
        family = self._by_root[entry.rows[0].root.operation]
        present = entry.operations | {COPY, G_CONSTANT}
        return [each for each in family[: family.index(entry)] if each.operations <= present]

    def _matched(self, entry: Entry, refusals: list[str]) -> Iterator[tuple[Filling, Built]]:
        """Valid functions that the pattern matches."""
        for likely in (True, False):
            for filling in islice(self._filler.fillings(entry.sketch, likely), _MOST_ATTEMPTS):
                built = Built(entry.sketch, filling, self.target)
                if refusal := self._refusal(entry, built):
                    refusals.append(refusal)
                else:
                    yield filling, built

    def _refusal(self, entry: Entry, built: Built) -> str:
        if entry.rows[0].try_on(built.root, self._match) is None:
            return self._match.refuser.wants if self._match.refuser else "it declines"
        return objection(built.function, self.target)

    def _first_to_match(self, entries: list[Entry], built: Built) -> Entry | None:
        return next((each for each in entries if any(row.try_on(built.root, self._match) for row in each.rows)), None)

    def _overlaps(self, entry: Entry, rivals: list[Entry]) -> Iterator[Finding]:
        """Within a file, order is a choice that shows. Across files it may put only a special case first."""
        distant = [rival for rival in rivals if rival.pattern.file != entry.pattern.file]
        distant = [rival for rival in distant if not self.target.overrides(rival.pattern, entry.pattern)]
        for built in self._examples(entry) if distant else ():
            rival = self._first_to_match(rivals, built)
            if rival is not None and rival in distant:
                distant.remove(rival)
                if not all(self._first_to_match([entry], own) for own in self._examples(rival)):
                    message = f"overlaps {rival.pattern}, and neither is a special case of the other"
                    yield _finding(AMBIGUOUS, entry, message, listing("both match", built.function))

    def _examples(self, entry: Entry) -> Iterator[Built]:
        for filling in islice(self._filler.fillings(entry.sketch, likely=True), _OVERLAP_ATTEMPTS):
            built = Built(entry.sketch, filling, self.target)
            if not self._refusal(entry, built):
                yield built

    def _run_variants(self, entry: Entry, filling: Filling, rivals: list[Entry]) -> Outcome:
        """The filling itself, and with its constants at each end of their ranges."""
        outcome = self._run(entry, filling)
        tried = [filling.numbers]
        for end in (1, 2):
            ends = {hole: numbers_for(hole)[: end + 1][-1] for hole in filling.numbers}
            if outcome.findings or outcome.verdict == UNSUPPORTED or ends in tried:
                continue
            tried.append(ends)
            variant = attrs.evolve(filling, numbers=ends)
            built = Built(entry.sketch, variant, self.target)
            if not self._refusal(entry, built) and self._first_to_match(rivals, built) is None:
                further = self._run(entry, variant)
                outcome = further if further.verdict != VACUOUS else outcome
        return outcome

    def _run(self, entry: Entry, filling: Filling) -> Outcome:
        source, selected = (Built(entry.sketch, filling, self.target) for _ in range(2))
        before = listing("before", source.function)
        fired = _Fired()
        select(selected.function, Context(self.target, tracer=fired))
        if fired.on.get(selected.root) is not entry.pattern:
            taker = fired.on.get(selected.root, "the selector itself")
            return Outcome([_finding(HIDDEN, entry, f"is hidden by {taker}", before)])
        if problem := _narrow_class(entry, filling) or objection(selected.function, self.target):
            after = listing("after", selected.function)
            return Outcome([_finding(MISFIT, entry, f"emits operands that do not fit: {problem}", before, after)])
        try:
            verdict = judge(source.function, selected.function, self.target, self._sampling)
        except Unsupported:
            return Outcome([], UNSUPPORTED)
        if verdict.verdict == DIFFERS:
            notes = evidence(verdict, source.function, selected.function)
            return Outcome([_finding(WRONG, entry, f"changes {difference(verdict)}", *notes)], DIFFERS)
        return Outcome([], EQUAL if verdict.defined else VACUOUS)


def _narrow_class(entry: Entry, filling: Filling) -> str:
    """The selector copies a value into any class, and the copy would drop the bits that do not fit."""
    for step in entry.rows[0].make_steps()[1]:
        for operand in step.results + step.inputs:
            hole = entry.sketch.by_place.get(operand.place)
            if hole is None or hole.is_constant or hole not in filling.types:
                continue
            type = filling.types[hole]
            for regclass in (operand.forced, operand.declared if operand.sub is None else None):
                if regclass is not None and type.bits > max(regclass.bits, WORD_BITS):
                    return f"{step.opcode.name} takes a {type} in {regclass}, which has {regclass.bits} bits"
    return ""


def _finding(kind: str, entry: Entry, message: str, *notes: str) -> Finding:
    return Finding(kind, entry.pattern.source, f"{entry.pattern.name} {message}", notes)
