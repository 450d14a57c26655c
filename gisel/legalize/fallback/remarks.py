"""Tells of each input line that needed the fallback tier, and of what it cost."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Mapping

from ...errors import Error
from ...mir.function import Function
from ..decisions import Decision
from ..rules import LegalityRule


def print_remarks(
    function: Function, before: Mapping[int, int], uses: Mapping[int, Mapping[LegalityRule, Decision]]
) -> None:
    """`before` counts the instructions of each line as they were read."""
    after = Counter(instr.line for instr in function.instructions())
    for line, decisions in sorted(uses.items()):
        first, count = next(iter(decisions.values())), before.get(line, 0)
        growth = f"{count} instruction{'' if count == 1 else 's'} became {after[line]}"
        message = f"{first.query} needs the fallback tier: {growth} (in function: {function.name}) [gisel-fallback]"
        notes = [f"{decision.query}, by {rule}" for rule, decision in decisions.items()]
        remark = Error(message, function.module.source, line or function.line, 0, notes)
        print(str(remark).replace(" error: ", " remark: ", 1), file=sys.stderr)
