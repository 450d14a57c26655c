"""What the small passes share: telling the tracer of a rewrite, and renaming values without leaving stale flags."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..mir.builder import Inserter
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.registers import DEAD, KILLED, NO_REG, Reg, RegRef
from ..select.classes import Classes

if TYPE_CHECKING:
    from ..describe.context import Context
    from ..describe.rule import Rule


class Editor:
    """A rewrite lies between `begin`, which may refuse it, and `end`."""

    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.target = context.target
        self.inserter = Inserter(function)
        self.classes = Classes(context.target.registers)
        self._tracer = context.tracer
        disabled = context.options.get("gisel-disable-rule")
        self._disabled: set[object] = set(disabled) if isinstance(disabled, (list, tuple)) else set()
        self._extended: set[Reg] = set()

    def begin(self, rule: Rule, instr: Instr) -> bool:
        if rule.name in self._disabled:
            return False
        if self._tracer is not None:
            self._tracer.applying(rule, instr)
        self.inserter.before(instr)
        return True

    def end(self, rule: Rule) -> None:
        if self._tracer is not None:
            self._tracer.applied(rule, self.function)

    def erase(self, instr: Instr) -> None:
        """Debug information that named its results then names no register."""
        instr.erase()
        for result in instr.results:
            if result.definition is None:
                result.replace_uses_with(NO_REG)

    def fits(self, new: Reg, old: Reg) -> bool:
        """Whether `new` can stand for `old`, once its class is narrowed."""
        if not (new.is_virtual and old.is_virtual) or new.type is not old.type:
            return False
        if new.regclass is None or old.regclass is None:
            return new.regclass is old.regclass and new.bank is old.bank
        return self.classes.common(new.regclass, old.regclass) is not None

    def prepare(self, new: Reg, old: Reg) -> None:
        """Makes `new`, which fits, ready to be read in place of `old`."""
        if old.regclass is not None:
            self.classes.narrow(new, old.regclass)
        self.extend(new)

    def replace(self, old: Reg, new: Reg) -> None:
        self.prepare(new, old)
        for user in list(old.users):
            _clear_flags(user, old)
        old.replace_uses_with(new)

    def extend(self, reg: Reg) -> None:
        """It is about to gain a read, so what was marked as its last one may no longer be."""
        if reg not in self._extended:
            self._extended.add(reg)
            for instr in list(reg.users):
                _clear_flags(instr, reg)
            if reg.definition is not None:
                _clear_flags(reg.definition, reg)


def _clear_flags(instr: Instr, reg: Reg) -> None:
    for index, operand in enumerate(instr.operands):
        if isinstance(operand, RegRef) and operand.reg is reg and operand.flags & (KILLED | DEAD):
            instr.set_operand(index, RegRef(reg, operand.flags & ~(KILLED | DEAD), operand.sub, operand.tied_to))
