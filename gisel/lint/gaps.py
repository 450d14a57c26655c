"""The word in which a target's optional `gaps` module lists what is legal but has no bank or pattern."""

from __future__ import annotations

from collections.abc import Iterable
from importlib.util import find_spec

from ..describe.rule import Rule, vocabulary
from ..describe.target import Target
from ..legalize.conditions import Condition
from ..legalize.query import Query
from ..mir.opcode import Opcode

vocabulary(__file__)


class Gap(Rule):
    """Lint reports what a gap covers as a warning, not as an error."""

    def __init__(self, opcodes: Iterable[Opcode], condition: Condition, reason: str) -> None:
        super().__init__(reason)
        self.opcodes = frozenset(opcodes)
        self.condition = condition

    def covers(self, query: Query) -> bool:
        return query.opcode in self.opcodes and self.condition.holds(query)


def gaps_of(target: Target) -> list[Gap]:
    return target.table("gaps", list) if find_spec(f"{target.package}.gaps") else []
