"""The `twoaddressinstruction` pass: operands that must share a register come to name the same virtual one.

The pseudos that build registers and take them apart become copies of parts. A part that is undefined is not written.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...describe.tuples import Tuple, tuples_of
from ...generic.opcodes import COPY, EXTRACT_SUBREG, IMPLICIT_DEF, INSERT_SUBREG, REG_SEQUENCE, SUBREG_TO_REG
from ...generic.queries import is_used
from ...mir.builder import Inserter
from ...mir.function import Function
from ...mir.instruction import Instr
from ...mir.opcode import META, TERMINATOR
from ...mir.operands import Operand
from ...mir.registers import PhysReg, Reg, SubRegIndex, index_in
from .editing import (
    erase_definition,
    insert_copy,
    is_undefined,
    leave_ssa,
    new_register,
    reading,
    rename,
    source_in,
    undefined_registers,
    writing,
)
from .pools import part_of, pools_of

if TYPE_CHECKING:
    from ...describe.context import Context


def run(function: Function, context: Context) -> None:
    leave_ssa(function)
    lowering = _Lowering(function, context)
    for instr in function.instructions():
        if not instr.opcode.traits & META:
            lowering.lower(instr)
    for reg in lowering.undefined:
        if reg.definition is not None and not is_used(reg):
            erase_definition(reg.definition)


class _Lowering:
    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.pools = pools_of(context.target)
        self.tuples = tuples_of(context.target)
        self.inserter = Inserter(function)
        self.undefined = undefined_registers(function)

    def lower(self, instr: Instr) -> None:
        opcode = instr.opcode
        self.inserter.before(instr)
        if opcode is REG_SEQUENCE:
            self._build(instr, range(1, instr.explicit_count, 2))
        elif opcode is INSERT_SUBREG or opcode is SUBREG_TO_REG:
            self._build(instr, range(2, 3))
        elif opcode is EXTRACT_SUBREG:
            insert_copy(self.inserter, instr.operands[0], reading(*self._part(instr, 1, self._index(instr, 2))))
            instr.erase()
        elif opcode is COPY and instr.reg(0).is_virtual and is_undefined(instr.operands[1], self.undefined):
            # This is how a value is frozen, so its readers must go on sharing one register.
            self.inserter.insert(IMPLICIT_DEF, [instr.operands[0]], [])
            instr.erase()
        else:
            for position in range(instr.result_count, len(instr.operands)):
                self._tie(instr, position)
            for each in self.tuples.of(opcode):
                self._gather(instr, each)
            if self.undefined and not opcode.traits & TERMINATOR:
                self._undefine_nearby(instr)

    def _build(self, instr: Instr, positions: range) -> None:
        copies: list[tuple[SubRegIndex | None, Operand]] = []
        if instr.opcode is INSERT_SUBREG and not is_undefined(instr.operands[1], self.undefined):
            copies += [(index, reading(*self._part(instr, 1, index))) for index in self._kept_by(instr)]
        for position in positions:
            if not is_undefined(instr.operands[position], self.undefined):
                copies.append((self._index(instr, position + 1), source_in(instr, position)))
        for index, source in copies:
            insert_copy(self.inserter, writing(*self._part(instr, 0, index)), source)
        if not copies:
            self.inserter.insert(IMPLICIT_DEF, [instr.operands[0]], [])
        instr.erase()

    def _kept_by(self, insertion: Instr) -> list[SubRegIndex | None]:
        """To copy the part that is replaced as well would keep the new part out of its place until then."""
        pool, index = self.pools.of_operand(insertion.operands[0]), self._index(insertion, 3)
        if pool is None or pool is not self.pools.of_operand(insertion.operands[1]) or index not in pool.lanes:
            return [None]
        return [atom for atom in pool.atoms([pool.lanes[index]]) if pool.lanes[atom] & ~pool.lanes[index]]

    def _index(self, instr: Instr, position: int) -> SubRegIndex:
        index = instr.operands[position]
        if not isinstance(index, SubRegIndex):
            raise self.function.error(f"{instr.opcode.name} must name its sub-register index", instr)
        return index

    def _part(self, instr: Instr, position: int, index: SubRegIndex | None) -> tuple[Reg, SubRegIndex | None]:
        reg, pool = instr.reg(position), self.pools.of_operand(instr.operands[position])
        if pool is None or index not in pool.lanes:
            raise self.function.error(f"{reg} has no {index} that can be allocated", instr)
        if isinstance(reg, PhysReg):
            return part_of(reg, index), None
        whole = self.pools.of_operand(reg)
        assert whole is not None
        return reg, whole.compose(index_in(instr.operands[position]), index)

    def _undefine_nearby(self, instr: Instr) -> None:
        """An undefined value need not hold a register from its definition to here."""
        for reg in dict.fromkeys(instr.sources):
            if reg in self.undefined:
                near = new_register(self.function, reg.regclass)
                self.inserter.insert(IMPLICIT_DEF, [near], [])
                instr.replace_reads(reg, near)

    def _tie(self, instr: Instr, source: int) -> None:
        slot = instr.slot(source) if source < instr.explicit_count else None
        if slot is None or slot.tied_to < 0:
            return
        result, wanted = slot.tied_to, slot.regclass
        reg, index = instr.reg(result), index_in(instr.operands[result])
        if reg is instr.reg(source) and index is index_in(instr.operands[source]):
            return
        fits = reg.regclass is not None and (wanted is None or not reg.regclass.member_bits & ~wanted.member_bits)
        if fits and index is None and instr not in reg.users:
            self._route(instr, source, reg, None)
        else:
            shared = new_register(self.function, wanted or reg.regclass)
            self._route(instr, source, shared, None)
            self._route(instr, result, shared, None)

    def _gather(self, instr: Instr, wanted: Tuple) -> None:
        positions = {instr.index_of(name): index for name, index in wanted.parts.items()}
        if any(instr.reg(position).is_virtual for position in positions):
            whole = new_register(self.function, wanted.regclass)
            for position, index in positions.items():
                self._route(instr, position, whole, index)

    def _route(self, instr: Instr, position: int, reg: Reg, index: SubRegIndex | None) -> None:
        """Makes an operand's value pass through this part of `reg`."""
        old = instr.reg(position)
        if not instr.writes(position):
            self.inserter.before(instr)
            if is_undefined(instr.operands[position], self.undefined):
                self.inserter.insert(IMPLICIT_DEF, [writing(reg, index)], [])
            else:
                insert_copy(self.inserter, writing(reg, index), source_in(instr, position))
        elif old.users or not old.is_virtual:
            self.inserter.after(instr)
            insert_copy(self.inserter, writing(old, index_in(instr.operands[position])), reading(reg, index))
            self.inserter.before(instr)
        rename(instr, position, reg, index)
