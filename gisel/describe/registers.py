"""The words that declare a target's registers, and the register file that they make.

A list of registers is text. Each word of it is a register, a run (`r0-31`, or `r0-30/2` for every other one), or in
a class's members the name of another class. In a list of class names, `mR[ax]` stands for `mRa mRx`.
"""

from __future__ import annotations

from functools import cached_property

from ..mir.registers import Bank, PhysReg, RegClass, RegMask, SubRegIndex
from .classes import ClassTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


def _names_in(word: str) -> list[str]:
    start, is_run, end = word.partition("-")
    if not is_run:
        return [word]
    stem = start.rstrip("0123456789")
    last, _, step = end.partition("/")
    return [f"{stem}{number}" for number in range(int(start[len(stem) :]), int(last) + 1, int(step or 1))]


class RegisterFile:
    """Declare the registers first, parts before wholes; then classes, banks and masks.

    Each table is keyed by the name that MIR prints. Classes and masks stay text until they are used.
    """

    def __init__(self) -> None:
        self.physical: dict[str, PhysReg] = {}
        self.sub_indices: dict[str, SubRegIndex] = {}
        self.banks: dict[str, Bank] = {}
        self._runs: dict[str, list[PhysReg]] = {}
        self._pieces: dict[PhysReg, tuple[PhysReg, ...]] = {}
        self._index_names: dict[str, str] = {}
        self._classes = ClassTable(self._registers_in, self.sub_indices)
        self._bank_classes: dict[Bank, list[RegClass]] = {}
        self._masks: dict[str, str] = {}
        self._banks_of: dict[RegClass | PhysReg, Bank | None] = {}

    # Declaring

    def add_registers(self, bits: int, names: str) -> list[PhysReg]:
        added: list[PhysReg] = []
        for word in names.split():
            first = len(self.physical) + 1
            run = self._runs[word] = [PhysReg(first + i, name, bits) for i, name in enumerate(_names_in(word))]
            self.physical.update({reg.name: reg for reg in run})
            added += run
        return added

    def add_composites(self, names: str, **parts: str) -> None:
        """Registers made of others. Each keyword is a sub-register index, from bit 0 up, with a part for each name.

        As in TableGen, a part's own index also serves the whole; if that name is taken, it is `outer_then_inner`.
        """
        columns = [self.listed(text) for text in parts.values()]
        direct, bits = [], 0
        for name, column in zip(parts, columns, strict=True):
            direct.append(self._index(name, bits, column[0].bits))
            bits += column[0].bits
        layout = dict(zip(direct, columns, strict=True))
        for outer, column in zip(direct, columns, strict=True):
            for inner in column[0].parts:
                index = inner
                if inner in layout:
                    index = self._index(f"{outer.name}_then_{inner.name}", outer.offset + inner.offset, inner.bits)
                layout[index] = [piece.parts[inner] for piece in column]
        for whole, row in zip(self.add_registers(bits, names), zip(*layout.values(), strict=True), strict=True):
            whole.parts = dict(zip(layout, row, strict=True))
            self._pieces[whole] = row[: len(direct)]

    def rename_indices(self, **names: str) -> None:
        """Give indices of the form `outer_then_inner` shorter names, before the registers that have them."""
        self._index_names.update({long: short for short, long in names.items()})

    def add_classes(self, bits: int, rows: Mapping[str, str], *, allocatable: bool = True) -> None:
        """Each row has the names of classes with the same members, and those members in allocation order."""
        for names, members in rows.items():
            self._classes.declare(names, bits, members, allocatable)

    def add_bank(self, name: str, classes: str, also: str = "") -> Bank:
        """A value in the bank gets the first of `classes` that is wide enough. The bank covers those in `also` too."""
        by_size = [self._classes[each] for each in classes.split()]
        bank = self.banks[name.lower()] = Bank(name, by_size + [self._classes[each] for each in also.split()])
        self._bank_classes[bank] = by_size
        return bank

    def add_mask(self, name: str, preserved: str) -> None:
        self._masks[name] = preserved

    def reserve(self, names: str) -> None:
        for register in self.listed(names):
            register.is_reserved = True

    def _index(self, name: str, offset: int, bits: int) -> SubRegIndex:
        name = self._index_names.get(name, name)
        if name not in self.sub_indices:
            self.sub_indices[name] = SubRegIndex(name, offset, bits)
        return self.sub_indices[name]

    def _registers_in(self, word: str) -> list[PhysReg]:
        if word not in self._runs:
            self._runs[word] = [self.physical[name] for name in _names_in(word)]
        return self._runs[word]

    # Asking about registers

    def listed(self, text: str) -> list[PhysReg]:
        return [reg for word in text.split() for reg in self._registers_in(word)]

    def units(self, reg: PhysReg) -> list[tuple[PhysReg, int]]:
        """The registers without parts that make up `reg`, each with the offset of its bit 0, from the lowest up."""
        if not reg.parts:
            return [(reg, 0)]
        found, start = [], 0
        for piece in self._pieces[reg]:
            found += [(unit, start + offset) for unit, offset in self.units(piece)]
            start += piece.bits
        return found

    @cached_property
    def masks(self) -> dict[str, RegMask]:
        """A mask preserves each register whose units are all among those of the registers listed for it."""
        units = {reg: {unit for unit, _ in self.units(reg)} for reg in self.physical.values()} if self._masks else {}
        masks = {}
        for name, text in self._masks.items():
            kept = {unit for reg in self.listed(text) for unit in units[reg]}
            masks[name] = RegMask(name, frozenset(reg for reg, own in units.items() if own <= kept))
        return masks

    # Asking about classes

    @cached_property
    def classes(self) -> dict[str, RegClass]:
        """Every declared class. `find_class` builds only the one asked for."""
        return {name: self._classes[name] for name in self._classes.names()}

    def find_class(self, printed_name: str) -> RegClass | None:
        """Also finds those that TableGen would infer: `a_and_b`, `a_with_sub_x` and `a_with_sub_x_in_b`."""
        return self._classes.find(printed_name)

    def common_subclass(self, first: RegClass, second: RegClass) -> RegClass | None:
        """The largest class that is a subclass of both."""
        return first if first is second else self._classes.intersection(first, second)

    def allocatable_subclass(self, regclass: RegClass) -> RegClass | None:
        return regclass if regclass.allocatable else self._classes.largest_allocatable_in(regclass)

    def sub_register_class(self, whole: RegClass, index: SubRegIndex) -> RegClass | None:
        """The smallest declared class that has this part of every member of `whole`."""
        return self._classes.smallest_with([reg.parts[index] for reg in whole.members if index in reg.parts])

    # Asking about banks

    def bank_of_class(self, regclass: RegClass) -> Bank | None:
        if regclass not in self._banks_of:
            self._banks_of[regclass] = next((bank for bank in self.banks.values() if bank.covers(regclass)), None)
        return self._banks_of[regclass]

    def bank_of_register(self, reg: PhysReg) -> Bank | None:
        if reg not in self._banks_of:
            holding = (bank for bank in self.banks.values() if any(own.contains(reg) for own in bank.classes))
            self._banks_of[reg] = next(holding, None)
        return self._banks_of[reg]

    def class_for(self, bank: Bank, bits: int) -> RegClass | None:
        """The class of a value of this size in this bank. A bank with one class gives it for any size."""
        by_size = self._bank_classes[bank]
        return next((each for each in by_size if bits <= each.bits or len(by_size) == 1), None)
