"""IR types, with their sizes and offsets under a data layout."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from ..mir.floats import FLOAT_BITS
from ..mir.memory import aligned, natural_alignment
from ..mir.types import NO_TYPE, Type, pointer, scalar

MAX_MEMBERS = 65_536
_DEFAULT_LAYOUT = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128"


class Refusal(Exception):
    """Valid IR that gisel does not translate. Whoever knows the line turns it into an error."""


class IRType:
    """`kind` is int, float, ptr, vector, array, struct or void. `size` and `offsets` count bytes, with padding.

    `low` is the MIR type of one that is no aggregate. `name` is that of a float or of a named struct.
    """

    def __init__(self, kind: str, size: int, alignment: int, low: Type = NO_TYPE, name: str = "") -> None:
        self.kind = kind
        self.size = aligned(size, alignment)
        self.alignment = alignment
        self.low = low
        self.name = name
        self.element = self
        self.count = 0
        self.members: Sequence[IRType] = ()
        self.offsets: Sequence[int] = ()

    @property
    def is_aggregate(self) -> bool:
        return self.kind in ("array", "struct")

    def member(self, index: int) -> tuple[int, IRType]:
        """Its offset and its type."""
        if self.kind == "struct":
            return self.offsets[index], self.members[index]
        return index * self.element.size, self.element

    @cached_property
    def leaf_count(self) -> int:
        if self.kind == "array":
            return self.count * self.element.leaf_count
        return sum(each.leaf_count for each in self.members) if self.kind == "struct" else int(self.kind != "void")

    @cached_property
    def leaves(self) -> list[tuple[int, Type]]:
        """The offset and the type of each register that a value takes."""
        if self.leaf_count > MAX_MEMBERS:
            raise Refusal(f"a value has more than the limit of {MAX_MEMBERS} members")
        if not self.is_aggregate or not self.leaf_count:
            return [(0, self.low)] * self.leaf_count
        members = map(self.member, range(self.count))
        return [(start + offset, low) for start, member in members for offset, low in member.leaves]

    def locate(self, indices: Sequence[int]) -> tuple[int, IRType]:
        """The position of a nested member's first leaf, and its type."""
        position, type = 0, self
        for index in indices:
            before = sum(each.leaf_count for each in type.members[:index])
            position += before if type.kind == "struct" else index * type.element.leaf_count
            type = type.member(index)[1]
        return position, type


VOID = IRType("void", 0, 1)


class DataLayout:
    """Makes types. Equal ones are one object."""

    def __init__(self, text: str) -> None:
        self.is_big_endian = "E" in text.split("-")
        self._alignments: dict[str, int] = {}
        self._made: dict[object, IRType] = {}
        for head, *numbers in (each.split(":") for each in f"{_DEFAULT_LAYOUT}-{text}".split("-")):
            if head in ("p", "p0"):
                self.pointer_bits, self._alignments["p"] = int(numbers[0]), int(numbers[1]) // 8
            elif head.startswith(("i", "f", "v")):
                self._alignments[head] = int(numbers[0]) // 8

    def integer(self, bits: int) -> IRType:
        if bits not in self._made:
            stated = sorted(int(head[1:]) for head in self._alignments if head[0] == "i")
            alignment = self._alignments[f"i{next((each for each in stated if each >= bits), stated[-1])}"]
            self._made[bits] = IRType("int", (bits + 7) // 8, alignment, scalar(bits))
        return self._made[bits]

    def floating(self, name: str) -> IRType:
        return self._made.setdefault(name, self._sized("float", scalar(FLOAT_BITS[name]), name))

    def pointer(self, space: int = 0) -> IRType:
        low = pointer(space, self.pointer_bits)
        return self._made.setdefault(low, IRType("ptr", low.size_in_bytes, self._alignments["p"], low))

    def vector(self, count: int, element: IRType) -> IRType:
        if count > MAX_MEMBERS:
            raise Refusal(f"a vector has more than the limit of {MAX_MEMBERS} lanes")
        made = self._sized("vector", element.low.with_lanes(count))
        made.count, made.element = count, element
        return self._made.setdefault(("vector", count, element), made)

    def array(self, count: int, element: IRType) -> IRType:
        made = IRType("array", count * element.size, element.alignment)
        made.count, made.element = count, element
        return self._made.setdefault(("array", count, element), made)

    def struct(self, members: Sequence[IRType], is_packed: bool, name: str = "") -> IRType:
        offsets, end = [], 0
        for member in members:
            offsets.append(end if is_packed else aligned(end, member.alignment))
            end = offsets[-1] + member.size
        alignment = 1 if is_packed else max((member.alignment for member in members), default=1)
        made = IRType("struct", end, alignment, name=name)
        made.count, made.members, made.offsets = len(members), members, offsets
        return self._made.setdefault((name, is_packed, *members), made)

    def _sized(self, kind: str, low: Type, name: str = "") -> IRType:
        natural = natural_alignment(low)
        return IRType(kind, low.size_in_bytes, self._alignments.get(f"{kind[0]}{low.bits}", natural), low, name)
