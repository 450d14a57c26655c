"""The conditions of bank rules. Each names an operand as its declaration does, and prints itself."""

from __future__ import annotations

from ..mir.opcode import META

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..mir.instruction import Instr
    from ..mir.opcode import Opcode
    from ..mir.registers import Bank, Reg
    from ..mir.types import Type
    from .values import Use, Values


class Kind:
    """A set of types. `&` gives those in both of two."""

    def __init__(self, text: str, includes: Callable[[Type], bool]) -> None:
        self.text = text
        self.includes = includes

    def __and__(self, other: Kind) -> Kind:
        return Kind(f"{self} and {other}", lambda type: self.includes(type) and other.includes(type))

    def __repr__(self) -> str:
        return self.text


POINTER = Kind("a pointer", lambda type: type.is_pointer)
VECTOR = Kind("a vector", lambda type: type.is_vector)
NO_VECTOR = Kind("no vector", lambda type: not type.is_vector)


def bits(*sizes: int) -> Kind:
    return Kind(f"of {' or '.join(map(str, sizes))} bits", lambda type: type.bits in sizes)


def bits_between(low: int, high: int) -> Kind:
    return Kind(f"of {low} to {high} bits", lambda type: low <= type.bits <= high)


def lane_bits(size: int) -> Kind:
    return Kind(f"of {size}-bit lanes", lambda type: type.is_vector and type.lane_bits == size)


class Condition:
    """It holds when `test` does for the operand, or for any of a repeated one.

    The engine asks a condition that is `on_types` once for each opcode and types.
    """

    def __init__(self, operand: str, text: str, test: Callable[[Reg, Values], bool], on_types: bool = False) -> None:
        self.operand = operand
        self.text = f"{operand} {text}"
        self.test = test
        self.on_types = on_types

    def holds(self, instr: Instr, values: Values) -> bool:
        return any(self.test(instr.reg(index), values) for index in indices_of(instr, self.operand))

    def __repr__(self) -> str:
        return self.text


def indices_of(instr: Instr, operand: str) -> range:
    """The places of a declared operand: several if it repeats."""
    first = instr.index_of(operand)
    slot = instr.slot(first)
    if slot is None or not slot.repeats:
        return range(first, first + 1)
    return range(first, instr.result_count if first < instr.result_count else instr.explicit_count)


def has(operand: str, kind: Kind) -> Condition:
    return Condition(operand, f"is {kind}", lambda reg, _: kind.includes(reg.type), on_types=True)


def lies_in(operand: str, *banks: Bank) -> Condition:
    """An input lies where its producer put it; a result lies nowhere yet, unless the file gave it a bank."""
    text = f"lies in {' or '.join(map(str, banks))}"
    return Condition(operand, text, lambda reg, values: values.bank_of(reg) in banks)


def was_stored_from(address: str, bank: Bank) -> Condition:
    return Condition(address, f"was stored to from {bank}", lambda reg, values: values.stored_at.get(reg) is bank)


def feeds(result: str, use: Use) -> Condition:
    return Condition(result, f"feeds {use.description}", lambda reg, values: values.feeds(reg, use))


def read_only_by(result: str, *opcodes: Opcode) -> Condition:
    def test(reg: Reg, values: Values) -> bool:
        readers = [user.opcode for user in reg.users if not user.opcode.traits & META]
        return bool(readers) and all(reader in opcodes for reader in readers)

    return Condition(result, f"is read only by {' and '.join(map(str, opcodes))}", test)
