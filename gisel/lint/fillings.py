"""Ways to fill a sketch's holes with types, banks and constants, the likeliest first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice, product

import attrs

from ..banks.rules import BankRules
from ..describe.target import Target
from ..legalize.decisions import Decisions
from ..legalize.query import Query
from ..legalize.rules import Legality
from ..mir.opcode import INTRINSIC, Opcode
from ..mir.registers import Bank, RegClass
from ..mir.types import NO_TYPE, Type, pointer, scalar
from ..verify.operands import WORD_BITS
from .probes import allows, usual_types
from .sketch import Hole, Node, Sketch

_MOST_TYPINGS, _MOST_TYPE_TRIALS = 48, 20_000
_MOST_DEPARTURES = 3
_NUMBERS = (3, 128, -64, 0, 1, -1, 2, 8, 16, 32, 1000, 100_000, -100_000, 0xFF, 0xFFFF, 0xFFFFF, *range(4, 64), 3072)


@attrs.frozen
class Filling:
    """A register's home is a bank or a class; it may have none. `accessed` is the memory's type, if not the value's."""

    types: Mapping[Hole, Type]
    homes: Mapping[Hole, Bank | RegClass] = attrs.Factory(dict)
    numbers: Mapping[Hole, int] = attrs.Factory(dict)
    accessed: Type = NO_TYPE
    alignment: int = 0


class Filler:
    def __init__(self, target: Target) -> None:
        self.target = target
        self._types = usual_types(target)
        self._pointer = pointer(0, target.pointer_bits)
        self._banks = target.table("banks", BankRules)
        self._decisions = Decisions(target.table("legality", Legality))
        self._verdicts: dict[tuple[object, ...], bool] = {}

    def fillings(self, sketch: Sketch, likely: bool) -> Iterator[Filling]:
        """The first choice for everything, then with one other choice, then two.

        `likely` ones keep to legal types, of the sizes that the pattern's steps take.
        """
        typings = list(islice(self._typings(sketch, likely), _MOST_TYPINGS))
        numbers = {hole: numbers_for(hole) for hole in sketch.holes if hole.is_constant}
        for departures in range(_MOST_DEPARTURES + 1):
            for position, types in enumerate(typings):
                homes = {hole: self._homes(hole, type) for hole, type in types.items()}
                sizes = _accessed_types(sketch, types)
                counts = [len(sizes), *map(len, numbers.values()), *map(len, homes.values())]
                for picks in _departing(counts, departures - (position > 0)):
                    picked = iter(picks)
                    accessed = sizes[next(picked)]
                    chosen = {hole: options[next(picked)] for hole, options in numbers.items()}
                    yield Filling(types, {hole: each[next(picked)] for hole, each in homes.items()}, chosen, accessed)

    def _typings(self, sketch: Sketch, likely: bool) -> Iterator[dict[Hole, Type]]:
        domains = [(group, self._domain(sketch, group, likely)) for group in sketch.same_types()]
        domains.sort(key=lambda entry: len(entry[1]))
        depths = {hole: depth for depth, (group, _) in enumerate(domains) for hole in group}
        complete: list[list[Node]] = [[] for _ in domains]
        for node in sketch.nodes:
            if typed := [depths[hole] for hole in node.results + node.inputs if hole in depths]:
                complete[max(typed)].append(node)
        types: dict[Hole, Type] = {}
        budget = iter(range(_MOST_TYPE_TRIALS))

        def extend(depth: int) -> Iterator[dict[Hole, Type]]:
            if depth == len(domains):
                yield dict(types)
                return
            for type, _ in zip(domains[depth][1], budget, strict=False):
                types.update(dict.fromkeys(domains[depth][0], type))
                if all(self._suits(node, types, likely) for node in complete[depth]):
                    yield from extend(depth + 1)

        return extend(0)

    def _domain(self, sketch: Sketch, group: list[Hole], likely: bool) -> list[Type]:
        slots = [slot for node in sketch.nodes for hole, slot in node.slots() if hole in group]
        declared = [slot.type for slot in slots if slot.type is not NO_TYPE]
        named = [each for hole in group for guard in hole.guards for each in guard if isinstance(each, Type)]
        options = declared[:1] or list(dict.fromkeys([*self._types, *sorted(named, key=str)]))
        options = [type for type in options if all(self._can_have(hole, type) for hole in group)]
        expected = [type for type in options if all(self._is_expected(hole, type) for hole in group)] or options
        if any(slot.name == "offset" for slot in slots):
            expected = [type for type in expected if type is scalar(self._pointer.bits)] or expected
        return expected if likely else list(dict.fromkeys(expected + options))

    def _can_have(self, hole: Hole, type: Type) -> bool:
        if hole.is_constant and type.is_vector:
            return False
        return bool(self._homes(hole, type))

    def _is_expected(self, hole: Hole, type: Type) -> bool:
        wanted = hole.goes_to
        if wanted is None:
            return True
        bank = self.target.registers.bank_of_class(wanted)
        if bank is not None and wanted.bits == self._pointer.bits != WORD_BITS:
            return type.bits == wanted.bits and self._banks.home_of(type) is bank
        return type.bits == wanted.bits

    def _homes(self, hole: Hole, type: Type) -> list[Bank | RegClass]:
        """Those in which a register of this type meets all its guards."""
        registers = self.target.registers
        named = [each for guard in hole.guards for each in guard if isinstance(each, RegClass)]
        stepped = registers.bank_of_class(hole.goes_to) if hole.goes_to else None
        banks = [hole.declared_bank, stepped, self._banks.home_of(type), *registers.banks.values()]
        homes: list[Bank | RegClass] = [bank for bank in dict.fromkeys(banks) if bank and self._holds(bank, type)]
        return [home for home in homes + named if all(self._meets(guard, type, home) for guard in hole.guards)]

    def _holds(self, bank: Bank, type: Type) -> bool:
        regclass = self.target.registers.class_for(bank, type.bits)
        if regclass is None or regclass.bits < type.bits:
            return False
        return regclass.bits == type.bits or self._banks.home_of(type) is bank or regclass.bits <= WORD_BITS

    def _meets(self, guard: list[object], type: Type, home: Bank | RegClass) -> bool:
        bank = home if isinstance(home, Bank) else self.target.registers.bank_of_class(home)
        return any(each is type or each is home or each is bank or each == type.bits for each in guard)

    def _suits(self, node: Node, types: Mapping[Hole, Type], likely: bool) -> bool:
        results, inputs = ([types.get(hole, NO_TYPE) for hole in side] for side in (node.results, node.inputs))
        key = (node.operation, likely, len(results), *results, *inputs)
        if key not in self._verdicts:
            indexed = {slot.type_index: types[hole] for hole, slot in node.slots() if slot.type_index >= 0}
            self._verdicts[key] = allows(node.operation, results, inputs) and (
                not likely or node.moved is not None or self._may_be_legal(node.operation, indexed)
            )
        return self._verdicts[key]

    def _may_be_legal(self, opcode: Opcode, types: Mapping[int, Type]) -> bool:
        if opcode.has(INTRINSIC) or not self._decisions.legality.chain(opcode):
            return True
        return self._decisions.decide(Query(opcode, [types[index] for index in sorted(types)], immediate=8)).is_legal


def numbers_for(hole: Hole) -> list[int]:
    """An ordinary value, then the ends of its range, then a spread."""
    allowed, limits = hole.allowed, hole.range
    if allowed is not None:
        numbers = [allowed[len(allowed) // 3], allowed[0], allowed[-1], *allowed[: len(_NUMBERS)]] if allowed else []
    elif limits is not None:
        numbers = [3 * limits.step, limits.low, limits.high, *(number * limits.step for number in _NUMBERS)]
    else:
        numbers = list(_NUMBERS)
    return [number for number in dict.fromkeys(numbers) if limits is None or limits.contains(number)]


def _accessed_types(sketch: Sketch, types: Mapping[Hole, Type]) -> list[Type]:
    moved = [types[node.moved] for node in sketch.nodes if node.moved in types and node.moved is not None]
    return [NO_TYPE, *(scalar(bits) for bits in (8, 16, 32) if any(bits < t.bits and t.is_scalar for t in moved))]


def _departing(counts: Sequence[int], departures: int) -> Iterator[list[int]]:
    """Each way to pick one of `counts[n]` options for every n, with so many picks other than the first."""
    if departures < 0 or 0 in counts:
        return
    for places in combinations([place for place, count in enumerate(counts) if count > 1], departures):
        for others in product(*(range(1, counts[place]) for place in places)):
            picks = [0] * len(counts)
            for place, pick in zip(places, others, strict=True):
                picks[place] = pick
            yield picks
