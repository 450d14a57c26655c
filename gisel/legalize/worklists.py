"""The instructions that the legalizer has yet to look at, and the rules that each came from."""

from __future__ import annotations

from typing import Final

from ..generic import opcodes as g
from ..generic.queries import HINTS
from ..generic.reuse import Reuse
from ..mir.function import Function
from ..mir.instruction import Instr, Listener
from ..mir.opcode import GENERIC
from .decisions import Decision

ARTIFACTS: Final = frozenset(
    (g.G_TRUNC, g.G_ZEXT, g.G_SEXT, g.G_ANYEXT, g.G_MERGE_VALUES, g.G_UNMERGE_VALUES, g.G_CONCAT_VECTORS)
) | {g.G_BUILD_VECTOR, g.G_EXTRACT, g.G_INSERT}
"""The glue between a rewritten instruction and its neighbours. Most of it cancels out."""

MAY_WAIT: Final = ARTIFACTS | {g.G_BITCAST, g.G_IMPLICIT_DEF}
"""These compute nothing, so it is no failure yet if one has no rule: it may still lose its users."""

_OTHERS: Final = frozenset(each for each in g.declarations(None) if each.has(GENERIC)) - ARTIFACTS - HINTS
"""A target's own generic opcodes are not among them: they are legal as they are."""

_TURNS_OF_A_CYCLE: Final = 4
"""An action may look at values, so meeting the same opcode and types once more proves no cycle yet."""
_LONGEST_DERIVATION: Final = 200
"""Stops rules that go on to new types for ever."""


def regroups_scalars(instr: Instr, decision: Decision) -> bool:
    """Such an artifact is costly to compute and nearly always cancels in the end, so its rules are applied last.

    Parts that are too small for the target are widened at once, as in LLVM.
    """
    opcode, widens = instr.opcode, decision.action == "widen"
    if opcode is g.G_UNMERGE_VALUES:
        return instr.type(-1).is_scalar and not (widens and decision.index == 0)
    if opcode is g.G_MERGE_VALUES:
        return not (widens and decision.index == 1)
    return opcode is g.G_EXTRACT or opcode is g.G_INSERT


class Step:
    """One application of a rule. `earlier` is the one that made the instruction it applied to."""

    def __init__(self, decision: Decision, earlier: Step | None) -> None:
        self.decision = decision
        self.earlier = earlier

    def closes_cycle(self) -> bool:
        turns = length = 0
        step = self.earlier
        while step is not None:
            length += 1
            if step.decision is self.decision:
                turns += 1
            step = step.earlier
        return turns >= _TURNS_OF_A_CYCLE or length >= _LONGEST_DERIVATION

    def derivation(self) -> list[Decision]:
        """From the input's instruction to this step."""
        decisions = []
        step: Step | None = self
        while step is not None:
            decisions.append(step.decision)
            step = step.earlier
        return decisions[::-1]


class WorkLists(Listener):
    """Each list is a stack without repeats: an instruction that is added again keeps its place."""

    def __init__(self, function: Function, reuse: Reuse) -> None:
        self.reuse = reuse
        self.instructions: dict[Instr, None] = {}
        self.artifacts: dict[Instr, None] = {}
        self.origins: dict[Instr, Step] = {}
        self._subject: Instr | None = None
        self._subject_changed = False
        self._step: Step | None = None
        for block in reversed(function.post_order()):
            for instr in block.instructions():
                self.add(instr)

    def begin(self, subject: Instr, step: Step | None) -> None:
        """What is built from now on comes from that step."""
        self._subject = subject
        self._subject_changed = False
        self._step = step

    def end(self) -> bool:
        """Whether the subject was changed in place. If so, it is looked at again before all that was built for it."""
        subject, self._subject = self._subject, None
        if subject is None or subject.block is None or not self._subject_changed:
            return False
        self.add(subject)
        if self._step is not None:
            self.origins[subject] = self._step
        return True

    def inserted(self, instr: Instr) -> None:
        self.reuse.inserted(instr)
        self.add(instr)
        if self._step is not None:
            self.origins[instr] = self._step

    def removing(self, instr: Instr) -> None:
        self.reuse.removing(instr)
        # Compiled, these tests are much cheaper than `pop`.
        if instr in self.instructions:
            del self.instructions[instr]
        if instr in self.artifacts:
            del self.artifacts[instr]
        if instr in self.origins:
            del self.origins[instr]

    def changed(self, instr: Instr) -> None:
        self.reuse.changed(instr)
        if instr is self._subject:
            self._subject_changed = True
        else:
            self.add(instr)

    def add(self, instr: Instr) -> None:
        if instr.opcode in ARTIFACTS:
            self.artifacts[instr] = None
        elif instr.opcode in _OTHERS:
            self.instructions[instr] = None
