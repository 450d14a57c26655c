"""Makes random functions. One is decided by its seed, its number, and the rules that it is asked to aim at."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from random import Random

from ..describe.rule import Rule
from ..describe.target import Target
from ..generic.forms import FLOAT, FORMS, MEMORY
from ..mir.function import Function
from . import control, operations
from .aims import Aims
from .draft import Draft
from .grafts import Grafts
from .habits import Shape, habits_of
from .shapes import SHAPES, VECTOR_SHAPES
from .typings import OPCODE_NAMES, draw_query, effort, needs_vectors

_EVERYDAY = {
    f"G_{name}" for name in "ADD SUB MUL AND OR XOR SHL LSHR ASHR ICMP SELECT ZEXT SEXT TRUNC FADD FMUL".split()
}
_MOVES = (1, 1, 2, 2, 2, 3, 3, 4)
_DEEPEST = 2
_EASY, _MOST_EFFORT = 3, 300


class Generator:
    """`aimable` are the rules for which it can write an instruction."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._habits = habits = habits_of(target)
        self.aims = Aims(target, habits)
        self._grafts = Grafts(target, habits)
        self._patterns = list(self._grafts.entries)
        self._legality_rules = list(self.aims.opcodes)
        self.aimable = [*self._legality_rules, *self._patterns]
        names = [name for name in OPCODE_NAMES if habits.vector_bits or not needs_vectors(name)]
        self._opcodes = [target.opcodes[name] for name in names]
        self._opcode_weights = list(accumulate(map(_weight, names)))
        moves: dict[Shape, float] = {
            self._instruction: 36,
            self._legality_rule: 3,
            self._pattern: 18 if self._patterns else 0,
            self._branch: 4,
            self._loop: 3,
            **SHAPES,
            **(VECTOR_SHAPES if habits.vector_bits else {}),
            **habits.shapes,
        }
        self._moves, self._move_weights = list(moves), list(accumulate(moves.values()))

    def function(self, seed: int, number: int, wanted: Sequence[Rule] = ()) -> Function:
        d = self.draft(seed, number)
        count = d.random.choice(_MOVES)
        places = d.random.choices(range(count), k=len(wanted))
        for place in range(count):
            aimed = [rule for rule, at in zip(wanted, places, strict=True) if at == place]
            for rule in aimed:
                self.aim(d, rule)
            if not aimed:
                self._move(d)
        # A rule may be out of reach, and then nothing is written for it.
        while d.function.blocks[0].first is None and not d.function.blocks[1:]:
            self._move(d)
        return d.finish()

    def draft(self, seed: int, number: int) -> Draft:
        return Draft(self._target, self._habits, Random(f"{seed} {number}"), f"fuzz_{number}")

    def aim(self, d: Draft, rule: Rule) -> None:
        if rule in self._grafts.entries:
            self._grafts.write(d, rule)
        elif examples := self.aims.examples(rule):
            operations.write(d, d.random.choice(examples))

    def _move(self, d: Draft) -> None:
        d.random.choices(self._moves, cum_weights=self._move_weights)[0](d)

    def _instruction(self, d: Draft) -> None:
        [opcode] = d.random.choices(self._opcodes, cum_weights=self._opcode_weights)
        while query := draw_query(opcode, d.palette):
            # A fault seldom needs much code to show, so a query is taken the more rarely the longer it would take.
            if self.aims.is_native(query) or (effort(query) < _MOST_EFFORT and d.chance(_EASY / effort(query))):
                operations.write(d, query)
                return

    def _legality_rule(self, d: Draft) -> None:
        self.aim(d, d.random.choice(self._legality_rules))

    def _pattern(self, d: Draft) -> None:
        self.aim(d, d.random.choice(self._patterns))

    def _branch(self, d: Draft) -> None:
        if d.depth < _DEEPEST:
            control.branch(d, self._move)

    def _loop(self, d: Draft) -> None:
        if d.depth < _DEEPEST:
            control.loop(d, self._move)


def _weight(name: str) -> float:
    topic = FORMS[name].topic if name in FORMS else ""
    return (
        6 if topic == MEMORY else 3 if name in _EVERYDAY else 0.6 if topic == FLOAT else 0.2 if "STRICT" in name else 1
    )
