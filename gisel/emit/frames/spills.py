"""Spill slots and their accesses. `Spills` is what a target's `spills` module builds."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ...describe.rule import Rule
from ...mir.builder import Inserter
from ...mir.function import Function
from ...mir.instruction import Instr
from ...mir.memory import MemoryAccess, StackObject
from ...mir.opcode import ImmRange, Opcode
from ...mir.registers import PhysReg, Reg, RegClass
from ...mir.types import scalar
from ..physical import units_of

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
        regclass = (forms.near.results or forms.near.inputs)[0].regclass
        assert regclass is not None
        self.regclass = regclass


class Piece(NamedTuple):
    """A register that one access moves, `offset` bytes into a slot."""

    reg: PhysReg
    offset: int
    size: int


class Spills:
    """`pseudos` pairs a reload with a spill, the first that fits a class being used. One without a class fits all.

    `relays` pairs a class that no access moves with one that it is copied through.
    """

    def __init__(
        self,
        target: Target,
        accesses: Iterable[Access],
        pseudos: Iterable[tuple[Opcode, Opcode]],
        relays: Iterable[tuple[RegClass, RegClass]],
    ) -> None:
        self.accesses = list(accesses)
        self.pseudos = list(pseudos)
        self.relays = list(relays)
        self._file = target.registers
        self.pieces = cache(self._find_pieces)
        self._shape = cache(self._find_shape)

    def new_slot(self, function: Function, regclass: RegClass) -> StackObject:
        return self._new_slot(function, *self._shape(regclass))

    def new_slot_for(self, function: Function, reg: PhysReg) -> StackObject:
        return self._new_slot(function, *self.shape_of(reg))

    def store(self, inserter: Inserter, reg: Reg, slot: StackObject) -> Instr:
        return inserter.insert(self._pseudos_for(reg)[1], [], [reg, slot], memory=(_whole(slot, loads=False),))

    def load(self, inserter: Inserter, reg: Reg, slot: StackObject) -> Instr:
        return inserter.insert(self._pseudos_for(reg)[0], [reg], [slot], memory=(_whole(slot, loads=True),))

    def access_of(self, reg: PhysReg, loads: bool) -> Access | None:
        """The access that moves all of a register."""
        fitting = (each for each in self.accesses if each.loads == loads and each.regclass.contains(reg))
        return next((each for each in fitting if 8 * each.size >= reg.bits), None)

    def relay_of(self, reg: PhysReg) -> RegClass | None:
        return next((relay for own, relay in self.relays if own.contains(reg)), None)

    def shape_of(self, reg: PhysReg) -> tuple[int, int]:
        """The size and alignment of its slot."""
        pieces = self.pieces(reg)
        return sum(piece.size for piece in pieces), max((piece.size for piece in pieces), default=1)

    def _find_shape(self, regclass: RegClass) -> tuple[int, int]:
        return max(self.shape_of(member) for member in regclass.members)

    def _find_pieces(self, reg: PhysReg) -> list[Piece]:
        """The widest come first, so that each is aligned. They need not be the register's declared parts."""
        starts = {units_of(unit): offset for unit, offset in self._file.units(reg)}
        missing = units_of(reg)
        movable = [each.regclass for each in self.accesses] + [own for own, _ in self.relays]
        inside = {each for regclass in movable for each in regclass.members if not units_of(each) & ~missing}

        def rank(part: PhysReg) -> tuple[int, int]:
            return -part.bits, min(start for unit, start in starts.items() if unit & units_of(part))

        pieces, offset = [], 0
        for part in sorted(inside, key=lambda part: (*rank(part), part.number)):
            relay = self.relay_of(part)
            access = self.access_of(relay.members[0] if relay else part, loads=True)
            if access and not units_of(part) & ~missing:
                pieces.append(Piece(part, offset, access.size))
                offset += access.size
                missing &= ~units_of(part)
        return [] if missing else pieces

    def _pseudos_for(self, reg: Reg) -> tuple[Opcode, Opcode]:
        members = reg.regclass.member_bits if reg.regclass else 1 << reg.number
        for pair in self.pseudos:
            taken = pair[0].results[0].regclass
            if taken is None or not members & ~taken.member_bits:
                return pair
        raise AssertionError(f"the target has no way to spill {reg}")

    @staticmethod
    def _new_slot(function: Function, size: int, alignment: int) -> StackObject:
        slot = function.new_stack_object(size, alignment)
        slot.details["type"] = "spill-slot"
        return slot


def _whole(slot: StackObject, loads: bool) -> MemoryAccess:
    return MemoryAccess(scalar(8 * slot.size), slot.alignment, loads, not loads, slot)


def spills_of(target: Target) -> Spills:
    return target.table("spills", Spills)
