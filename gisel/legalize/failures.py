"""Explains why an instruction cannot be legalized."""

from __future__ import annotations

from ..errors import Error
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.types import NO_TYPE, Type, scalar
from ..mir.write import print_instr
from .decisions import Decision, Decisions
from .query import Query
from .worklists import Step

_NEAREST_TYPES = 3
_LONGEST_CYCLE_SHOWN = 8


def refusal_error(function: Function, instr: Instr, decisions: Decisions, refusal: str, origin: Step | None) -> Error:
    """`refusal` is why the chosen rule's action declined, if it did."""
    decision = decisions.about(instr)
    notes = [f"it comes from {_describe(each)}" for each in origin.derivation()] if origin else []
    notes += rules_tried(decisions, decision, refusal)
    nearest = nearest_legal(decisions, decision.query)
    if nearest:
        notes.append(f"the nearest legal types: {'; '.join(map(str, nearest))}")
    message = f"unable to legalize instruction: {print_instr(instr)} (in function: {function.name})"
    return function.error(message, instr, notes)


def cycle_error(function: Function, instr: Instr, step: Step) -> Error:
    *earlier, last = step.derivation()
    start = max((index for index, each in enumerate(earlier) if each is last), default=-_LONGEST_CYCLE_SHOWN)
    cycle = earlier[start:]
    names = ", ".join(dict.fromkeys(each.rule.name for each in cycle if each.rule))
    message = f"a cycle of legalizer rules never ends: {names} (in function: {function.name})"
    return function.error(message, instr, [_describe(each) for each in cycle])


def rules_tried(decisions: Decisions, decision: Decision, refusal: str = "") -> list[str]:
    """One line for each rule up to the one that decides."""
    query = decision.query
    lines: list[str] = []
    for rule in decisions.legality.chain(query.opcode):
        if rule is decision.rule:
            outcome = f"applies, but {refusal}" if refusal else f"refuses it, as {rule.condition}"
            return [*lines, f"{rule}: {outcome}"]
        lines.append(f"{rule}: {'is disabled' if rule.name in decisions.disabled else rule.condition.why_not(query)}")
    return lines or [f"{decisions.legality.target.name} has no rules for {query.opcode.name}"]


def nearest_legal(decisions: Decisions, query: Query) -> list[Query]:
    """The legal queries that differ in one type, wherever it occurs or in one place, by the fewest doublings."""
    found: dict[str, tuple[float, Query]] = {}
    for index, old in enumerate(query.types):
        for new in _neighbours(old):
            everywhere = [new if each is old else each for each in query.types]
            for types in (everywhere, [*query.types[:index], new, *query.types[index + 1 :]]):
                memory = new if query.memory is old else query.memory
                near = Query(query.opcode, types, memory, query.alignment, query.immediate, query.callee)
                if decisions.decide(near).is_legal:
                    found.setdefault(str(near), (_distance(old, new), near))
    return [near for _, near in sorted(found.values(), key=lambda entry: entry[0])[:_NEAREST_TYPES]]


def _neighbours(type: Type) -> list[Type]:
    elements = dict.fromkeys([type.element, *(scalar(1 << power) for power in range(8))])
    lanes = [1 << power for power in range(9)] if type.is_vector else [1]
    return [element.with_lanes(count) for element in elements for count in lanes if type is not NO_TYPE]


def _distance(old: Type, new: Type) -> float:
    """Another element is a greater change than another length."""
    lanes = max(old.lanes, new.lanes) / min(old.lanes, new.lanes)
    width = max(old.lane_bits, new.lane_bits) / min(old.lane_bits, new.lane_bits)
    return lanes * width**4


def _describe(decision: Decision) -> str:
    return f"{decision.query}, by {decision.rule}"
