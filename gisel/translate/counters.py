"""The intrinsics of loops that count down in a register.

A target's counting jump may keep the count in a form of its own. So the intrinsics stay only where nothing else sees
the count, and are plain arithmetic elsewhere.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from .names import stems
from .values import Instruction, Value

START, DECREMENT = "llvm.start.loop.iterations", "llvm.loop.decrement.reg"


def role_of(instr: Instruction) -> str:
    """Its opcode, or the name of what it calls."""
    return stems(instr.operands[-1].name)[-1] if instr.opcode == "call" else instr.opcode


def plain_counters(body: Mapping[str, Sequence[Instruction]], definers: Mapping[str, Instruction]) -> set[Instruction]:
    """The starts and decrements that a counting jump cannot stand for."""
    counts = _Counts(body, definers)
    seen: set[Instruction] = set()
    plain: set[Instruction] = set()
    for instr in definers.values():
        if role_of(instr) == DECREMENT and instr not in seen:
            family = counts.family(instr)
            seen |= family
            plain |= set() if all(map(counts.is_hidden, family)) else family
    return plain


class _Counts:
    def __init__(self, body: Mapping[str, Sequence[Instruction]], definers: Mapping[str, Instruction]) -> None:
        self._definers = definers
        self._last_beside = {instr: block[-1] for block in body.values() for instr in block}
        self._users: defaultdict[str, list[Instruction]] = defaultdict(list)
        for instr in self._last_beside:
            for operand in instr.operands:
                if operand.kind == "local":
                    self._users[operand.name].append(instr)

    def family(self, decrement: Instruction) -> set[Instruction]:
        """The starts, decrements and PHIs that hand one count to each other."""
        found, waiting = {decrement}, [decrement]
        while waiting:
            instr = waiting.pop()
            for other in (*filter(_is_count, self._sources(instr)), *filter(_takes_count, self._users[instr.name])):
                if other is not None and other not in found:
                    found.add(other)
                    waiting.append(other)
        return found

    def is_hidden(self, instr: Instruction) -> bool:
        others = [user for user in self._users[instr.name] if not _takes_count(user)]
        if not all(map(_is_count, self._sources(instr))) or instr.type.low.bits != 32:
            return False
        if role_of(instr) != DECREMENT:
            return not others
        return _is_number(instr.operands[1], 1) and len(others) == 1 and self._only_ends_block(others[0], instr)

    def _only_ends_block(self, test: Instruction, decrement: Instruction) -> bool:
        branch = self._last_beside[decrement]
        is_test = test.opcode == "icmp" and "ne" in test.words and _is_number(test.operands[1], 0)
        return is_test and branch.opcode == "br" and self._users[test.name] == [branch]

    def _sources(self, instr: Instruction) -> Iterator[Instruction | None]:
        for value in {START: [], DECREMENT: instr.operands[:1]}.get(role_of(instr), instr.operands):
            yield self._definers.get(value.name) if value.kind == "local" else None


def _takes_count(instr: Instruction) -> bool:
    return role_of(instr) in (DECREMENT, "phi")


def _is_count(instr: Instruction | None) -> bool:
    return instr is not None and role_of(instr) in (START, DECREMENT, "phi")


def _is_number(value: Value, number: int) -> bool:
    return value.kind == "int" and value.number == number
