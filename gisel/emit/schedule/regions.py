"""Schedules a region from its end backward, so that a jump is placed first and the rest fills its delay slots."""

from __future__ import annotations

from heapq import heapify, heappop, heappush
from itertools import pairwise

from ...describe.context import Context
from ...describe.syntax import syntax_of
from ...describe.timing import Timings, timings_of
from ...errors import Error
from ...mir.bundles import has_delay_slots
from ...mir.instruction import Instr
from .choices import choices_for
from .dependences import Node, accesses, order_memory, order_registers
from .reservations import Reservations


def schedule_region(instrs: list[Instr], context: Context, loop_distance: int) -> list[list[Instr]]:
    """The real instructions of each cycle. A write of a loop register gets `loop_distance` cycles before the end."""
    target = context.target
    timings = timings_of(target)
    nodes = [Node(position, choices_for(instr, target)) for position, instr in enumerate(instrs)]
    for node in nodes:
        node.done = _done_with_units(node, timings)
        if any(unit in timings.loop_registers for unit, _ in accesses(node, writes=True)):
            node.done = max(node.done, loop_distance)
    order_memory(nodes, timings)
    order_registers(nodes)
    if context.opt_level == 0:
        for first, second in pairwise(nodes):
            second.follow(first, 1)
    leads = [_lead(node, timings) for node in nodes]
    for node, lead in zip(nodes, leads, strict=True):
        node.depth = max([lead, *(other.depth + distance for other, distance in node.earlier.items())])
    table = Reservations(syntax_of(target), _issue_limit(context))
    _place(nodes, table, timings)
    start = min((node.cycle - lead for node, lead in zip(nodes, leads, strict=True)), default=0)
    return [[node.chosen.instr for node in table.bundles[cycle]] for cycle in range(start, 0)]


def _done_with_units(node: Node, timings: Timings) -> int:
    """The next region may want a unit in the earliest cycle in which any instruction does."""
    uses = [use for choice in node.choices for use in choice.timing.holds + choice.timing.avoids]
    return max([1, *(cycle - timings.earliest_uses[unit] + 1 for unit, cycle in uses)])


def _lead(node: Node, timings: Timings) -> int:
    """The region before may end with an access, which one that starts early, such as a lock, must wait for."""
    return max(0, timings.usual_memory_cycle - min(node.chosen.timing.memory, default=timings.usual_memory_cycle))


def _issue_limit(context: Context) -> int:
    limit = context.options.get("issue-limit", len(syntax_of(context.target).fillers))
    if not isinstance(limit, int) or limit < 1:
        raise Error("-issue-limit must be at least 1")
    return limit


def _place(nodes: list[Node], table: Reservations, timings: Timings) -> None:
    """Of those whose dependants are all placed, the one with the longest chain before it goes next."""
    latest = [-node.done for node in nodes]
    ready = [(-node.depth, -node.position) for node in nodes if not node.waiting]
    if nodes and has_delay_slots(nodes[-1].chosen.instr):
        latest[-1] = -1 - timings.delay_slots
        ready[-1] = (min(ready)[0] - 1, ready[-1][1])
    heapify(ready)
    while ready:
        node = nodes[-heappop(ready)[1]]
        table.place(node, latest[node.position])
        for other, distance in node.earlier.items():
            latest[other.position] = min(latest[other.position], node.cycle - distance)
            other.waiting -= 1
            if not other.waiting:
                heappush(ready, (-other.depth, -other.position))
