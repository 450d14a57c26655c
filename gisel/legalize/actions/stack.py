"""Saves and restores the stack pointer, which the target's calling convention names."""

from __future__ import annotations

from ...calls.convention import Convention
from ...generic.opcodes import G_STACKRESTORE, G_STACKSAVE
from ...mir.instruction import Instr
from ...mir.registers import Reg
from ..rewriter import Rewriter
from .table import expands


def stack_pointer(b: Rewriter) -> Reg:
    return b.target.registers.physical[b.target.table("calls", Convention).stack.pointer]


@expands("lower", G_STACKSAVE)
def _save(b: Rewriter, instr: Instr) -> None:
    b.copy(instr.reg(0), stack_pointer(b))


@expands("lower", G_STACKRESTORE)
def _restore(b: Rewriter, instr: Instr) -> None:
    b.copy(stack_pointer(b), instr.reg(0))
