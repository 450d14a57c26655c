"""The `machine-cp` pass. Within a block, readers of a copy read its source, and needless copies go."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..describe.tuples import tuples_of
from ..generic.opcodes import COPY
from ..mir.block import Block
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import META, RETURNS, TERMINATOR
from ..mir.registers import PhysReg, register_in
from .allocation.editing import rename
from .allocation.pools import pools_of
from .physical import live_before, live_out, units_of, written_units

if TYPE_CHECKING:
    from ..describe.context import Context


def run(function: Function, context: Context) -> None:
    propagator = _Propagator(context)
    for block in function.blocks:
        propagator.forward(block)
        propagator.erase_dead_copies(block)
    if not function.regs:
        # This tells the checker that a register which nothing reads holds no result.
        function.properties.add("noVRegs")


class _Propagator:
    def __init__(self, context: Context) -> None:
        self.pools = pools_of(context.target)
        self.tuples = tuples_of(context.target)

    def forward(self, block: Block) -> None:
        """`sources` says of each copied register, and of its parts, which register still has the same bits."""
        sources: dict[PhysReg, PhysReg] = {}
        involved = 0
        for instr in block.instructions():
            if instr.opcode.traits & META:
                continue
            if sources:
                self._read_sources(instr, sources)
            pair = self._exact_copy(instr)
            if pair is not None and (pair[0] is pair[1] or sources.get(pair[0]) is pair[1]):
                instr.erase()
                continue
            written = written_units(instr) & involved
            if written:
                sources = {to: old for to, old in sources.items() if not (units_of(to) | units_of(old)) & written}
                involved &= ~written
            if pair is not None:
                to, source = pair
                sources[to] = source
                sources.update({part: source.parts[index] for index, part in to.parts.items()})
                involved |= units_of(to) | units_of(source)

    def _exact_copy(self, instr: Instr) -> tuple[PhysReg, PhysReg] | None:
        if not self.pools.is_exact_copy(instr):
            return None
        to, source = instr.reg(0), instr.reg(1)
        return (to, source) if isinstance(to, PhysReg) and isinstance(source, PhysReg) else None

    def _read_sources(self, instr: Instr, sources: dict[PhysReg, PhysReg]) -> None:
        opcode = instr.opcode
        # The registers of jumps and of a loop's count were chosen for what later passes make of them.
        if opcode.traits & TERMINATOR or self.pools.is_in_place(opcode) or self.tuples.of(opcode):
            return
        for position in range(instr.result_count, instr.explicit_count):
            reg, slot = register_in(instr.operands[position]), instr.slot(position)
            source = sources.get(reg) if isinstance(reg, PhysReg) else None
            if source is None or slot is None or slot.tied_to >= 0:
                continue
            if opcode is COPY or (slot.regclass is not None and slot.regclass.contains(source)):
                rename(instr, position, source, None)

    def erase_dead_copies(self, block: Block) -> None:
        """Anything may be read after a block that ends the function without a return."""
        is_open = not block.successors and (block.last is None or not block.last.opcode.traits & RETURNS)
        live = -1 if is_open else live_out(block)
        for instr in reversed(block.instructions()):
            to = instr.reg(0) if instr.opcode is COPY and len(instr.operands) == 2 else None
            if isinstance(to, PhysReg) and to in self.pools.of_register and not units_of(to) & live:
                instr.erase()
            else:
                live = live_before(instr, live)
