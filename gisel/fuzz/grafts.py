"""Writes what a selection pattern matches. That is how a target's intrinsics and opcodes get into random functions."""

from __future__ import annotations

import re

from ..check.trial import Sampling
from ..describe.rule import Rule
from ..describe.target import Target
from ..generic import opcodes as g
from ..lint.fillings import Filling, numbers_for
from ..lint.patterns import Entry, PatternChecker
from ..lint.sketch import Hole, Node
from ..mir.memory import MemoryAccess
from ..mir.opcode import BRANCH, INTRINSIC, LOADS, STORES, TARGET_GENERIC, Slot
from ..mir.operands import INT_PREDICATES, Operand
from ..mir.registers import Bank, Reg
from ..mir.types import NO_TYPE, Type
from .draft import LINE, Draft
from .habits import Habits
from .memory import alignment_of
from .shapes import follow, operand

# These need a loop, a block or an object around them, which other writers provide.
_NOT_ALONE = re.compile(r"llvm\.(\w+\.)?loop\.")
_OPERAND_KINDS = ("reg", "pred")
_FARTHEST_OFFSET = 4096


class Grafts:
    """`entries` has the patterns that hold an operation of the target's own."""

    def __init__(self, target: Target, habits: Habits) -> None:
        self._checker = PatternChecker(target, Sampling())
        self._fillings: dict[Entry, Filling | None] = {}
        self.entries: dict[Rule, Entry] = {
            entry.pattern: entry for entry in self._checker.entries if _stands_alone(entry, habits)
        }

    def write(self, d: Draft, pattern: Rule) -> None:
        entry = self.entries[pattern]
        if entry not in self._fillings:
            self._fillings[entry] = self._checker.example(entry)
        if filling := self._fillings[entry]:
            _Graft(d, filling).write(entry.sketch.nodes)


def _stands_alone(entry: Entry, habits: Habits) -> bool:
    for each in entry.operations:
        if each.has(BRANCH) or _NOT_ALONE.match(each.name) or re.search(habits.not_alone or "$^", each.name):
            return False
    if not all(hole.kind in _OPERAND_KINDS or hole.exact is not None for hole in entry.sketch.holes):
        return False
    return any(each.has(INTRINSIC | TARGET_GENERIC) for each in entry.operations)


class _Graft:
    def __init__(self, d: Draft, filling: Filling) -> None:
        self._d = d
        self._filling = filling
        self._operands: dict[Hole, Operand] = {}

    def write(self, nodes: list[Node]) -> None:
        d = self._d
        # All inputs come first, so that nothing stands between the instructions that may fold.
        for node in nodes:
            for hole, slot in node.slots():
                if hole not in self._operands:
                    self._operands[hole] = self._operand(node, hole, slot)
        for node in nodes:
            results = [reg for reg in map(self._operands.get, node.results) if isinstance(reg, Reg)]
            inputs = [self._operands[hole] for hole in node.inputs]
            if node.operation.has(INTRINSIC):
                d.b.intrinsic(node.operation, results, *inputs)
            else:
                d.b.insert(node.operation, results, inputs, memory=self._memory(node))
            for hole, reg in zip(node.results, results, strict=True):
                if not hole.is_read:
                    d.keep(reg)
                    if bank := self._bank(hole):
                        d.homes[reg] = bank
        slots = zip(nodes[-1].operation.results, results, strict=False)
        follow(d, nodes[-1].operation.name, {slot.name: reg for slot, reg in slots})

    def _accessed(self, node: Node) -> Type:
        if node.moved is None:
            return NO_TYPE
        return self._filling.types[node.moved] if self._filling.accessed is NO_TYPE else self._filling.accessed

    def _memory(self, node: Node) -> tuple[MemoryAccess, ...]:
        type, opcode = self._accessed(node), node.operation
        return (
            () if type is NO_TYPE else (MemoryAccess(type, alignment_of(type), opcode.has(LOADS), opcode.has(STORES)),)
        )

    def _bank(self, hole: Hole) -> Bank | None:
        home = self._filling.homes.get(hole)
        return home if home is None or isinstance(home, Bank) else self._d.target.registers.bank_of_class(home)

    def _operand(self, node: Node, hole: Hole, slot: Slot) -> Operand:
        d = self._d
        if hole.exact is not None:
            return hole.exact
        if hole.kind == "pred":
            return d.random.choice(list(INT_PREDICATES.values()))
        type = self._filling.types[hole]
        if hole.producer is not None:
            return d.b.new(type)
        alignment = LINE if node.moved is None else alignment_of(self._accessed(node))
        if hole.is_constant:
            return d.constant(type, self._number(hole, slot, alignment))
        if slot.name == "offset" and type is d.palette.offset():
            return d.op(g.G_AND, type, d.value(type), d.offset_of(7 * alignment))
        if slot.name == "index" and (indexed := [each for each, at in node.slots() if at.name == "vector"]):
            result = self._filling.types[node.results[0]]
            is_part = result.is_vector and result is not self._filling.types[indexed[0]]
            return d.below(type, self._filling.types[indexed[0]].lanes // (result.lanes if is_part else 1))
        if type.is_vector and (bank := self._bank(hole)):
            return d.value(type, bank)
        return operand(d, slot, type)

    def _number(self, hole: Hole, slot: Slot, alignment: int) -> int:
        numbers = numbers_for(hole)
        if slot.name == "offset":
            numbers = [each for each in numbers if each % alignment == 0 and abs(each) <= _FARTHEST_OFFSET]
        elif hole.allowed is None and hole.range is None:
            numbers = list(self._d.habits.operands.get(slot.name, numbers[:9]))
        return self._d.random.choice(numbers or [self._filling.numbers[hole]])
