"""Applies combines until none matches, in LLVM's order.

A sweep erases what is dead and then visits the function top down. What a rewrite builds or changes is visited next,
the latest first. LLVM sweeps until nothing changes, which can take a sweep for each instruction; here the later rounds
visit only the neighbours of what has changed.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ..generic.queries import is_dead
from ..generic.reuse import Reuse
from ..mir.function import Function
from ..mir.instruction import Instr, Listener
from ..mir.opcode import Opcode
from ..mir.registers import Reg
from .combiner import Combiner

if TYPE_CHECKING:
    from ..describe.context import Context
    from .rules import Combine

_SWEEPS: Final = 8
_REWRITES_AN_OPERAND: Final = 32
_SPARE_REWRITES: Final = 4096
"""Rules that need more rewrites than these two allow are taken to undo each other."""
_REWRITES_NAMED: Final = 64


class _Work(Listener):
    """`pending` is a stack without repeats. `touched` holds the values that gained or lost a definition or a use."""

    def __init__(self, reuse: Reuse) -> None:
        self.reuse = reuse
        self.pending: dict[Instr, None] = {}
        self.touched: dict[Reg, None] = {}
        self.is_local = False

    def inserted(self, instr: Instr) -> None:
        self.reuse.inserted(instr)
        self.pending[instr] = None
        self._touch(instr)

    def removing(self, instr: Instr) -> None:
        self.reuse.removing(instr)
        self.pending.pop(instr, None)
        self._touch(instr)

    def changing(self, instr: Instr) -> None:
        self._touch(instr)

    def changed(self, instr: Instr) -> None:
        self.reuse.changed(instr)
        self.pending[instr] = None

    def _touch(self, instr: Instr) -> None:
        if self.is_local:
            for reg in instr.results + instr.sources:
                self.touched[reg] = None


class _Engine:
    def __init__(self, function: Function, context: Context, table: dict[Opcode, list[Combine]]) -> None:
        reuse = Reuse(function)
        self.function = function
        self.table = table
        self.tracer = context.tracer
        self.work = _Work(reuse)
        self.combiner = Combiner(function, reuse, context)
        operands = sum([len(instr.operands) for instr in function.instructions()])
        self.allowance = _SPARE_REWRITES + _REWRITES_AN_OPERAND * operands
        self.last_rules: dict[Combine, None] = {}

    def run(self) -> None:
        for sweep in range(_SWEEPS):
            self._gather_all()
            self.work.is_local = sweep == _SWEEPS - 1
            if not self._drain():
                return
        while self.work.touched:
            self._gather_touched()
            self._drain()

    def _gather_all(self) -> None:
        self.combiner.memo.clear()
        pending = self.work.pending
        for block in self.function.post_order():
            instr = block.last
            while instr is not None:
                previous = instr.previous
                if is_dead(instr):
                    self.combiner.erase(instr)
                elif instr.opcode in self.table:
                    pending[instr] = None
                instr = previous

    def _gather_touched(self) -> None:
        work = self.work
        while work.touched:
            reg = work.touched.popitem()[0]
            definition = reg.definition
            if definition is None:
                continue
            if is_dead(definition):
                self.combiner.erase(definition)
                continue
            # Waking all readers of a much used value each time would take quadratic time.
            if len(reg.users) <= _SWEEPS:
                for user in reg.users:
                    work.pending[user] = None
            work.pending[definition] = None

    def _drain(self) -> bool:
        pending, combiner = self.work.pending, self.combiner
        changed = False
        while pending:
            instr = pending.popitem()[0]
            rules = self.table.get(instr.opcode)
            if rules is None:
                continue
            for rule in rules:
                rewrite = rule.match(instr, combiner)
                if rewrite is not None:
                    self._apply(rule, instr, rewrite)
                    changed = True
                    break
        return changed

    def _apply(self, rule: Combine, root: Instr, rewrite: object) -> None:
        self._count(rule, root)
        if self.tracer is not None:
            self.tracer.applying(rule, root)
        combiner = self.combiner
        combiner.before(root)
        value = rewrite() if callable(rewrite) else rewrite
        if root.block is not None and root.result_count:
            result = root.reg(0)
            if isinstance(value, Reg) and value is not result and result.definition is root:
                combiner.replace(result, value)
                combiner.erase(root)
            elif any(each.definition is not root for each in root.results if each.is_virtual):
                combiner.erase(root)
        if self.tracer is not None:
            self.tracer.applied(rule, self.function)

    def _count(self, rule: Combine, root: Instr) -> None:
        self.allowance -= 1
        if self.allowance < _REWRITES_NAMED:
            self.last_rules[rule] = None
        if self.allowance < 0:
            message = f"combines go round in a cycle in function '{self.function.name}'"
            raise self.function.error(message, root, [f"{each} keeps applying" for each in self.last_rules])


def combine(function: Function, context: Context, table: dict[Opcode, list[Combine]]) -> None:
    disabled = context.disabled_rules
    if disabled:
        table = {root: [rule for rule in rules if rule.name not in disabled] for root, rules in table.items()}
    engine = _Engine(function, context, table)
    function.listener = engine.work
    try:
        engine.run()
    finally:
        function.listener = None
