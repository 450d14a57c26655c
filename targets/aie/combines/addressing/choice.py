"""Picks the set of folds that gains most. An access takes one fold, and a step that is absorbed serves no other."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from gisel.mir.instruction import Instr

    # The gain so far, the last fold taken, and the trail before that one.
    Trail = tuple[int, "Fold | None", "Trail | None"]

# Each kind of gain outweighs any number of the next.
SAVES_STEP = 1 << 64
SAVES_REGISTER = 1 << 32
SAVES_COPY = 1

_MOST_STATES = 16


class Fold:
    """An access and a step that can become one instruction, which may take the step's place (`absorbs`).

    `held` is a constant increment that is too large for an immediate. Folds with the same one share its register.
    """

    def __init__(self, access: Instr, step: Instr, absorbs: bool, gain: int, held: int | None = None) -> None:
        self.access = access
        self.step = step
        self.absorbs = absorbs
        self.gain = gain
        self.held = held


def best_folds(options: Sequence[Sequence[Fold]]) -> list[Fold]:
    """`options` has the folds of each access, in program order. Of equal sets, the one with the earlier folds wins.

    All that a later access needs to know of earlier choices is which steps are gone and which constants are held.
    Only the best choice for each such state is kept, and the result is exact unless there are too many states at once.
    """
    last_need: dict[object, int] = {}
    for position, folds in enumerate(options):
        for fold in folds:
            last_need[fold.step] = last_need[fold.held] = position
    states: dict[frozenset[object], Trail] = {frozenset(): (0, None, None)}
    for position, folds in enumerate(options):
        expired = {key for fold in folds for key in (fold.step, fold.held) if last_need[key] == position} | {None}
        following: dict[frozenset[object], Trail] = {}
        for state, trail in states.items():
            for fold in folds:
                if fold.step not in state:
                    gain = trail[0] + fold.gain + (SAVES_REGISTER if fold.held in state else 0)
                    after = state | {fold.step, fold.held} if fold.absorbs else state
                    _offer(following, after - expired, (gain, fold, trail))
            _offer(following, state - expired, trail)
        states = _pruned(following)
    chosen = []
    walk: Trail | None = states[frozenset()]
    while walk is not None and walk[1] is not None:
        chosen.append(walk[1])
        walk = walk[2]
    return chosen[::-1]


def _offer(states: dict[frozenset[object], Trail], state: frozenset[object], trail: Trail) -> None:
    """The dictionary's order is that of preference among equals."""
    if state not in states or states[state][0] < trail[0]:
        states.pop(state, None)
        states[state] = trail


def _pruned(states: dict[frozenset[object], Trail]) -> dict[frozenset[object], Trail]:
    if len(states) <= _MOST_STATES:
        return states
    kept = set(sorted(states, key=lambda state: -states[state][0])[:_MOST_STATES])
    return {state: trail for state, trail in states.items() if state in kept}
