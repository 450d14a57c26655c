"""The `software-loops` pass. A hardware loop with a call, which a division may become, counts in a register."""

from __future__ import annotations

from ...describe.context import Context
from ...mir.builder import Inserter
from ...mir.function import Function
from ...mir.opcode import ENDS_LOOP
from ...mir.operands import Imm
from ..allocation.editing import new_register
from .loops import starts_and_call
from .table import expansions_of


def run(function: Function, context: Context) -> None:
    inserter = Inserter(function)
    for end in [instr for instr in function.instructions() if instr.opcode.has(ENDS_LOOP)]:
        table = expansions_of(context.target)
        assert table.hardware_loop and table.counted_loop, "a target with hardware loops has a table for them"
        branch, add = table.hardware_loop.branch, table.counted_loop.add
        starts, call = starts_and_call(table.hardware_loop, end)
        if call is None:
            continue
        count = new_register(function, branch.inputs[0].regclass)
        for start in starts:
            inserter.before(start)
            inserter.insert(add, [count], start.operands[:2])
            start.erase()
        inserter.before(end)
        inserter.insert(add, [count], [count, Imm(-1)])
        inserter.insert(branch, [], [count, end.operands[1]])
        end.erase()
