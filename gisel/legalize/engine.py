"""The `legalizer` pass. It alternates between applying the target's rules and combining the artifacts they leave.

Both go bottom-up, and then to the newest instruction first. Peano's order of instructions follows from that.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ..generic.dead_code import erase_with_inputs
from ..generic.queries import is_dead, is_replaced
from ..generic.reuse import CONSTANTS, EXPRESSIONS, Reuse
from ..mir.function import Function
from ..mir.instruction import Instr
from .actions.table import perform
from .artifacts.combiner import Combiner
from .decisions import Decision, Decisions
from .rewriter import Declined, Rewriter
from .rules import Legality
from .worklists import ARTIFACTS, Step, WorkLists, regroups_scalars

if TYPE_CHECKING:
    from ..describe.context import Context

_SCALAR_ACTIONS: Final = ("widen", "narrow", "lower")


def run(function: Function, context: Context) -> None:
    Legalizer(function, context, context.target.table("legality", Legality)).run()
    function.properties.add("legalized")


class Legalizer:
    def __init__(self, function: Function, context: Context, legality: Legality) -> None:
        disabled = context.disabled_rules
        reuse = Reuse(function, EXPRESSIONS if context.opt_level else CONSTANTS)
        self.function = function
        self.tracer = context.tracer
        self.decisions = Decisions(legality, disabled)
        self.work = WorkLists(function, reuse)
        self.builder = Rewriter(function, reuse, context.target, self.decisions)
        self.combiner = Combiner(self.builder, self.work, context, disabled)

    def run(self) -> None:
        self.function.listener = self.work
        try:
            self._apply_rules()
            while self.work.artifacts or self.work.instructions:
                self._combine_artifacts()
                self._apply_rules()
        finally:
            self.function.listener = None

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
            if regroups_scalars(instr):
                waiting[instr] = None
                continue
            refusal = self._apply(decision, instr)
            if refusal is not None and instr.opcode in ARTIFACTS:
                waiting[instr] = refusal
            elif refusal is not None:
                self._no_answer(instr, refusal)
        self._settle(waiting)

    def _settle(self, waiting: dict[Instr, str | None]) -> None:
        """Deals with the illegal artifacts. Each has its refusal, or None if its rule has yet to be applied.

        Other artifacts may yet cancel them, but only new ones. Failing those, the rules that may bring some go first.
        """
        work = self.work
        for stays_scalar in (True, False):
            if work.artifacts or work.instructions:
                break
            for instr in [each for each in waiting if each.block is not None and waiting[each] is None]:
                decision = self.decisions.about(instr)
                if (decision.action in _SCALAR_ACTIONS) == stays_scalar:
                    waiting[instr] = self._apply(decision, instr)
        left = [instr for instr in waiting if instr.block is not None]
        if work.artifacts or work.instructions:
            for instr in reversed(left):
                work.artifacts[instr] = None
        elif left:
            self._no_answer(left[0], waiting[left[0]] or "")

    def _combine_artifacts(self) -> None:
        work = self.work
        while work.artifacts:
            instr = work.artifacts.popitem()[0]
            if is_dead(instr):
                erase_with_inputs(instr)
            elif not self.combiner.combine(instr):
                work.instructions[instr] = None

    def _apply(self, decision: Decision, instr: Instr) -> str | None:
        """None if the instruction was rewritten. Otherwise why the action declined, or "" if there is no action."""
        rule = decision.rule
        if rule is None or decision.action == "unsupported":
            return ""
        step = Step(decision, self.work.origins.get(instr))
        if step.closes_cycle():
            from .failures import cycle_error

            raise cycle_error(self.function, instr, step)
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
            assert is_replaced(instr), f"{rule} neither changed {instr.opcode.name} nor defined its results"
            instr.erase()
        if self.tracer is not None:
            self.tracer.applied(rule, self.function)
        return None

    def _no_answer(self, instr: Instr, refusal: str) -> None:
        """The only place where the target's rules run out.

        A fallback tier belongs here. If it rewrites the instruction through `_apply` and returns, the pass goes on.
        """
        from .failures import refusal_error

        raise refusal_error(self.function, instr, self.decisions, refusal, self.work.origins.get(instr))
