"""Applies the fallback tier's rules for the engine."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...generic.dead_code import erase_with_inputs
from ...generic.opcodes import G_ANYEXT, G_SEXT, G_TRUNC, G_ZEXT
from ...generic.queries import is_dead
from ...mir.instruction import Instr
from ..decisions import Decision
from ..rules import LegalityRule
from .layouts import carries_bits
from .rewiring import needs_register
from .table import fallback_of

if TYPE_CHECKING:
    from ..engine import Legalizer


class Tier:
    """One for each function. `uses` has, for each input line, the rules that were applied to what came from it."""

    def __init__(self, legalizer: Legalizer) -> None:
        self._legalizer = legalizer
        self._table = fallback_of(legalizer.decisions.legality)
        self._choices: dict[Decision, list[Decision]] = {}
        self.uses: dict[int, dict[LegalityRule, Decision]] = {}

    def rewrite(self, instr: Instr) -> list[str] | None:
        """Applies the first rule that holds and neither declines nor closes a cycle. Failing that, it says why."""
        refusals, line = [], instr.line
        for choice in self._choices_for(self._legalizer.decisions.about(instr)):
            assert choice.rule is not None
            refusal = self._legalizer.apply(choice, instr)
            if refusal is None:
                self.uses.setdefault(line, {}).setdefault(choice.rule, choice)
                return None
            refusals.append(f"{choice.rule}: applies, but {refusal}" if refusal else f"{choice.rule}: refuses it")
            if not refusal:
                break
        return refusals or ["the fallback tier has no rule for it"]

    def _choices_for(self, refused: Decision) -> list[Decision]:
        if refused not in self._choices:
            query, disabled = refused.query, self._legalizer.decisions.disabled
            self._choices[refused] = [
                Decision(rule, query)
                for rule in self._table.chain(query.opcode)
                if rule.name not in disabled and rule.condition.holds(query)
            ]
        return self._choices[refused]

    def settle(self, stuck: list[Instr]) -> tuple[Instr, list[str]] | None:
        """Gets on with the illegal artifacts that are left when all else is legal, or gives one that it cannot.

        Casts of vectors compute lanes, so they go first. What then remains only passes bits on.
        """
        casts = [instr for instr in stuck if instr.opcode in _CASTS and instr.type(0).is_vector]
        web = [] if casts else self._with_dependents(stuck)
        ends = [instr for instr in web if any(needs_register(self._table, each) for each in instr.results)]
        for instr in casts or ends:
            refusals = self.rewrite(instr)
            if refusals is not None:
                return instr, refusals
        self._legalizer.builder.memo.clear()
        for instr in reversed(web):
            if instr.block is not None and is_dead(instr):
                erase_with_inputs(instr)
        if not (casts or ends) and all(instr.block is not None for instr in stuck):
            return stuck[0], []
        return None

    def _with_dependents(self, stuck: list[Instr]) -> list[Instr]:
        """With all that passes their bits on in types which no register holds. Definitions come before their uses."""
        web = set(stuck)
        pending = list(stuck)
        while pending:
            for result in pending.pop().results:
                users = [] if self._table.holds(result.type) else result.users
                found = [user for user in users if user not in web and carries_bits(user)]
                web.update(found)
                pending += found
        function = self._legalizer.function
        ranks = {block: rank for rank, block in enumerate([*reversed(function.post_order())])}
        return sorted(web, key=lambda i: (ranks.get(i.parent, len(ranks) + i.parent.number), i.order))


_CASTS = (G_ANYEXT, G_SEXT, G_ZEXT, G_TRUNC)
