"""The slots and units that a region's placed instructions take, cycle by cycle."""

from __future__ import annotations

from collections import Counter, defaultdict

from ...describe.syntax import Syntax
from .choices import Choice
from .dependences import Node, accesses

_Claim = tuple[object, int]


class Reservations:
    """Cycles count down from -1, the region's last. A bundle has at most `limit` instructions."""

    def __init__(self, syntax: Syntax, limit: int) -> None:
        self.bundles: defaultdict[int, list[Node]] = defaultdict(list)
        self._syntax = syntax
        self._limit = limit
        self._held: Counter[_Claim] = Counter()
        self._avoided: Counter[_Claim] = Counter()
        self._refused: defaultdict[object, dict[int, int]] = defaultdict(dict)

    def place(self, node: Node, latest: int) -> None:
        """In the latest cycle that has room. One that refused an instruction is not asked about its like again."""
        cycles = node.chosen.timing.cycles
        flags = [(unit, cycles[index]) for unit, index in accesses(node, writes=True) if unit.is_reserved]
        needs = [(choice.slot, *choice.timing.holds, None, *choice.timing.avoids) for choice in node.choices]
        refused, passed, cycle = self._refused[(*needs, *flags)], [], latest
        while cycle in refused or any(self._held[flag, cycle + at] for flag, at in flags) or not self._add(node, cycle):
            passed.append(cycle)
            cycle = refused.get(cycle, cycle - 1)
        refused.update(dict.fromkeys(passed, cycle))
        # Writes that nothing reads are in no order, but two must not land at once.
        self._held.update((flag, cycle + at) for flag, at in flags)

    def _add(self, node: Node, cycle: int) -> bool:
        """An instruction of the bundle may move to another slot to make room."""
        bundle = self.bundles[cycle]
        if len(bundle) >= self._limit:
            return False
        if self._add_as_it_is(node, cycle):
            return True
        for other in [each for each in bundle if len(each.choices) > 1]:
            before = other.chosen
            self._remove(other)
            if self._add_as_it_is(node, cycle):
                if self._add_as_it_is(other, cycle):
                    return True
                self._remove(node)
            self._take(other, before, cycle)
        return False

    def _add_as_it_is(self, node: Node, cycle: int) -> bool:
        slots = [each.chosen.slot for each in self.bundles[cycle]]
        for choice in node.choices:
            fits = choice.slot not in slots and self._syntax.formats_for(frozenset([*slots, choice.slot]))
            if fits and self._has_units(choice, cycle):
                self._take(node, choice, cycle)
                return True
        return False

    def _has_units(self, choice: Choice, cycle: int) -> bool:
        holds, avoids = _claims(choice, cycle)
        return not any(self._held[claim] for claim in holds + avoids) and not any(self._avoided[each] for each in holds)

    def _take(self, node: Node, choice: Choice, cycle: int) -> None:
        node.chosen, node.cycle = choice, cycle
        self.bundles[cycle].append(node)
        holds, avoids = _claims(choice, cycle)
        self._held.update(holds)
        self._avoided.update(avoids)

    def _remove(self, node: Node) -> None:
        self.bundles[node.cycle].remove(node)
        holds, avoids = _claims(node.chosen, node.cycle)
        self._held.subtract(holds)
        self._avoided.subtract(avoids)


def _claims(choice: Choice, cycle: int) -> tuple[list[_Claim], list[_Claim]]:
    timing = choice.timing
    return [(unit, cycle + at) for unit, at in timing.holds], [(unit, cycle + at) for unit, at in timing.avoids]
