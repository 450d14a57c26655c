"""Tries edits on a function, and keeps each that makes it smaller and leaves its finding the same."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import monotonic

import attrs

from ..check.checker import Finder
from ..check.trial import Sampling
from ..errors import Error
from ..generic import opcodes as g
from ..isolation.forks import Died, isolated
from ..mir.copying import copy_function
from ..mir.function import Function
from ..mir.opcode import RETURNS
from ..mir.write import print_instr
from ..verify import verify
from . import flow
from .edits import Editing
from .findings import DIFFERS, Finding, of_death
from .lit_test import lit_test, module_text
from .subjects import Outcome, Subject, no_other

SECONDS = 120
_PLUMBING = (g.COPY, g.G_CONSTANT, g.G_IMPLICIT_DEF)
_BYPASSES, _RESULTS = 3, 2
_FEWEST_SAMPLES = 256


@attrs.frozen
class Reduced:
    """`operations` are those that are left, but for copies, constants and returns."""

    finding: Finding
    test: str
    instructions: int
    operations: tuple[str, ...]


def examine_apart(subject: Subject, function: Function, sampling: Sampling, find: Finder = no_other) -> Outcome:
    """In a process of its own, whose death is a finding."""
    try:
        return isolated(lambda: subject.examine(function, sampling, find))
    except Died as death:
        return Outcome(of_death(death))


class Reducer:
    """It gives up after `seconds`, with what it has. `advance` hears of each attempt."""

    def __init__(
        self,
        subject: Subject,
        sampling: Sampling,
        find: Finder = no_other,
        seconds: float = SECONDS,
        advance: Callable[[], None] = lambda: None,
    ) -> None:
        self._subject = subject
        self._sampling = sampling
        self._find = find
        self._deadline = monotonic() + seconds
        self._advance = advance
        self._tried: set[str] = set()

    def reduce(self, function: Function, finding: Finding) -> Reduced:
        self._best, self._finding = function, finding
        # A difference that few samples show would be lost with each edit that draws other inputs.
        more = attrs.evolve(self._sampling, samples=max(_FEWEST_SAMPLES, self._sampling.samples))
        if finding.kind == DIFFERS and self._subject.examine(function, more, self._find).finding == finding:
            self._sampling = more
        size = None
        while size != _size(self._best) and monotonic() < self._deadline:
            size = _size(self._best)
            self._simplify_flow()
            self._remove_runs()
            self._end_earlier()
            self._simplify_values()
        self._try(_renumber, may_be_as_large=True)
        return self.as_it_is(self._best, self._finding)

    def as_it_is(self, function: Function, finding: Finding) -> Reduced:
        text, instructions = module_text(function, self._subject.target, self._find), function.instructions()
        working = [each for each in instructions if each.opcode not in _PLUMBING and not each.opcode.has(RETURNS)]
        test = lit_test(text, finding, self._subject.commands(self._sampling))
        return Reduced(finding, test, len(instructions), tuple(sorted({each.operation.name for each in working})))

    def _length(self) -> int:
        return len(self._best.instructions())

    def _simplify_flow(self) -> None:
        number = 0
        while number < len(self._best.blocks):
            for position in range(len(self._best.blocks[number].successors)):
                if self._try(partial(_keep_edge, number=number, position=position)):
                    break
            else:
                number += 1

    def _end_earlier(self) -> None:
        """A long function is tried at a few places only, until it has become short."""
        length = self._length()
        for position in range(0, length - 1, 1 + length // 64):
            if any(self._try(partial(Editing.end_at, position=position, result=n)) for n in range(_RESULTS)):
                return

    def _remove_runs(self) -> None:
        run = self._length()
        while run := run // 2:
            stop = self._length()
            while stop > 0:
                self._try(partial(Editing.remove, start=max(0, stop - run), stop=stop))
                stop = min(stop - run, self._length())

    def _simplify_values(self) -> None:
        position = self._length()
        while (position := min(position, self._length()) - 1) >= 0:
            edits = [partial(Editing.bypass, position=position, operand=n) for n in range(_BYPASSES)]
            edits += [partial(Editing.make_constant, position=position, number=n) for n in (0, 1)]
            any(map(self._try, edits))

    def _try(self, edit: Callable[[Editing], bool], may_be_as_large: bool = False) -> bool:
        """Dead code goes too, unless the finding needs it."""
        for keeps_dead in (False, True):
            if monotonic() > self._deadline:
                return False
            editing = Editing(copy_function(self._best), self._subject.target)
            if not edit(editing):
                return False
            editing.tidy(keeps_dead)
            if (may_be_as_large or _size(editing.function) < _size(self._best)) and self._accept(editing.function):
                return True
            if self._finding.kind == DIFFERS:
                break
        return False

    def _accept(self, candidate: Function) -> bool:
        instructions = candidate.instructions()
        text = "\n".join(map(print_instr, instructions))
        if text in self._tried:
            return False
        self._tried.add(text)
        with suppress(Error):
            verify(candidate, self._subject.target)
            self._advance()
            # Only a process's death is laid on no pass.
            examine = self._subject.examine if self._finding.after_pass else partial(examine_apart, self._subject)
            finding = examine(candidate, self._sampling, self._find).finding
            if finding is not None and finding == self._finding:
                self._best, self._finding = candidate, finding
                return True
        return False


def _size(function: Function) -> tuple[int, int, int]:
    """Instructions and blocks; then the instructions that compute something; then operands."""
    instructions = function.instructions()
    working = sum(instr.opcode not in _PLUMBING for instr in instructions)
    return len(instructions) + len(function.blocks), working, sum(len(instr.operands) for instr in instructions)


def _keep_edge(editing: Editing, number: int, position: int) -> bool:
    return flow.keep_edge(editing.function, number, position)


def _renumber(editing: Editing) -> bool:
    """Also forgets the input's lines, which the test does not share."""
    function = editing.function
    named = [reg for instr in editing.instructions for reg in instr.results + instr.sources if reg.is_virtual]
    function.regs = list(dict.fromkeys([*named, *(reg for reg in function.regs if reg.users or reg.definition)]))
    function.live_ins = [(reg, held) for reg, held in function.live_ins if held is None or held in function.regs]
    for number, reg in enumerate(function.regs):
        reg.number = number
    return True
