"""The source side of a pattern, ready to run. Matching changes nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ..generic.queries import constant_behind, constant_of
from ..mir.instruction import Instr
from ..mir.memory import MemoryAccess
from ..mir.opcode import Opcode
from ..mir.operands import Imm, Operand
from ..mir.registers import Reg, RegClass, register_in
from .classes import Classes
from .folding import has_effects

if TYPE_CHECKING:
    from ..describe.context import Context

UNBOUND: Final = Operand()


class Match:
    """One attempt to match. Conditions read `root`, `context`, `memory()` and `match["name"]`."""

    def __init__(self, root: Instr, classes: Classes, context: Context) -> None:
        self.classes = classes
        self.context = context
        self.root = root
        self.places: dict[str, int] = {}
        self.bound: list[Operand] = []
        self.rest: list[Operand] = []
        self.folded: list[Instr] = []
        self.passed_through: list[Instr] = []
        self.unordered: list[Instr] = []
        self.hoisted: set[Instr] = set()
        self.progress = 0
        self.refuser: Matcher | None = None

    def restart(self, root: Instr, places: dict[str, int]) -> None:
        self.root = root
        self.places = places
        # Making a list for each attempt would take longer than most attempts do.
        while len(self.bound) < len(places):
            self.bound.append(UNBOUND)
        for place in range(len(places)):
            self.bound[place] = UNBOUND
        self.progress = 0
        self.refuser = None
        if self.folded or self.passed_through:
            self.folded = []
            self.passed_through = []
            self.unordered = []

    def __getitem__(self, name: str) -> Operand:
        return self.bound[self.places[name]]

    def memory(self) -> tuple[MemoryAccess, ...]:
        """The memory operands of all matched instructions."""
        memory = self.root.memory
        for instr in self.folded:
            memory += instr.memory
        return memory


class Matcher:
    """Tests one operand. `wants` says what for, and `place` is where a match is bound, or -1."""

    def __init__(self, wants: str, place: int) -> None:
        self.wants = wants
        self.place = place

    def accepts(self, operand: Operand, match: Match) -> bool:
        return self.bind(operand, match)

    def bind(self, operand: Operand, match: Match) -> bool:
        if self.place >= 0:
            earlier = match.bound[self.place]
            if earlier is not UNBOUND and not _same(earlier, operand):
                return self.refuse(match)
            match.bound[self.place] = operand
        match.progress += 1
        return True

    def refuse(self, match: Match) -> bool:
        match.refuser = self
        return False


def _same(first: Operand, second: Operand) -> bool:
    return first is second or (isinstance(first, Imm) and isinstance(second, Imm) and first.value == second.value)


class RegisterMatcher(Matcher):
    """Each of `guards` lists alternatives: types, sizes in bits, banks and classes."""

    def __init__(self, wants: str, place: int, guards: list[list[object]]) -> None:
        super().__init__(wants, place)
        self.guards = guards

    def accepts(self, operand: Operand, match: Match) -> bool:
        reg = register_in(operand)
        if reg is None:
            return self.refuse(match)
        for alternatives in self.guards:
            if not _meets(reg, alternatives, match.classes):
                return self.refuse(match)
            match.progress += 1
        return self.bind(operand, match)


def _meets(reg: Reg, alternatives: list[object], classes: Classes) -> bool:
    for guard in alternatives:
        if guard is reg.type or guard is classes.bank_of(reg):
            return True
        if isinstance(guard, int) and guard == reg.type.bits:
            return True
        if isinstance(guard, RegClass) and reg.regclass is not None and guard.includes(reg.regclass):
            return True
    return False


class ExactMatcher(Matcher):
    def __init__(self, wants: str, expected: Operand) -> None:
        super().__init__(wants, -1)
        self.expected = expected

    def accepts(self, operand: Operand, match: Match) -> bool:
        return self.bind(operand, match) if operand is self.expected else self.refuse(match)


class ConstantMatcher(Matcher):
    def __init__(self, wants: str, place: int, allowed: range | tuple[int, ...] | None, is_indirect: bool) -> None:
        super().__init__(wants, place)
        self.allowed = allowed
        self.is_indirect = is_indirect

    def accepts(self, operand: Operand, match: Match) -> bool:
        value: int | None = None
        if isinstance(operand, Reg):
            value = constant_behind(operand) if self.is_indirect else constant_of(operand)
        elif isinstance(operand, Imm):
            value = operand.value
        if value is None or (self.allowed is not None and value not in self.allowed):
            return self.refuse(match)
        return self.bind(Imm(value), match)


class InstrMatcher(Matcher):
    """Matches an operation with its operands, as the root or as the definition of an operand."""

    def __init__(self, wants: str, operation: Opcode, results: list[Matcher], inputs: list[Matcher]) -> None:
        super().__init__(wants, -1)
        self.operation = operation
        self.results = results
        self.inputs = inputs
        self.takes_rest = False
        self.through: tuple[Opcode, ...] = ()
        self.once = False
        self.unordered = False
        self.result = 0

    def accepts(self, operand: Operand, match: Match) -> bool:
        if not isinstance(operand, Reg):
            return self.refuse(match)
        value = operand
        used_once = value.only_user is not None
        instr = value.definition
        while instr is not None and instr.opcode in self.through and instr not in match.passed_through:
            source = instr.operands[1]
            if not isinstance(source, Reg):
                return self.refuse(match)
            match.passed_through.append(instr)
            value = source
            used_once = used_once and value.only_user is not None
            instr = value.definition
        if instr is None or instr.operation is not self.operation or instr.operands[self.result] is not value:
            return self.refuse(match)
        # An effect must happen once, so its instruction is folded only if it can then go.
        if not used_once and self.place < 0 and (self.once or has_effects(instr)):
            return self.refuse(match)
        match.folded.append(instr)
        if self.unordered:
            match.unordered.append(instr)
        return self.bind(value, match) and self.accepts_operands(instr, match)

    def accepts_operands(self, instr: Instr, match: Match) -> bool:
        operands = instr.operands
        start = instr.first_input
        surplus = instr.explicit_count - start - len(self.inputs)
        ignores_surplus = self.takes_rest or instr.operation is not instr.opcode
        if surplus < 0 or (surplus > 0 and not ignores_surplus) or instr.result_count != len(self.results):
            return self.refuse(match)
        for index, matcher in enumerate(self.results):
            if not matcher.accepts(operands[index], match):
                return False
        for index, matcher in enumerate(self.inputs):
            if not matcher.accepts(operands[start + index], match):
                return False
        if self.takes_rest:
            match.rest = operands[start + len(self.inputs) :]
        return True
