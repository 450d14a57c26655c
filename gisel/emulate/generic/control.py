"""Branches, traps, and the intrinsics of counted loops."""

from __future__ import annotations

from collections.abc import Iterator

from ...describe.target import Target
from ...mir.operands import TableRef
from ..machine import Ending
from ..meanings import Meaning, documented
from ..step import ALWAYS, Step
from ..values import Value, computed, constant
from .integers import add, multiply, truth


def meanings(target: Target) -> Iterator[Meaning]:
    yield documented("G_BR G_BRINDIRECT", lambda x, address: x.jump(address))
    yield documented("G_BRCOND", lambda x, condition, address: branch(x, truth(x, condition), address))
    yield documented("G_BRJT", jump_by_table)
    yield documented("G_TRAP G_DEBUGTRAP G_UBSANTRAP", abort)
    yield documented("llvm.assume", lambda x, condition: x.fault(condition.data == 0, "assumes what is false"))
    yield documented("llvm.test.start.loop.iterations", lambda x, count: (count, computed(count.data != 0, 1, count)))


def branch(x: Step, condition: Value, address: Value, on_zero: bool = False) -> None:
    x.require_defined(condition, "branches on an undefined value")
    x.jump(address, (condition.data == 0) == on_zero)


def jump_by_table(x: Step, base: Value, table: Value, index: Value) -> None:
    named = x.instr.operands[1]
    assert isinstance(named, TableRef)
    size = len(x.instr.parent.function.jump_tables[named.index])
    x.fault(index.data >= size, "indexes past its jump table")
    entry = add(x, base, multiply(x, index.extended(base.bits), constant(4, base.bits)))
    x.fault(entry.data % 4 != 0, "reads a jump table that is not aligned")
    x.jump(x.load(entry, 4).slice(0, base.bits).as_scalar())


def abort(x: Step, *details: object) -> None:
    x.effect("abort", yields_memory=True)
    x.fault(ALWAYS, "aborts", Ending.HALTED)
