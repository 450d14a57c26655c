"""The `regbankselect` pass. It visits producers before their users, gives each operand the bank that its instruction's
mapping wants, and repairs an operand that already lies elsewhere with a copy.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ..errors import Error
from ..generic.opcodes import COPY, G_PHI, G_STORE, PHI, REG_SEQUENCE
from ..generic.queries import HINTS
from ..mir.builder import Inserter
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.memo import Memo
from ..mir.opcode import GENERIC, TERMINATOR
from ..mir.registers import Bank, Reg, register_in
from ..mir.types import NO_TYPE
from .choices import Choice, Form, place_of
from .rules import BankRules
from .values import Values

if TYPE_CHECKING:
    from ..describe.context import Context, Tracer

# These move a value between any two banks, so only their result is mapped.
_MOVES: Final = frozenset((COPY, G_PHI, PHI, REG_SEQUENCE)) | HINTS
_FORMS: Final[Memo[Form]] = Memo()


def run(function: Function, context: Context) -> None:
    selector = _Selector(function, context)
    reached = function.post_order()
    reachable = set(reached)
    for block in reached[::-1] + [block for block in function.blocks if block not in reachable]:
        for instr in block.instructions():
            selector.visit(instr)


class _Selector:
    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.rules: BankRules = context.target.table("banks", BankRules)
        self.disabled = frozenset(context.disabled_rules)
        self.forms = _FORMS.child(self.rules).child(self.disabled)
        self.values = Values(function, context.target.registers)
        self.inserter = Inserter(function)
        self.is_greedy = bool(context.options.get("regbankselect-greedy"))
        self.tracer: Tracer | None = context.tracer

    def visit(self, instr: Instr) -> None:
        is_move = instr.opcode in _MOVES
        if not (is_move or instr.opcode.traits & GENERIC):
            return
        place = place_of(instr, self.forms)
        form = place.answer
        if form is None:
            form = place.answer = Form(instr, self.rules, self.values, self.disabled)
        choice = form.default_for(instr, self.values)
        if is_move:
            self._map_move(instr, choice)
            return
        if self.is_greedy and form.alternatives:
            choice = self._cheapest(instr, choice, form.alternatives)
        self._apply(instr, choice, len(instr.operands))
        if instr.opcode is G_STORE:
            self.values.note_store(instr)

    def _map_move(self, instr: Instr, choice: Choice) -> None:
        """Where no rule speaks, the result joins the first operand that has a bank."""
        result = instr.reg(0)
        if not choice.is_usual:
            self._apply(instr, choice, 1)
            return
        bank = self._first_bank(instr)
        if bank is None:
            self._apply(instr, choice, len(instr.operands))
        elif result.bank is None and result.regclass is None and result.type is not NO_TYPE:
            if self.tracer is not None:
                self.tracer.applying(self.rules.inherited, instr)
            result.bank = bank
            if self.tracer is not None:
                self.tracer.applied(self.rules.inherited, self.function)

    def _first_bank(self, instr: Instr) -> Bank | None:
        for operand in instr.operands:
            reg = register_in(operand)
            bank = None if reg is None else self.values.bank_of(reg)
            if bank is not None:
                return bank
        return None

    def _cheapest(self, instr: Instr, default: Choice, alternatives: list[Choice]) -> Choice:
        """The earlier of two that cost the same."""
        best, least = default, self._cost(instr, default)
        for choice in alternatives:
            cost = self._cost(instr, choice)
            if cost < least and choice.applies(instr, self.values):
                best, least = choice, cost
        return best

    def _cost(self, instr: Instr, choice: Choice) -> int:
        """The number of repair copies."""
        cost = 0
        for index, wanted in enumerate(choice.banks):
            if wanted is not None and self._needs_repair(instr.reg(index), wanted):
                cost += 1
        return cost

    def _needs_repair(self, reg: Reg, wanted: Bank) -> bool:
        if reg.regclass is not None:
            return self.values.bank_of(reg) is not wanted
        return reg.bank is not None and reg.bank is not wanted

    def _apply(self, instr: Instr, choice: Choice, operand_count: int) -> None:
        if self.tracer is not None:
            self.tracer.applying(choice.rule, instr)
        banks = choice.banks
        for index in range(operand_count):
            reg, wanted = register_in(instr.operands[index]), banks[index]
            if reg is None or reg.type is NO_TYPE:
                continue
            if wanted is None:
                raise self._no_bank(instr, reg)
            if self._needs_repair(reg, wanted):
                self._repair(instr, index, wanted)
            elif reg.regclass is None:
                reg.bank = wanted
        if self.tracer is not None:
            self.tracer.applied(choice.rule, self.function)

    def _repair(self, instr: Instr, index: int, wanted: Bank) -> None:
        old = instr.reg(index)
        new = self.function.new_reg(old.type)
        new.bank = wanted
        instr.set_reg(index, new)
        self.inserter.line = instr.line
        if instr.writes(index):
            point = instr.next
            while point is not None and (point.opcode is G_PHI or point.opcode is PHI):
                point = point.next
            self.inserter.at(instr.parent, point)
            self.inserter.insert(COPY, [old], [new])
        else:
            block = instr.parent
            self.inserter.at(block, block.first_terminator() if instr.opcode.traits & TERMINATOR else instr)
            self.inserter.insert(COPY, [new], [old])

    def _no_bank(self, instr: Instr, reg: Reg) -> Error:
        message = f"unable to map instruction: {instr.operation.name}: no register bank holds {reg}, a {reg.type}"
        notes = [f"{home.source}: {home}" for home in self.rules.homes]
        if "legalized" not in self.function.properties:
            notes.append("the function is not marked as legalized; run the legalizer first")
        return self.function.error(message, instr, notes)
