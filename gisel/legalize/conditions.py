"""The conditions of rules, which print themselves, and the usual ways to derive a new type.

`of` names an operand as its opcode declares it. Without it, a condition is about the opcode's first type.
"""

from __future__ import annotations

from ..mir.types import S32, Type
from .query import Query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Condition:
    """Combine conditions with `&`, `|` and `~`. `text` completes the sentence "it applies if ..."."""

    def __init__(self, text: str, holds: Callable[[Query], bool]) -> None:
        self.text = text
        self.holds = holds
        self.parts = [self]

    def why_not(self, query: Query) -> str:
        return f"only if {next(part for part in self.parts if not part.holds(query)).text}"

    def __and__(self, other: Condition) -> Condition:
        both = Condition(f"{self.text} and {other.text}", lambda query: self.holds(query) and other.holds(query))
        both.parts = self.parts + other.parts
        return both

    def __or__(self, other: Condition) -> Condition:
        return Condition(f"({self.text}, or {other.text})", lambda query: self.holds(query) or other.holds(query))

    def __invert__(self) -> Condition:
        return Condition(f"not ({self.text})", lambda query: not self.holds(query))

    def __repr__(self) -> str:
        return self.text


ALWAYS = Condition("always", lambda query: True)


def about(of: str, text: str, holds: Callable[[Type], bool]) -> Condition:
    """A condition on one operand's type: `about("src", "has 8 lanes", lambda type: type.lanes == 8)`."""
    return Condition(f"{of or 'the type'} {text}", lambda query: holds(query.type(of)))


def any_of(choices: tuple[object, ...]) -> str:
    *others, last = [str(choice) for choice in dict.fromkeys(choices)]
    return f"{', '.join(others)} or {last}" if others else last


def types_in(*rows: Type | tuple[Type, ...]) -> Condition:
    """Each row gives the opcode's first type, or its first few in order."""
    tuples = [row if isinstance(row, tuple) else (row,) for row in rows]
    subject = "the type is" if all(len(row) == 1 for row in tuples) else "the types are"
    return Condition(
        f"{subject} {any_of(rows)}", lambda query: any(tuple(query.types[: len(row)]) == row for row in tuples)
    )


def type_in(*types: Type, of: str = "") -> Condition:
    return about(of, f"is {any_of(types)}", lambda type: type in types)


def is_scalar(of: str = "") -> Condition:
    return about(of, "is a scalar", lambda type: type.is_scalar)


def is_pointer(of: str = "") -> Condition:
    return about(of, "is a pointer", lambda type: type.is_pointer)


def is_vector(of: str = "") -> Condition:
    return about(of, "is a vector", lambda type: type.is_vector)


def size_is(*bits: int, of: str = "") -> Condition:
    return about(of, f"has {any_of(bits)} bits", lambda type: type.bits in bits)


def size_below(bits: int, of: str = "") -> Condition:
    return about(of, f"has fewer than {bits} bits", lambda type: type.bits < bits)


def size_above(bits: int, of: str = "") -> Condition:
    return about(of, f"has more than {bits} bits", lambda type: type.bits > bits)


def size_is_pow2(of: str = "") -> Condition:
    return about(of, "has a size that is a power of two", lambda type: is_pow2(type.bits))


def element_is(*elements: Type, of: str = "") -> Condition:
    return about(of, f"is a vector of {any_of(elements)}", lambda type: type.is_vector and type.element in elements)


def immediate_is(*values: int) -> Condition:
    return Condition(f"the immediate is {any_of(values)}", lambda query: query.immediate in values)


def calls(intrinsic: str) -> Condition:
    return Condition(f"it calls {intrinsic}", lambda query: query.callee == intrinsic)


def access_in(*rows: tuple[Type, Type, Type, int]) -> Condition:
    """Rows of value type, pointer type, memory type and least alignment in bytes. Only the memory's size counts."""

    def holds(query: Query) -> bool:
        return any(
            query.types[:2] == [value, address] and query.memory.bits == memory.bits and query.alignment >= alignment
            for value, address, memory, alignment in rows
        )

    listed = tuple(f"{value} as {memory} at align {alignment}" for value, _, memory, alignment in rows)
    return Condition(f"it accesses {any_of(listed)}", holds)


MEMORY_SIZE_NOT_POW2 = Condition(
    "the bytes accessed are no power of two", lambda query: not is_pow2(query.memory.size_in_bytes)
)


def is_pow2(number: int) -> bool:
    return number > 0 and number & (number - 1) == 0


def next_pow2(number: int) -> int:
    """The least power of two that is not below `number`."""
    return 1 << (number - 1).bit_length()


def halved(type: Type, query: Query) -> Type:
    return type.with_lanes(type.lanes // 2)


def element(type: Type, query: Query) -> Type:
    return type.element


def as_scalar(type: Type, query: Query) -> Type:
    return S32.with_lane_bits(type.bits)


def as_words(type: Type, query: Query) -> Type:
    """The same bits in lanes of 32."""
    return S32.with_lanes(type.bits // 32)
