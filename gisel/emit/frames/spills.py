"""Spill slots and their accesses. `Spills` is what a target's `spills` module builds."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from ...describe.rule import Rule
from ...mir.builder import Inserter
from ...mir.function import Function
from ...mir.instruction import Instr
from ...mir.memory import SPILL_SLOT, MemoryAccess, StackObject
from ...mir.opcode import ImmRange, Opcode
from ...mir.registers import PhysReg, Reg, RegClass
from ...mir.types import scalar
from ..physical import units_of
from .table import class_at

if TYPE_CHECKING:
    from ...describe.target import Target


class Forms(NamedTuple):
    """An access by its address: the stack pointer and a number, a pointer and a number, a pointer and an index."""

    near: Opcode
    based: Opcode
    indexed: Opcode


class Access(Rule):
    """Loads or stores `size` bytes, at a multiple of that size. `reach` has the offsets of the near form."""

    def __init__(self, forms: Forms, size: int, reach: ImmRange) -> None:
        super().__init__(forms.near.name)
        self.forms = forms
        self.size = size
        self.reach = reach
        self.loads = bool(forms.near.results)
        self.regclass = class_at(forms.near, 0)


class Piece(NamedTuple):
    """A register that one access moves, `offset` bytes into a slot, by way of a register of `relay` if it has one."""

    reg: PhysReg
    offset: int
    size: int
    relay: RegClass | None = None


class Spills:
    """`pseudos` pairs a reload with a spill, the first that fits a class being used. One without a class fits all.

    `relays` gives, for a class that no access moves, the one that it is copied through. `aliases` gives the near form
    that a pseudo stands for, if it moves less than its whole register.
    """

    def __init__(
        self,
        target: Target,
        accesses: Iterable[Access],
        pseudos: Iterable[tuple[Opcode, Opcode]],
        relays: Mapping[RegClass, RegClass],
        aliases: Mapping[Opcode, Opcode],
    ) -> None:
        self._accesses = list(accesses)
        self._pairs = list(pseudos)
        self._relays = relays
        self._file = target.registers
        self.named_accesses = {each.forms.near: each for each in self._accesses}
        self.named_accesses |= {pseudo: self.named_accesses[near] for pseudo, near in aliases.items()}
        self.pseudos = {opcode for pair in self._pairs for opcode in pair} | set(aliases)
        self.access_of = cache(self._find_access)
        self.pieces = cache(self._find_pieces)
        self._shape = cache(lambda regclass: max(map(self.shape_of, regclass.members)))

    def new_slot(self, function: Function, regclass: RegClass) -> StackObject:
        return new_spill_slot(function, *self._shape(regclass))

    def store(self, inserter: Inserter, reg: Reg, slot: StackObject) -> Instr:
        return inserter.insert(self._pseudos_for(reg)[1], [], [reg, slot], memory=(_whole(slot, loads=False),))

    def load(self, inserter: Inserter, reg: Reg, slot: StackObject) -> Instr:
        return inserter.insert(self._pseudos_for(reg)[0], [reg], [slot], memory=(_whole(slot, loads=True),))

    def access_for(self, piece: Piece, loads: bool) -> Access:
        access = self.access_of(piece.relay.members[0] if piece.relay else piece.reg, loads)
        assert access is not None, f"{piece.reg} can be loaded but not stored"
        return access

    def shape_of(self, reg: PhysReg) -> tuple[int, int]:
        """The size and alignment of its slot."""
        pieces = self.pieces(reg)
        return sum(piece.size for piece in pieces), max((piece.size for piece in pieces), default=1)

    def cover(self, units: int) -> list[PhysReg]:
        """Registers that have just these units together, and that one access each can move. It is empty if none do."""
        found = []
        for reg in self._movable:
            if not units_of(reg) & ~units:
                found.append(reg)
                units &= ~units_of(reg)
        return [] if units else found

    @cached_property
    def _movable(self) -> list[PhysReg]:
        classes = [each.regclass for each in self._accesses if each.loads] + list(self._relays)
        return sorted({reg for each in classes for reg in each.members}, key=lambda reg: (-reg.bits, reg.number))

    def _find_access(self, reg: PhysReg, loads: bool) -> Access | None:
        fitting = (each for each in self._accesses if each.loads == loads and each.regclass.contains(reg))
        return next((each for each in fitting if 8 * each.size >= reg.bits), None)

    def _find_pieces(self, reg: PhysReg) -> list[Piece]:
        """The widest come first, so that each is aligned. They need not be the register's declared parts."""
        starts = dict(self._file.units(reg))
        pieces, offset = [], 0
        parts = self.cover(units_of(reg))
        for part in sorted(parts, key=lambda part: (-part.bits, starts[self._file.units(part)[0][0]])):
            piece = Piece(part, offset, 0, next((to for own, to in self._relays.items() if own.contains(part)), None))
            pieces.append(piece._replace(size=self.access_for(piece, loads=True).size))
            offset += pieces[-1].size
        return pieces

    def _pseudos_for(self, reg: Reg) -> tuple[Opcode, Opcode]:
        members = reg.regclass.member_bits if reg.regclass else 1 << reg.number
        for pair in self._pairs:
            taken = pair[0].results[0].regclass
            if taken is None or not members & ~taken.member_bits:
                return pair
        raise AssertionError(f"the target has no way to spill {reg}")


def new_spill_slot(function: Function, size: int, alignment: int) -> StackObject:
    slot = function.new_stack_object(size, alignment)
    slot.details["type"] = SPILL_SLOT
    return slot


def _whole(slot: StackObject, loads: bool) -> MemoryAccess:
    return MemoryAccess(scalar(8 * slot.size), slot.alignment, loads, not loads, slot)


def spills_of(target: Target) -> Spills:
    return target.table("spills", Spills)
