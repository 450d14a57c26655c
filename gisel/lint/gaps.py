"""The word in which a target's optional `gaps` module admits to findings. Lint reports those as warnings."""

from __future__ import annotations

from importlib.util import find_spec

from ..describe.rule import Rule, vocabulary
from ..describe.target import Target
from ..legalize.conditions import Condition
from ..legalize.query import Query
from ..mir.opcode import Opcode

vocabulary(__file__)


class Gap(Rule):
    """Types that are legal for an opcode, but that no bank or pattern accepts."""

    def __init__(self, opcode: Opcode, condition: Condition, reason: str) -> None:
        super().__init__(reason)
        self.opcode = opcode
        self.condition = condition

    def covers(self, query: Query) -> bool:
        return query.opcode is self.opcode and self.condition.holds(query)


def gaps_of(target: Target) -> list[Gap]:
    return target.table("gaps", list) if find_spec(f"{target.package}.gaps") else []
