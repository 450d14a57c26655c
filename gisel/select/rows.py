"""One way to match a pattern, with its steps: what the engine tries on an instruction."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..mir.builder import Inserter
from ..mir.instruction import Instr
from .emitting import Computation, Step
from .folding import can_hoist, can_sink, has_effects
from .matching import InstrMatcher, Match, Matcher

if TYPE_CHECKING:
    from .patterns import Pattern


class Row:
    """A pattern has one row for each order of its commutative operands.

    `make_steps` runs at the first match, as it reads the target's instruction tables.
    """

    def __init__(
        self,
        pattern: Pattern,
        places: dict[str, int],
        first_operand: Matcher | None,
        root: InstrMatcher,
        make_steps: Callable[[], tuple[list[Computation], list[Step]]],
    ) -> None:
        self.pattern = pattern
        self.places = places
        self.first_operand = first_operand
        self.root = root
        self.conditions: list[tuple[str, Callable[[Match], bool]]] = [(each.name, each.test) for each in pattern.where]
        self.status_is_dead: bool = not pattern.keeps_status
        self.hoists: bool = pattern.hoists
        self.make_steps = make_steps
        self.has_steps = False
        self.computations: list[Computation] = []
        self.steps: list[Step] = []

    def try_on(self, instr: Instr, match: Match) -> Instr | None:
        """The instruction before which the steps are to go, or None when the row does not apply."""
        match.restart(instr, self.places)
        if self.first_operand is not None and not self.first_operand.accepts(instr.operands[0], match):
            return None
        if not self.root.accepts_operands(instr, match):
            return None
        for name, test in self.conditions:
            if not test(match):
                return _decline(match, f"it needs {name}")
            match.progress += 1
        if not self.has_steps:
            self.computations, self.steps = self.make_steps()
            self.has_steps = True
            return self.try_on(instr, match)
        for computation in self.computations:
            if not computation.run(match):
                return _decline(match, f"{computation.text} has no value")
        for step in self.steps:
            missed = step.misfit(match)
            if missed is not None:
                return _decline(match, f"the immediate of {step.opcode.name} does not fit {missed.name}")
        return _meeting_point(match, self.hoists) if match.folded else instr

    def emit(self, match: Match, inserter: Inserter) -> None:
        for step in self.steps:
            step.emit(match, inserter, self.status_is_dead)


def _meeting_point(match: Match, hoists: bool) -> Instr | None:
    effects = [instr for instr in match.folded if has_effects(instr)]
    if not effects:
        return match.root
    matched = [match.root, *match.folded, *match.passed_through]
    sinks = all(can_sink(instr, match.root, matched, instr in match.unordered) for instr in effects)
    if (hoists or not sinks) and len(effects) == 1 and can_hoist(match.root, effects[0], match.hoisted):
        return effects[0]
    if sinks:
        return match.root
    return _decline(match, f"{effects[0].operation.name} cannot move across what lies between the two")


def _decline(match: Match, reason: str) -> Instr | None:
    match.refuser = Matcher(reason, -1)
    return None
