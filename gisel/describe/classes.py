"""A target's register classes: the declared ones, and those that TableGen would infer from them.

MIR prints class names, so the names must be TableGen's. It sorts classes by size, then by falling number of members,
then by name, and the first that fits is the answer. TableGen infers every class ahead of time; here each is made when
first needed.
"""

from __future__ import annotations

from functools import cached_property

from ..mir.registers import PhysReg, RegClass, SubRegIndex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Mapping

    # A size in bits, and a set of registers with bit n for register n.
    Shape = tuple[int, int]


def _bits_of(registers: Iterable[PhysReg]) -> int:
    return sum({1 << reg.number for reg in registers})


def _cuts(name: str, joint: str) -> Iterator[tuple[str, str]]:
    """Every way to read `name` as two names with `joint` between them."""
    words = name.split(joint)
    for cut in range(1, len(words)):
        yield joint.join(words[:cut]), joint.join(words[cut:])


class ClassTable:
    # No inferred name of a real target comes near this, and reading one takes time in the cube of its length.
    _LONGEST_NAME = 200

    def __init__(self, registers_in: Callable[[str], list[PhysReg]], sub_indices: Mapping[str, SubRegIndex]) -> None:
        self._registers_in = registers_in
        self._sub_indices = sub_indices
        self._rows: dict[str, tuple[str, int, str, bool]] = {}
        self._found: dict[str, RegClass | None] = {}
        self._members: dict[str, list[PhysReg]] = {}
        self._inferred: dict[Shape, RegClass] = {}

    def declare(self, names: str, bits: int, members: str, allocatable: bool) -> None:
        for word in names.split():
            stem, _, endings = word.partition("[")
            for ending in endings[:-1] or ("",):
                name = stem + ending
                self._rows[name.lower()] = (name, bits, members, allocatable)

    def names(self) -> list[str]:
        return list(self._rows)

    def __getitem__(self, name: str) -> RegClass:
        found = self.find(name.lower())
        if found is None:
            raise KeyError(f"no register class is named {name}")
        return found

    def find(self, printed_name: str) -> RegClass | None:
        if printed_name not in self._found:
            if printed_name in self._rows:
                name, bits, members, allocatable = self._rows[printed_name]
                self._found[printed_name] = RegClass(name, bits, self._members_of(members), allocatable)
            else:
                self._found[printed_name] = self._read(printed_name) if len(printed_name) < self._LONGEST_NAME else None
        return self._found[printed_name]

    def intersection(self, first: RegClass, second: RegClass) -> RegClass | None:
        shape = (max(first.bits, second.bits), first.member_bits & second.member_bits)
        if not shape[1]:
            return None
        if shape in self._first_names:
            equals = [each.name for each in (first, second) if (each.bits, each.member_bits) == shape]
            return self[self._earliest_subclass(max(equals), shape) if equals else self._first_names[shape]]
        if shape not in self._inferred:
            name = self._name_of_intersection(shape) or f"{first.name}_and_{second.name}"
            self._infer(name, shape[0], [reg for reg in first.members if second.contains(reg)])
        return self._inferred[shape]

    def largest_allocatable_in(self, regclass: RegClass) -> RegClass | None:
        fitting = [
            (bits, -members.bit_count(), name)
            for name, bits, members in self._shapes
            if bits >= regclass.bits and not members & ~regclass.member_bits and self._rows[name.lower()][3]
        ]
        return self[min(fitting)[2]] if fitting else None

    def smallest_with(self, registers: list[PhysReg]) -> RegClass | None:
        wanted = _bits_of(registers)
        fitting = [
            (members.bit_count(), bits, name)
            for (bits, members), name in self._first_names.items()
            if not wanted & ~members
        ]
        return self[min(fitting)[2]] if fitting and wanted else None

    def _members_of(self, text: str) -> list[PhysReg]:
        if text not in self._members:
            listed: list[PhysReg] = []
            for word in text.split():
                # Registers are spelled in lower case, which tells the register `el0` from the class `eL`.
                listed += self._registers_in(word) if word.islower() else self._members_of(self._rows[word.lower()][2])
            self._members[text] = list(dict.fromkeys(listed))
        return self._members[text]

    @cached_property
    def _shapes(self) -> list[tuple[str, int, int]]:
        """The name, size and members of each declared class, by name."""
        sets = {text: _bits_of(self._members_of(text)) for text in {row[2] for row in self._rows.values()}}
        return sorted([(name, bits, sets[text]) for name, bits, text, _ in self._rows.values()])

    @cached_property
    def _first_names(self) -> dict[Shape, str]:
        return {(bits, members): name for name, bits, members in reversed(self._shapes)}

    def _earliest_subclass(self, name: str, shape: Shape) -> str:
        """Of equal classes before it, TableGen counts as subclasses only those that no other class parts from it."""
        size, count = shape[0], shape[1].bit_count()
        for other, bits, members in reversed(self._shapes):
            if other < name and bits == size and members.bit_count() == count:
                if members != shape[1]:
                    break
                name = other
        return name

    def _name_of_intersection(self, shape: Shape) -> str:
        """TableGen names it after the first pair that it meets, the wider class first."""
        size, wanted = shape
        around = [row for row in self._shapes if row[1] <= size and not wanted & ~row[2]]
        for name, bits, members in around:
            for other, other_bits, other_members in around:
                if members & other_members == wanted and size in (bits, other_bits):
                    return f"{other}_and_{name}" if other_bits > bits else f"{name}_and_{other}"
        return ""

    def _infer(self, name: str, bits: int, members: list[PhysReg]) -> RegClass | None:
        if not members:
            return None
        made = self._found.get(name.lower()) or RegClass(name, bits, members)
        self._found[made.printed_name] = made
        self._inferred.setdefault((bits, made.member_bits), made)
        return made

    def _read(self, name: str) -> RegClass | None:
        for left, right in _cuts(name, "_and_"):
            first, second = self.find(left), self.find(right)
            if first and second:
                members = [reg for reg in first.members if second.contains(reg)]
                return self._infer(name, max(first.bits, second.bits), members)
        for left, right in _cuts(name, "_with_"):
            index_name, constrained, part_name = right.partition("_in_")
            whole, index = self.find(left), self._sub_indices.get(index_name)
            part = self.find(part_name) if constrained else None
            if whole and index and (part or not constrained):
                having = [reg for reg in whole.members if index in reg.parts]
                return self._infer(
                    name, whole.bits, [reg for reg in having if not part or part.contains(reg.parts[index])]
                )
        return None
