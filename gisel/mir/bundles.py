"""Scheduled code, in which each bundle takes one cycle.

A bundle is a lone instruction, or a `BUNDLE` with several in it. The delay slots of a jump, call or return are the
bundles after it, in the same block. The marker of a hardware loop's end is last in its block and takes no cycle: its
symbol names the block's last bundle.
"""

from __future__ import annotations

from typing import Final

from .block import Block
from .instruction import Instr
from .opcode import BRANCH, CALLS, ENDS_LOOP, META, RETURNS, VARIADIC, Opcode

BUNDLE: Final = Opcode("BUNDLE", [], [], VARIADIC)
SCHEDULED: Final = "scheduled"
"""The property of a function in this form."""


def bundles_of(block: Block) -> list[list[Instr]]:
    found: list[list[Instr]] = []
    for instr in block.instructions():
        if instr.opcode.traits & (META | ENDS_LOOP):
            continue
        if not instr.in_bundle or not found:
            found.append([])
        if instr.opcode is not BUNDLE:
            found[-1].append(instr)
    return found


def set_bundles(block: Block, bundles: list[list[Instr]]) -> None:
    """They take the place of all that it has, but for the end of a loop."""
    loop_end = loop_end_of(block)
    for instr in block.instructions():
        if instr is not loop_end:
            instr.erase()
    for bundle in bundles:
        if len(bundle) > 1:
            block.insert(Instr(BUNDLE, [], 0), loop_end)
        for instr in bundle:
            instr.in_bundle = len(bundle) > 1
            block.insert(instr, loop_end)


def has_delay_slots(instr: Instr) -> bool:
    traits = instr.opcode.traits
    return traits & (BRANCH | CALLS | RETURNS) != 0 and not traits & ENDS_LOOP


def loop_end_of(block: Block) -> Instr | None:
    last = block.last
    return last if last is not None and last.opcode.traits & ENDS_LOOP else None
