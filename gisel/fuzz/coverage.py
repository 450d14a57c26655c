"""Lists the rules of a pipeline's passes, and notes which of them a function fires."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable

from ..banks.rules import BankRules
from ..combine.rules import CombinerPass
from ..describe.context import Context
from ..describe.rule import Rule
from ..legalize.artifacts.rules import COMBINES
from ..legalize.decisions import Decisions
from ..legalize.fallback.table import fallback_of
from ..legalize.rules import Legality
from ..mir.function import Function
from ..mir.opcode import GENERIC
from ..pipeline import Pipeline
from ..reduce.subjects import Recorder
from ..registry import Pass
from ..select.table import PatternTable

Key = tuple[str, str]
"""A pass's name, and a rule's name and source line. Unlike a rule, it can be sent to another process."""


def _legalizer_rules(context: Context) -> list[Rule]:
    first = context.target.table("legality", Legality)
    return [*first, *COMBINES, *(() if context.options.get("gisel-no-fallback") else fallback_of(first))]


def _bank_rules(context: Context) -> list[Rule]:
    rules = context.target.table("banks", BankRules)
    offers = [] if context.options.get("regbankselect-greedy") else sum(rules.alternatives.values(), [])
    return [*(mapping for mapping in rules.all_mappings() if mapping not in offers), rules.usual, rules.inherited]


def _patterns(context: Context) -> list[Rule]:
    table = context.target.table("patterns", PatternTable)
    return [*table.preparations, *table.all_patterns()]


_TABLES: dict[str, Callable[[Context], list[Rule]]] = {
    "legalizer": _legalizer_rules,
    "regbankselect": _bank_rules,
    "instruction-select": _patterns,
}


def rules_of(step: Pass, context: Context) -> list[Rule]:
    """Those of its table, those that its module's `rules(context)` lists, and those that the module names."""
    loaded = step.load()
    if isinstance(loaded, CombinerPass):
        return list(loaded.rules(context.target.name))
    members = vars(loaded)
    listed = [rule for lister in (_TABLES.get(step.name), members.get("rules")) if lister for rule in lister(context)]
    return list(dict.fromkeys([*listed, *(member for member in members.values() if isinstance(member, Rule))]))


class Coverage:
    """`keys` grows by any rule that fires without being listed. `fired` is emptied by whoever reads it."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.keys: dict[Rule, Key] = {}
        self.fired: set[Key] = set()
        self._namesakes: Counter[str] = Counter()
        context = pipeline.context
        self._decisions = Decisions(context.target.table("legality", Legality), context.disabled_rules)
        for step in pipeline.passes:
            for rule in rules_of(step, context):
                if rule not in self.keys:
                    self._namesakes[repr(rule)] += 1
                    count = self._namesakes[repr(rule)]
                    self.keys[rule] = (step.name, f"{rule!r} #{count}" if count > 1 else repr(rule))

    def watch(self, step: Pass, source: Function, function: Function, recorder: Recorder) -> None:
        rules: Iterable[Rule] = recorder.applications
        if step.name == "legalizer":
            rules = [*rules, *self._deciding(source, "unsupported")]
            rules += self._deciding(function, "legal") if step.sets in function.properties else ()
        for rule in rules:
            if rule not in self.keys:
                self.keys[rule] = (step.name, repr(rule))
            self.fired.add(self.keys[rule])

    def _deciding(self, function: Function, action: str) -> list[Rule]:
        """The rules that rewrite nothing, of which a tracer therefore does not hear."""
        decisions = [self._decisions.about(instr) for instr in function.instructions() if instr.opcode.has(GENERIC)]
        return [decision.rule for decision in decisions if decision.rule and decision.action == action]
