"""The words in which a target tells the allocator which registers can stand for each other.

A lane is one unit of a register, counted from its lowest. A set of lanes is an integer with a bit for each.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING

from ...generic.opcodes import COPY
from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.operands import Operand
from ...mir.registers import PhysReg, RegClass, SubRegIndex, index_in, register_in
from ..physical import clobbered_by

if TYPE_CHECKING:
    from ...describe.target import Target


class Pool:
    """Registers of one width and build, between which a copy changes no bit.

    `units` has the number of each member's unit in each lane. A value may wait in `refuge` rather than on the stack.
    Wherever a part is named, None is the whole register.
    """

    def __init__(self, regclass: RegClass, target: Target) -> None:
        self.regclass = regclass
        self.members = regclass.members
        self.units = {reg: [unit.number for unit, _ in target.registers.units(reg)] for reg in self.members}
        self.refuge: Pool | None = None
        self._model = self.members[0]
        order = self.units[self._model]
        self.lane_count = len(order)
        self.lanes: dict[SubRegIndex | None, int] = {None: (1 << len(order)) - 1}
        for index, part in sorted(self._model.parts.items(), key=lambda item: -item[1].bits):
            self.lanes[index] = sum([1 << order.index(unit.number) for unit, _ in target.registers.units(part)])
        self.parts: dict[SubRegIndex | None, Pool] = {None: self}
        self._indices: dict[PhysReg, SubRegIndex] = {part: index for index, part in self._model.parts.items()}
        self._fitting: dict[tuple[SubRegIndex | None, RegClass], int] = {}

    def compose(self, outer: SubRegIndex | None, inner: SubRegIndex | None) -> SubRegIndex | None:
        """The name of a part's own part."""
        if outer is None or inner is None:
            return outer or inner
        return self._indices[self._model.parts[outer].parts[inner]]

    def fitting(self, index: SubRegIndex | None, wanted: RegClass) -> int:
        """The members that have this part in that class, as `RegClass.member_bits` gives them."""
        found = self._fitting.get((index, wanted))
        if found is None:
            found = sum([1 << reg.number for reg in self.members if wanted.contains(part_of(reg, index))])
            self._fitting[index, wanted] = found
        return found

    def atoms(self, cuts: Collection[int]) -> list[SubRegIndex | None]:
        """The fewest parts that make up a register, such that each is inside or outside each of these sets of lanes.

        Where some such part is in no pool, the whole is the only atom.
        """
        found: list[SubRegIndex | None] = []
        covered = 0
        for index, lanes in self.lanes.items():
            if index in self.parts and not lanes & covered and all(lanes & cut in (0, lanes) for cut in cuts):
                found.append(index)
                covered |= lanes
        return found if covered == self.lanes[None] else [None]


class Pools:
    """What a target's `allocation` module builds.

    `classes` names a class for each pool. `refuges` pairs pools that can be copied to each other, and whose spills
    lie alike in memory. `preserved` is the mask of the registers that a function must save before it uses them.
    The opcodes in `in_place` are cheaper when their result has the register of their input.
    """

    def __init__(
        self,
        target: Target,
        classes: Iterable[str],
        refuges: Mapping[str, str],
        preserved: str,
        in_place: Iterable[str],
    ) -> None:
        file = target.registers
        named = {name: Pool(file.classes[name.lower()], target) for name in classes}
        self.all = list(named.values())
        self.of_register = {reg: pool for pool in self.all for reg in pool.members}
        self.units = {unit for pool in self.all for units in pool.units.values() for unit in units}
        for name, pool in named.items():
            pool.refuge = named[refuges[name]] if name in refuges else None
            for index, part in pool.members[0].parts.items():
                if part in self.of_register:
                    pool.parts[index] = self.of_register[part]
        self.widest_first = sorted([reg for reg in file.physical.values() if not reg.is_reserved], key=_narrowness)
        self.callee_saved_units = ~clobbered_by(file.masks[preserved])
        self._in_place = frozenset(in_place)
        self._of_class: dict[RegClass, Pool | None] = {}

    def of_class(self, regclass: RegClass) -> Pool | None:
        """A class of mixed registers keeps as many bits as its widest, so those are the ones to use."""
        if regclass not in self._of_class:
            best: Pool | None = None
            rank = (0, 0)
            for pool in self.all:
                shared = (pool.regclass.member_bits & regclass.member_bits).bit_count()
                if shared and (pool.regclass.bits, shared) > rank:
                    best, rank = pool, (pool.regclass.bits, shared)
            self._of_class[regclass] = best
        return self._of_class[regclass]

    def of_operand(self, operand: Operand) -> Pool | None:
        reg = register_in(operand)
        if isinstance(reg, PhysReg):
            return self.of_register.get(reg)
        whole = None if reg is None or reg.regclass is None else self.of_class(reg.regclass)
        return None if whole is None else whole.parts.get(index_in(operand))

    def is_exact_copy(self, instr: Instr) -> bool:
        """A copy from one pool to another may cut or extend its value."""
        if instr.opcode is not COPY or len(instr.operands) != 2:
            return False
        pool = self.of_operand(instr.operands[0])
        return pool is not None and pool is self.of_operand(instr.operands[1])

    def is_in_place(self, opcode: Opcode) -> bool:
        return opcode.name in self._in_place


def _narrowness(reg: PhysReg) -> int:
    return -reg.bits


def pools_of(target: Target) -> Pools:
    return target.table("allocation", Pools)


def part_of(reg: PhysReg, index: SubRegIndex | None) -> PhysReg:
    return reg if index is None else reg.parts[index]
