"""The `postmisched` pass. It cuts each block into regions, at jumps, calls and fences, and schedules each by itself.

Nothing is in flight where a region ends, which settles every hazard across blocks and calls.
"""

from __future__ import annotations

from ...describe.context import Context
from ...describe.syntax import Syntax, syntax_of
from ...describe.timing import timings_of
from ...generic.opcodes import IMPLICIT_DEF, KILL
from ...mir.block import Block
from ...mir.bundles import SCHEDULED, bundles_of, has_delay_slots, loop_end_of, set_bundles
from ...mir.function import Function
from ...mir.instruction import Instr
from ...mir.opcode import ENDS_LOOP, FENCE, META
from ..blocks import split_after
from .regions import schedule_region


def run(function: Function, context: Context) -> None:
    if SCHEDULED in function.properties:
        return
    split_after([instr for instr in function.instructions() if instr.opcode.has(ENDS_LOOP) and instr.next], function)
    # Backward, as the length of a hardware loop counts toward the distance from its setup.
    for block in reversed(function.blocks):
        _schedule_block(block, context)


def _schedule_block(block: Block, context: Context) -> None:
    target = context.target
    regions = _regions(block, syntax_of(target))
    distance = -(-timings_of(target).loop_setup_bytes // syntax_of(target).formats[-1].size)
    bundles: list[list[Instr]] = []
    for region in regions[:-1]:
        bundles += schedule_region(region, context, distance)
    last = schedule_region(regions[-1], context, distance - _bundles_before_loop_end(block))
    # A hardware loop needs a last bundle, and that cannot be a delay slot.
    bundles += last or ([[]] if loop_end_of(block) else [])
    idle = target.opcodes[syntax_of(target).idle]
    set_bundles(block, [bundle or [Instr(idle, [], 0)] for bundle in bundles])


def _regions(block: Block, syntax: Syntax) -> list[list[Instr]]:
    regions: list[list[Instr]] = [[]]
    for instr in block.instructions():
        if instr.in_bundle:
            raise block.function.error("cannot schedule code that already has bundles", instr)
        if instr.opcode.has(FENCE):
            regions += [[instr], []] if instr.opcode.own_name in syntax.spellings else [[]]
        elif not instr.opcode.has(META | ENDS_LOOP) and instr.opcode not in (IMPLICIT_DEF, KILL):
            regions[-1].append(instr)
        if has_delay_slots(instr):
            regions.append([])
    return regions


def _bundles_before_loop_end(block: Block) -> int:
    """Those of the hardware loop that the block falls into, if it leads nowhere else."""
    loop = block.successors[0] if len(block.successors) == 1 else block
    return len(bundles_of(loop)) - 1 if loop is block.following() and loop_end_of(loop) else 0
