"""The words that a target's `banks` module is written in. Its `build(target)` returns a `BankRules`."""

from __future__ import annotations

from ..describe.rule import Rule, vocabulary
from ..mir.opcode import Opcode
from ..mir.registers import register_in
from ..mir.types import NO_TYPE
from .conditions import indices_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..mir.instruction import Instr
    from ..mir.registers import Bank
    from ..mir.types import Type
    from .conditions import Condition, Kind

    Operations = Opcode | str | Iterable[Opcode | str]

vocabulary(__file__)

EVERY = "every"


class Home(Rule):
    """The bank of a kind of type, where no mapping and no declaration names another."""

    def __init__(self, name: str, kind: Kind, bank: Bank) -> None:
        super().__init__(name)
        self.kind = kind
        self.bank = bank

    def __str__(self) -> str:
        return f"a type that is {self.kind} lives in {self.bank}"


class Mapping(Rule):
    """Banks for an instruction's operands, by their names; the name `every` stands for all that are not named."""

    def __init__(self, name: str, conditions: Sequence[Condition], banks: dict[str, Bank]) -> None:
        super().__init__(name)
        self.conditions = conditions
        self.banks = banks

    def __str__(self) -> str:
        banks = ", ".join(f"{operand} in {bank}" for operand, bank in self.banks.items()) or "the usual banks"
        return f"{banks} if {' and '.join(map(str, self.conditions))}" if self.conditions else banks


class BankRules:
    """Rules are tried in the order in which they were written. An intrinsic may be given by its name."""

    def __init__(self) -> None:
        self.homes: list[Home] = []
        self.mappings: dict[str, list[Mapping]] = {}
        self.alternatives: dict[str, list[Mapping]] = {}
        self.usual = Mapping("usual-banks", (), {})
        self.inherited = Rule("bank-of-source")

    def home(self, name: str, kind: Kind, bank: Bank) -> None:
        self.homes.append(Home(name, kind, bank))

    def map(self, name: str, operations: Operations, *conditions: Condition, **banks: Bank) -> None:
        """The first mapping whose conditions hold is an instruction's default."""
        _file_under(operations, Mapping(name, conditions, banks), self.mappings)

    def offer(self, name: str, operations: Operations, *conditions: Condition, **banks: Bank) -> None:
        """Greedy mode takes this in place of the default if it needs fewer repair copies."""
        _file_under(operations, Mapping(name, conditions, banks), self.alternatives)

    def all_mappings(self) -> list[Mapping]:
        lists = (*self.mappings.values(), *self.alternatives.values())
        return list(dict.fromkeys(mapping for each in lists for mapping in each))

    def home_of(self, type: Type) -> Bank | None:
        return next((home.bank for home in self.homes if home.kind.includes(type)), None)

    def banks_for(self, mapping: Mapping, instr: Instr) -> list[Bank | None]:
        """A bank for each typed register among the operands, if its type has one."""
        named = {at: bank for name, bank in mapping.banks.items() if name != EVERY for at in indices_of(instr, name)}

        def bank_at(index: int) -> Bank | None:
            reg, slot = register_in(instr.operands[index]), instr.slot(index)
            if reg is None or reg.type is NO_TYPE:
                return None
            declared = slot.bank if slot is not None else None
            return named.get(index) or mapping.banks.get(EVERY) or declared or self.home_of(reg.type)

        return [bank_at(index) for index in range(len(instr.operands))]


def _file_under(operations: Operations, mapping: Mapping, table: dict[str, list[Mapping]]) -> None:
    for operation in [operations] if isinstance(operations, Opcode | str) else operations:
        table.setdefault(str(operation), []).append(mapping)
