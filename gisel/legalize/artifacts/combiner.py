"""Applies the first combine that fits an artifact, and queues the artifacts that may combine because of it."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, Final

from ...generic import opcodes as g
from ...generic.dead_code import erase_with_inputs
from ...generic.known_bits import search_depth
from ...generic.queries import HINTS, can_replace, is_dead, is_replaced, producer_of
from ...mir.instruction import Instr
from ...mir.memo import Memo
from ...mir.opcode import Opcode
from ...mir.registers import Reg
from ..rewriter import Rewriter
from ..worklists import WorkLists
from .rules import COMBINES, Combine

if TYPE_CHECKING:
    from ...describe.context import Context

_MERGES: Final = frozenset((g.G_MERGE_VALUES, g.G_BUILD_VECTOR, g.G_CONCAT_VECTORS))
_WOKEN: Final = frozenset(
    (g.G_ANYEXT, g.G_ZEXT, g.G_SEXT, g.G_TRUNC, g.G_UNMERGE_VALUES, g.G_EXTRACT, g.G_BUILD_VECTOR)
)
_FITTING: Final[Memo[list[Combine]]] = Memo()

_CROWD: Final = 64
"""A register's old users gain nothing when it takes over more. Past this many, they are not looked at again.

It also bounds the copies that a change is followed through, which keeps the time for a long chain of them linear."""


class Combiner:
    """What a combine is given. `depth` is how far to search for known bits."""

    def __init__(self, builder: Rewriter, work: WorkLists, context: Context, disabled: Collection[object]) -> None:
        self.builder = builder
        self.depth = search_depth(context.opt_level)
        self._work = work
        self._tracer = context.tracer
        self._disabled = disabled
        self._combines = _FITTING.child(frozenset(disabled))
        self._updated: list[Reg] = []

    def updated(self, *regs: Reg) -> bool:
        """Says that these have new definitions. It returns True, for a combine to return."""
        self._updated.extend(regs)
        return True

    def replace(self, old: Reg, new: Reg) -> bool:
        """Gives the uses of `old` to `new`, or copies where they differ in bank or class. It returns True."""
        if not can_replace(old, new):
            return self.updated(self.builder.copy(old, new))
        if len(new.users) < _CROWD:
            self._updated.append(new)
        else:
            self._updated.extend([user.reg(0) for user in old.users if _passes_on(user)])
        old.replace_uses_with(new)
        return True

    def combine(self, instr: Instr) -> bool:
        """Whether the artifact is dealt with."""
        opcode = instr.opcode
        if opcode in _MERGES and _is_split_again(instr.reg(0)):
            self._updated.append(instr.reg(0))
        combined = self._try_combines(instr)
        # An extension that cancels this truncation may have been tried before it was one.
        if not combined and opcode is g.G_TRUNC:
            self._updated.append(instr.reg(0))
        copies = 0
        while self._updated:
            for user in self._updated.pop().users:
                if user.opcode in _WOKEN:
                    self._work.changed(user)
                elif _passes_on(user) and copies < _CROWD:
                    copies += 1
                    self._updated.append(user.reg(0))
        return combined

    def _try_combines(self, instr: Instr) -> bool:
        source = instr.reg(instr.result_count)
        producer = producer_of(source)
        if producer is None:
            return False
        for combine in self._combines_for(instr.opcode, producer.opcode):
            if self._tracer is not None:
                self._tracer.applying(combine, instr)
            self._work.begin(instr, self._work.origins.get(instr))
            self.builder.before(instr)
            applies = combine.action(self, instr, producer)
            is_changed = self._work.end()
            if not applies:
                continue
            is_done = True
            if is_replaced(instr):
                erase_with_inputs(instr)
            elif not is_changed:
                is_done = False
            elif source.definition is not None and is_dead(source.definition):
                erase_with_inputs(source.definition)
            if self._tracer is not None:
                self._tracer.applied(combine, self.builder.function)
            if is_done:
                return True
        return False

    def _combines_for(self, root: Opcode, producer: Opcode) -> list[Combine]:
        place = self._combines.child(root).child(producer)
        found = place.answer
        if found is None:
            fitting = [each for each in COMBINES if root in each.roots and producer in each.producers]
            found = place.answer = [each for each in fitting if each.name not in self._disabled]
        return found


def _passes_on(user: Instr) -> bool:
    return (user.opcode is g.COPY or user.opcode in HINTS) and user.reg(0).is_virtual


def _is_split_again(whole: Reg) -> bool:
    return any(user.opcode is g.G_UNMERGE_VALUES or user.opcode is g.G_TRUNC for user in whole.users)
