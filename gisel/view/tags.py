"""Follows instructions through one pass, by a tag that takes the place of their input line.

Every pass hands `Instr.line` on to what it makes from an instruction, with a rule or without one. So a tag is carried
wherever a line would be, and no pass has to know of it. Tags are negative, which no line is.
"""

from __future__ import annotations

import attrs

from ..describe.context import Tracer
from ..describe.rule import Rule
from ..mir.function import Function
from ..mir.instruction import Instr
from .listings import Listing
from .record import Rewrite


@attrs.define
class _Tag:
    """It stands for the row `source`, or for an attempt to rewrite what had the tag `parent`."""

    source: int
    parent: int | None = None
    operation: str = ""
    rule: Rule | None = None


class Tags(Tracer):
    def __init__(self, before: Listing, function: Function) -> None:
        self._function = function
        self._tags: list[_Tag] = []
        self._attempts: dict[Rule, tuple[int, int]] = {}
        self._last_rewrites: list[int | None] = []
        for instr, row in before.places.items():
            self._attach(instr, _Tag(row))

    def _attach(self, instr: Instr, tag: _Tag) -> None:
        instr.line = ~len(self._tags)
        self._tags.append(tag)

    def applying(self, rule: Rule, instr: Instr) -> None:
        self._attempts.pop(rule, None)
        if (source := self.source_of(instr.line)) is not None:
            self._attempts[rule] = (len(self._tags), len(self._function.regs))
            self._attach(instr, _Tag(source, ~instr.line, instr.operation.name))

    def applied(self, rule: Rule, function: Function) -> None:
        if rule not in self._attempts:
            return
        tag, first_new_reg = self._attempts.pop(rule)
        self._tags[tag].rule = rule
        # A rule may build beside some other instruction, whose tag the new ones then took.
        for reg in function.regs[first_new_reg:]:
            if reg.definition is not None and ~reg.definition.line < tag:
                reg.definition.line = ~tag

    def source_of(self, line: int) -> int | None:
        return self._tags[~line].source if line < 0 else None

    def finish(self) -> list[Rewrite]:
        """The attempts that succeeded, each after the one that led to it."""
        rewrites: list[Rewrite] = []
        for tag in self._tags:
            last = None if tag.parent is None else self._last_rewrites[tag.parent]
            if tag.rule is not None:
                rewrites.append(Rewrite(tag.rule, tag.operation, tag.source, last))
                last = len(rewrites) - 1
            self._last_rewrites.append(last)
        return rewrites

    def rewrite_of(self, line: int) -> int | None:
        """A position in what `finish` gave."""
        return self._last_rewrites[~line] if line < 0 else None
