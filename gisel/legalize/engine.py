"""The `legalizer` pass. It alternates between applying the target's rules and combining the artifacts they leave.

Both go bottom-up, and then to the newest instruction first. Peano's order of instructions follows from that.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ..generic.dead_code import erase_with_inputs
from ..generic.opcodes import G_UNMERGE_VALUES
from ..generic.queries import is_dead, is_replaced
from ..generic.reuse import CONSTANTS, EXPRESSIONS, Reuse
from ..mir.function import Function
from ..mir.instruction import Instr
from .actions.table import perform
from .artifacts.combiner import Combiner
from .decisions import Decision, decisions_for
from .rewriter import Declined, Rewriter
from .rules import Legality
from .worklists import MAY_WAIT, Step, WorkLists, regroups_scalars

if TYPE_CHECKING:
    from ..describe.context import Context
    from ..errors import Error
    from .fallback.tier import Tier

_SCALAR_ACTIONS: Final = ("widen", "narrow", "lower")
_CLOSES_CYCLE: Final = "it has led back to itself"


def run(function: Function, context: Context) -> None:
    legalizer = Legalizer(function, context, context.target.table("legality", Legality))
    before: dict[int, int] = {}
    if context.wants_remarks("gisel-fallback"):
        for instr in function.instructions():
            before[instr.line] = before.get(instr.line, 0) + 1
    legalizer.run()
    function.properties.add("legalized")
    if before and legalizer.tier is not None:
        from .fallback.remarks import print_remarks

        print_remarks(function, before, legalizer.tier.uses)


def _regroups_wide_scalar(instr: Instr) -> bool:
    return instr.type(-1 if instr.opcode is G_UNMERGE_VALUES else 0).bits > 64


class Legalizer:
    def __init__(self, function: Function, context: Context, legality: Legality) -> None:
        disabled = context.disabled_rules
        reuse = Reuse(function, EXPRESSIONS if context.opt_level else CONSTANTS)
        self.function = function
        self.tracer = context.tracer
        self.decisions = decisions_for(context, legality)
        self.work = WorkLists(function, reuse)
        self.builder = Rewriter(function, reuse, context.target, self.decisions)
        self.combiner = Combiner(self.builder, self.work, context, disabled)
        self.may_fall_back = not context.options.get("gisel-no-fallback")
        self.tier: Tier | None = None

    def run(self) -> None:
        self.function.listener = self.work
        try:
            self._apply_rules()
            while self.work.artifacts or self.work.instructions:
                self._combine_artifacts()
                self._apply_rules()
        finally:
            self.function.listener = None
        self.builder.restore_disjoint()

    def _apply_rules(self) -> None:
        work = self.work
        waiting: dict[Instr, str | None] = {}
        while work.instructions:
            instr = work.instructions.popitem()[0]
            if is_dead(instr):
                erase_with_inputs(instr)
                continue
            decision = self.decisions.about(instr)
            if decision.is_legal:
                continue
            if regroups_scalars(instr, decision):
                waiting[instr] = None
                continue
            refusal = self.apply(decision, instr)
            if refusal is not None and instr.opcode in MAY_WAIT:
                waiting[instr] = refusal
            elif refusal is not None:
                self._fall_back(instr, refusal)
        self._settle(waiting)

    def _settle(self, waiting: dict[Instr, str | None]) -> None:
        """Deals with the illegal artifacts. Each has its refusal, or None if its rule has yet to be applied.

        Other artifacts may yet cancel them, but only new ones. Failing those, the rules that may bring some go first.
        The fallback tier sees through a wide scalar, so the target need not put one in a register before that has run.
        """
        work = self.work
        falls_back = self.may_fall_back and any(
            waiting[each] is not None or self.decisions.about(each).action == "unsupported"
            for each in waiting
            if each.block is not None
        )
        for stays_scalar in (True, False):
            if work.artifacts or work.instructions:
                break
            for instr in [each for each in waiting if each.block is not None and waiting[each] is None]:
                decision = self.decisions.about(instr)
                is_put_off = falls_back and decision.action != "unsupported" and _regroups_wide_scalar(instr)
                if (decision.action in _SCALAR_ACTIONS) == stays_scalar and not is_put_off:
                    waiting[instr] = self.apply(decision, instr)
        left = [instr for instr in waiting if instr.block is not None]
        refused = [instr for instr in left if waiting[instr] is not None]
        if refused and not (work.artifacts or work.instructions):
            self._fall_back_on_artifacts(refused, waiting)
        for instr in reversed(left):
            if instr.block is not None:
                work.add(instr)

    def _combine_artifacts(self) -> None:
        work = self.work
        while work.artifacts:
            instr = work.artifacts.popitem()[0]
            if is_dead(instr):
                erase_with_inputs(instr)
            elif not self.combiner.combine(instr):
                work.instructions[instr] = None

    def apply(self, decision: Decision, instr: Instr) -> str | None:
        """None if the instruction was rewritten. Otherwise why the action declined, or "" if there is no action."""
        rule = decision.rule
        if rule is None or decision.action == "unsupported":
            return ""
        step = Step(decision, self.work.origins.get(instr))
        if step.closes_cycle():
            return _CLOSES_CYCLE
        if self.tracer is not None:
            self.tracer.applying(rule, instr)
        self.work.begin(instr, step)
        self.builder.before(instr)
        try:
            if rule.custom is not None:
                rule.custom(self.builder, instr)
            else:
                perform(decision.action, self.builder, instr, decision.index, decision.type)
        except Declined as declined:
            self.work.end()
            return str(declined)
        if not self.work.end() and instr.block is not None:
            if not is_replaced(instr):
                raise self.function.error(f"{rule} neither changed {instr.opcode.name} nor defined its results", instr)
            instr.erase()
        if self.tracer is not None:
            self.tracer.applied(rule, self.function)
        return None

    def _fallback(self) -> Tier:
        if self.tier is None:
            from .fallback.tier import Tier

            self.tier = Tier(self)
        return self.tier

    def _fall_back(self, instr: Instr, refusal: str) -> None:
        notes = self._fallback().rewrite(instr) if self.may_fall_back else []
        if notes is not None:
            raise self._failure(instr, refusal, notes)

    def _fall_back_on_artifacts(self, left: list[Instr], refusals: dict[Instr, str | None]) -> None:
        failed = self._fallback().settle(left) if self.may_fall_back else (left[0], [])
        if failed is not None:
            raise self._failure(failed[0], refusals.get(failed[0]) or "", failed[1])

    def _failure(self, instr: Instr, refusal: str, notes: list[str]) -> Error:
        from .failures import cycle_error, refusal_error

        origin = self.work.origins.get(instr)
        if refusal == _CLOSES_CYCLE:
            error = cycle_error(self.function, instr, Step(self.decisions.about(instr), origin))
        else:
            error = refusal_error(self.function, instr, self.decisions, refusal, origin)
        error.notes += notes
        return error
