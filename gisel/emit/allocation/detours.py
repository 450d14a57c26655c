"""Copies that take a value to another pool and back, as the choice of banks leaves them."""

from __future__ import annotations

from ...generic.opcodes import COPY
from ...generic.queries import is_used
from ...mir.instruction import Instr
from ...mir.registers import Reg
from ...verify.operands import WORD_BITS
from .editing import erase_definition, source_in
from .liveness import writers_of
from .pools import Pools
from .timeline import Timeline


def cut_detours(naming: dict[Reg, list[Instr]], pools: Pools, timeline: Timeline) -> bool:
    """Makes the copy back read the first register. Returns whether there was any."""
    writers: dict[Reg, list[Instr]] = {}
    changed = False
    for middle, instrs in naming.items():
        out = middle.definition
        if out is None or out.opcode is not COPY or out.operands[0] is not middle or not out.reg(1).is_virtual:
            continue
        start, away = pools.of_operand(out.operands[1]), pools.of_operand(middle)
        # Above a narrower value, a word is filled with zeros and any wider register is undefined.
        if start is None or away is None or start is away or away.regclass.bits < start.regclass.bits <= WORD_BITS:
            continue
        backs = [user for user in middle.users if user.opcode is COPY and user.operands[1] is middle]
        backs = [back for back in backs if pools.of_operand(back.operands[0]) is start]
        if not backs or writers_of(middle, instrs) != [out]:
            continue
        first = out.reg(1)
        if first not in writers:
            writers[first] = writers_of(first, naming[first])
        if all(_precedes(writer, out, timeline) for writer in writers[first]):
            for back in backs:
                if _precedes(out, back, timeline):
                    back.set_operand(1, source_in(out, 1))
                    changed = True
            if not is_used(middle):
                erase_definition(out)
    return changed


def _precedes(first: Instr, second: Instr, timeline: Timeline) -> bool:
    """On every path."""
    if first.block is second.block:
        return first.comes_before(second)
    return timeline.dominance.dominates(first.parent, second.parent)
