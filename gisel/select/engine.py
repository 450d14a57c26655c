"""The `instruction-select` pass. It goes bottom-up, so that an instruction is seen before those it may fold."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ..generic.opcodes import COPY, G_CONSTANT_FOLD_BARRIER, G_INVOKE_REGION_START
from ..generic.queries import HINTS, is_dead, is_used
from ..mir.builder import Inserter
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import CALLS, GENERIC, RETURNS, Opcode
from ..mir.registers import NO_REG, Reg
from ..mir.types import NO_TYPE
from ..mir.write import print_instr
from .emitting import settle_copy
from .folding import has_effects
from .matching import Match
from .rows import Row
from .table import PatternTable

if TYPE_CHECKING:
    from ..describe.context import Context
    from .patterns import Preparation

_NEAREST_PATTERNS: Final = 5


def run(function: Function, context: Context) -> None:
    Selector(function, context).run()
    function.properties.add("selected")


class Selector:
    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.tracer = context.tracer
        self.table = context.target.table("patterns", PatternTable)
        self.rows: dict[Opcode, list[Row]] = self.table.rows
        self.inserter = Inserter(function)
        self.match = Match(Instr(COPY, [], 0), self.table.classes, context)
        self.disabled = set(context.disabled_rules)
        self.upcoming: Instr | None = None

    def run(self) -> None:
        for preparation in self.table.preparations:
            self._prepare(preparation)
        reachable = self.function.post_order()
        for block in reachable:
            self.upcoming = block.last
            while self.upcoming is not None:
                instr = self.upcoming
                self.upcoming = instr.previous
                self._select(instr)
        for block in set(self.function.blocks).difference(reachable):
            for instr in block.instructions():
                instr.erase()
        self._drop_redundant_copies()
        self._drop_types()

    def _prepare(self, rule: Preparation) -> None:
        if rule.name in self.disabled or not self.match.context.options.get(rule.option, True):
            return
        root: Opcode = rule.root
        for instr in self.function.instructions():
            if instr.opcode is root:
                if self.tracer is not None:
                    self.tracer.applying(rule, instr)
                if rule.action(instr, self.inserter) and self.tracer is not None:
                    self.tracer.applied(rule, self.function)

    def _select(self, instr: Instr) -> None:
        opcode = instr.opcode
        if is_dead(instr) or opcode is G_INVOKE_REGION_START:
            self._erase(instr)
        elif opcode is COPY:
            settle_copy(instr, self.match)
        elif opcode in HINTS or opcode is G_CONSTANT_FOLD_BARRIER:
            result, source = instr.reg(0), instr.reg(1)
            if result.regclass is not None and not self.match.classes.narrow(source, result.regclass):
                instr.set_operands([result, source], 1)
                instr.set_opcode(COPY)
            else:
                instr.erase()
                result.replace_uses_with(source)
        elif opcode.traits & GENERIC:
            self._apply_first_match(instr)
        elif opcode.traits & (CALLS | RETURNS) == CALLS:
            self.function.frame_info["hasCalls"] = "true"

    def _apply_first_match(self, instr: Instr) -> None:
        operation = instr.operation
        tried = 0
        while True:
            rows = self.rows.get(operation)
            while rows is not None and tried < len(rows):
                point = rows[tried].try_on(instr, self.match)
                if point is not None and not (self.disabled and rows[tried].pattern.name in self.disabled):
                    self._apply(rows[tried], instr, point)
                    return
                tried += 1
            if not self.table.extend_rows(operation):
                message = f"cannot select: {print_instr(instr)} (in function: {self.function.name})"
                raise self.function.error(message, instr, self._near_misses(instr))

    def _apply(self, row: Row, instr: Instr, point: Instr) -> None:
        if self.tracer is not None:
            self.tracer.applying(row.pattern, instr)
        self.inserter.before(point)
        self.inserter.line = instr.line
        above = point.previous
        row.emit(self.match, self.inserter)
        step = point.previous
        while point is not instr and step is not None and step is not above:
            self.match.hoisted.add(step)
            step = step.previous
        self._erase(instr)
        if any(has_effects(folded) for folded in self.match.folded):
            self._erase_folded()
        if self.tracer is not None:
            self.tracer.applied(row.pattern, self.function)

    def _erase_folded(self) -> None:
        """The steps have taken over the effects, so those instructions go now, and with them what read their values."""
        matched = self.match.folded + self.match.passed_through
        for instr in sorted(matched, key=lambda each: -each.order):
            if instr.block is not None and (has_effects(instr) or is_dead(instr)):
                self._erase(instr)

    def _erase(self, instr: Instr) -> None:
        if self.upcoming is instr:
            self.upcoming = instr.previous
        instr.erase()

    def _near_misses(self, instr: Instr) -> list[str]:
        misses: dict[str, int] = {}
        for row in self.rows[instr.operation]:
            if row.try_on(instr, self.match) is not None:
                misses[f"{row.pattern}: is disabled"] = self.match.progress
            elif self.match.refuser is not None:
                misses[f"{row.pattern}: {self.match.refuser.wants}"] = self.match.progress
        nearest = sorted(misses, key=lambda miss: -misses[miss])[:_NEAREST_PATTERNS]
        return nearest or [f"{self.table.target.name} has no pattern for {instr.operation.name}"]

    def _drop_redundant_copies(self) -> None:
        # Top-down, each read is renamed once, however long a chain of copies is.
        for instr in self.function.instructions():
            if instr.opcode is not COPY:
                continue
            result, source = instr.operands[0], instr.operands[1]
            if isinstance(result, Reg) and isinstance(source, Reg) and _share_a_class(result, source):
                instr.erase()
                result.replace_uses_with(source)

    def _drop_types(self) -> None:
        for reg in self.function.regs:
            if reg.regclass is None and reg.definition is None and not is_used(reg):
                reg.replace_uses_with(NO_REG)
            elif reg.regclass is None:
                reg.regclass = self.match.classes.natural(reg)
                if reg.regclass is None:
                    place = reg.definition or next(iter(reg.users))
                    message = f"cannot select: {reg.bank or 'no bank'} has no register class for {reg}({reg.type})"
                    raise self.function.error(f"{message} (in function: {self.function.name})", place)
            if reg.regclass is not None:
                reg.bank = None
            reg.type = NO_TYPE


def _share_a_class(first: Reg, second: Reg) -> bool:
    return first.regclass is not None and first.regclass is second.regclass
