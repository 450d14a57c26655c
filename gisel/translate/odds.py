"""How likely each edge of an IR function is: as its metadata says, or else by LLVM's static estimates."""

from __future__ import annotations

import re

from ..mir.block import normalized
from .graph import Graph
from .module import IRModule
from .values import Instruction, Value

# How often a block is taken to run, beside an ordinary one.
_ORDINARY = 0xFFFFF
_COLD = 0xFFFF
_NO_RETURN = 1
_TURNS_OF_A_LOOP = 31

_LIKELY, _UNLIKELY = (20, 12), (12, 20)
_AGAINST_CONSTANT = {
    0: {"eq": _UNLIKELY, "ne": _LIKELY, "slt": _UNLIKELY, "sgt": _LIKELY},
    1: {"slt": _UNLIKELY},
    -1: {"eq": _UNLIKELY, "ne": _LIKELY, "sgt": _LIKELY},
}
_OF_POINTERS = {"eq": _UNLIKELY, "ne": _LIKELY}
_OF_FLOATS = {"oeq": _UNLIKELY, "ueq": _UNLIKELY, "one": _LIKELY, "une": _LIKELY}
_OF_FLOATS |= {"ord": (_ORDINARY, 1), "uno": (1, _ORDINARY)}


class Odds:
    def __init__(self, ir: IRModule, graph: Graph, definers: dict[str, Instruction]) -> None:
        self._ir = ir
        self._graph = graph
        self._definers = definers
        self._rare: dict[str, int] = {}
        for label in reversed(graph.order):
            self._estimate(label)

    def of(self, label: str) -> list[int]:
        """One for each label that the block's terminator names."""
        terminator = self._graph.body[label][-1]
        weights = self._stated(terminator) or self._by_destination(label) or self._by_condition(terminator)
        return normalized(weights if any(weights) else [1] * len(terminator.labels))

    def _stated(self, terminator: Instruction) -> list[int]:
        node = self._ir.metadata.get(terminator.metadata.get("!prof", ""), "")
        weights = [int(each) % 2**32 for each in re.findall(r"i32 (-?\d+)", node)]
        return weights if "branch_weights" in node and len(weights) == len(terminator.labels) else []

    def _estimate(self, label: str) -> None:
        block, successors = self._graph.body[label], self._graph.successors[label]
        marks = {mark for instr in block if instr.opcode == "call" for mark in self._ir.call_attributes(instr)}
        if block[-1].opcode == "unreachable":
            self._rare[label] = _NO_RETURN if "noreturn" in marks else 0
        elif "cold" in marks:
            self._rare[label] = _COLD
        elif successors and all(each in self._rare for each in successors):
            self._rare[label] = max(self._rare[each] for each in successors)

    def _by_destination(self, label: str) -> list[int]:
        weights = []
        for successor in self._graph.successors[label]:
            weight = self._rare.get(successor, _ORDINARY)
            leaves = weight and self._graph.leaves_loop(label, successor)
            weights.append(max(1, weight // _TURNS_OF_A_LOOP) if leaves else weight)
        return weights if min(weights) < _ORDINARY else []

    def _by_condition(self, terminator: Instruction) -> list[int]:
        test = self._definer(terminator.operands[0]) if terminator.opcode == "br" else None
        if test is None or test.opcode not in ("icmp", "fcmp"):
            return []
        lhs, rhs = test.operands
        if lhs.type.kind != "int":
            table = _OF_POINTERS if lhs.type.kind == "ptr" else _OF_FLOATS
        else:
            table = _AGAINST_CONSTANT.get(rhs.number, {}) if rhs.kind == "int" and not self._is_one_bit(lhs) else {}
        return list(table.get(test.words[-1], ()))

    def _is_one_bit(self, value: Value) -> bool:
        """A flag is as likely set as clear."""
        masking = self._definer(value)
        if masking is None or masking.opcode != "and" or masking.operands[1].kind != "int":
            return False
        return (masking.operands[1].number % (1 << value.type.low.bits)).bit_count() == 1

    def _definer(self, value: Value) -> Instruction | None:
        return self._definers.get(value.name) if value.kind == "local" else None
