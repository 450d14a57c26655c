"""Switches."""

from __future__ import annotations

from .branches import jump, jump_if, new_block, place
from .state import Translation
from .values import Instruction


def translate_switch(t: Translation, instr: Instruction) -> None:
    subject, *cases = instr.operands
    for case, label in zip(cases, instr.labels[1:], strict=True):
        rest = new_block(t)
        place(t, rest, t.block)
        jump_if(t, t.b.icmp("eq", t.reg(subject), t.reg(case)), t.blocks[label], 1)
        jump(t, rest)
        t.b.at(rest, None)
    jump(t, t.blocks[instr.labels[0]])
