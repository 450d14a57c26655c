"""The instructions that a pattern's source, or one opcode, describes, with their types and constants left open."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from ..generic.opcodes import COPY
from ..mir.opcode import INTRINSIC, LOADS, STORES, ImmRange, Opcode, Slot
from ..mir.operands import Operand
from ..mir.registers import Bank, RegClass
from ..mir.types import NO_TYPE, Type
from ..select.matching import ConstantMatcher, ExactMatcher, InstrMatcher, Matcher, RegisterMatcher
from ..select.rows import Row
from .probes import part_count, slot_at


@attrs.define(eq=False)
class Hole:
    """An operand of a slot's `kind`. A register may be a constant; each of its `guards` lists alternatives.

    `goes_to` and `range` are what the pattern's steps declare for it.
    """

    kind: str
    is_constant: bool = False
    exact: Operand | None = None
    allowed: Sequence[int] | None = None
    guards: list[list[object]] = attrs.Factory(list)
    declared_bank: Bank | None = None
    goes_to: RegClass | None = None
    range: ImmRange | None = None
    producer: Node | None = None
    is_read: bool = False

    @property
    def is_register(self) -> bool:
        return self.kind == "reg"


@attrs.define(eq=False)
class Node:
    operation: Opcode
    results: list[Hole]
    inputs: list[Hole]

    def slots(self) -> list[tuple[Hole, Slot]]:
        sides = ((self.results, self.operation.results), (self.inputs, self.operation.inputs))
        return [(hole, slot_at(slots, at)) for holes, slots in sides for at, hole in enumerate(holes)]

    @property
    def moved(self) -> Hole | None:
        """The value that it loads or stores, if it takes a memory operand."""
        if self.operation.has(INTRINSIC) or not self.operation.has(LOADS | STORES):
            return None
        return self.inputs[0] if self.operation.has(STORES) or not self.results else self.results[0]


class Sketch:
    """`nodes` stand in the order in which they run, so the root is the last."""

    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.holes: list[Hole] = []
        self.by_place: dict[int, Hole] = {}

    @classmethod
    def of_row(cls, row: Row) -> Sketch:
        sketch = cls()
        root = sketch._node(row.root)
        if isinstance(row.first_operand, RegisterMatcher):
            (root.results + root.inputs)[0].guards += row.first_operand.guards
        for step in row.make_steps()[1]:
            for operand in step.results + step.inputs:
                if hole := sketch.by_place.get(operand.place):
                    declared = operand.declared if operand.sub is None else None
                    hole.goes_to = hole.goes_to or operand.forced or declared
                    hole.range = hole.range or operand.range
        return sketch

    @classmethod
    def of_opcode(cls, opcode: Opcode, types: Sequence[Type]) -> tuple[Sketch, dict[Hole, Type]]:
        """`types` has one entry for each type index."""
        sketch = cls()
        sides = [
            [sketch._new(slot) for slot in slots for _ in range(part_count(opcode, types) if slot.repeats else 1)]
            for slots in (opcode.results, opcode.inputs)
        ]
        node = sketch._add(Node(opcode, sides[0], sides[1]))
        return sketch, {hole: types[slot.type_index] for hole, slot in node.slots() if slot.type_index >= 0}

    def same_types(self) -> list[list[Hole]]:
        """The registers, in groups that must have one type."""
        groups = {hole: [hole] for hole in self.holes if hole.is_register}
        for node in self.nodes:
            first: dict[int, Hole] = {}
            for hole, slot in node.slots():
                if hole.is_register and (slot.type_index >= 0 or node.operation is COPY):
                    model = groups[first.setdefault(slot.type_index, hole)]
                    if model is not groups[hole]:
                        model += groups[hole]
                        groups.update(dict.fromkeys(model, model))
        return list({id(group): group for group in groups.values()}.values())

    def _node(self, matcher: InstrMatcher) -> Node:
        operation = matcher.operation
        inputs = [self._hole(each, slot_at(operation.inputs, at)) for at, each in enumerate(matcher.inputs)]
        results = [self._hole(each, slot_at(operation.results, at)) for at, each in enumerate(matcher.results)]
        inputs += [self._new(slot) for slot in operation.inputs[len(inputs) :] if matcher.takes_rest]
        return self._add(Node(operation, results, inputs))

    def _add(self, node: Node) -> Node:
        for hole in node.inputs:
            hole.is_read = True
        for hole in node.results:
            hole.producer = node
        self.nodes.append(node)
        return node

    def _new(self, slot: Slot) -> Hole:
        self.holes.append(Hole(slot.kind, is_constant=slot.kind in ("imm", "int")))
        self._declare(self.holes[-1], slot)
        return self.holes[-1]

    def _hole(self, matcher: Matcher, slot: Slot) -> Hole:
        if isinstance(matcher, InstrMatcher):
            hole = self._node(matcher).results[matcher.result]
        else:
            hole = self.by_place.get(matcher.place) or self._new(slot)
        self._declare(hole, slot)
        if matcher.place >= 0:
            self.by_place.setdefault(matcher.place, hole)
        if isinstance(matcher, RegisterMatcher):
            hole.guards += matcher.guards
        elif isinstance(matcher, ConstantMatcher):
            hole.is_constant, hole.allowed = True, matcher.allowed
        elif isinstance(matcher, ExactMatcher):
            hole.exact = matcher.expected
        return hole

    @staticmethod
    def _declare(hole: Hole, slot: Slot) -> None:
        hole.declared_bank = hole.declared_bank or slot.bank
        if slot.type is not NO_TYPE and [slot.type.bits] not in hole.guards:
            hole.guards.append([slot.type.bits])
