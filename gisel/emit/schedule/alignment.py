"""The `machine-alignment` pass. It gives each bundle a format, and widens some with no-operations at no cost in cycles.

Code is aligned wherever a jump or a return lands, and around the last bundle of a hardware loop. That bundle also lies
far enough from the loop's setup on every path: the distance is made up before the first jump takes effect.
"""

from __future__ import annotations

from itertools import pairwise

from ...describe.context import Context
from ...describe.syntax import Format, Syntax, syntax_of
from ...describe.target import Target
from ...describe.timing import timings_of
from ...mir.block import Block
from ...mir.bundles import SCHEDULED, bundles_of, has_delay_slots, loop_end_of, set_bundles
from ...mir.function import Function
from ...mir.instruction import Instr
from ...mir.opcode import CALLS
from ..blocks import named_blocks
from ..physical import units_of_all, written_units


class _Bundle:
    """`formats` are those that it may still take, the shortest first."""

    def __init__(self, instrs: list[Instr], syntax: Syntax) -> None:
        spellings, idle = syntax.spellings, syntax.no_operations
        self.block = instrs[0].parent
        self.by_slot = {spellings[each.opcode.own_name].slot: each for each in instrs if each.opcode.name not in idle}
        self.formats = syntax.formats_for(frozenset(self.by_slot))
        if not self.formats:
            raise self.block.function.error(f"no bundle has the slots {', '.join(self.by_slot)}", instrs[0])

    def widen_to(self, size: int) -> None:
        self.formats = [each for each in self.formats if each.size >= size]


def run(function: Function, context: Context) -> None:
    if SCHEDULED not in function.properties:
        raise function.error(f"cannot align '{function.name}': it has not been scheduled")
    target, syntax = context.target, syntax_of(context.target)
    bundles: list[_Bundle] = []
    aligned, departures, landings = {0}, {0}, named_blocks(function, function.blocks)
    for block in function.blocks:
        if block in landings:
            aligned.add(len(bundles))
        for instrs in bundles_of(block):
            bundles.append(_Bundle(instrs, syntax))
            if any(map(has_delay_slots, instrs)):
                departures.add(len(bundles) + timings_of(target).delay_slots)
            if any(instr.opcode.has(CALLS) for instr in instrs):
                aligned.add(len(bundles) + timings_of(target).delay_slots)
        if loop_end_of(block):
            aligned |= {len(bundles) - 1, len(bundles)}
            departures.add(len(bundles) - 1)
    if any(map(loop_end_of, function.blocks)):
        for start, stop in pairwise(sorted(departures)):
            _keep_setup_away(bundles[start:stop], target)
    for start, stop in pairwise(sorted({*aligned, len(bundles)})):
        _fill_up(bundles[start:stop], syntax.alignment)
    filled: dict[Block, list[list[Instr]]] = {}
    for bundle in bundles:
        filled.setdefault(bundle.block, []).append(_in_format(bundle, bundle.formats[0], target))
    for block, own in filled.items():
        set_bundles(block, own)


def _keep_setup_away(bundles: list[_Bundle], target: Target) -> None:
    """From what follows these bundles, which always run in a row. The scheduler has left enough of them."""
    timings = timings_of(target)
    registers = units_of_all(timings.loop_registers)
    missing = timings.loop_setup_bytes
    for position in reversed(range(len(bundles))):
        missing -= bundles[position].formats[0].size
        if missing <= 0:
            return
        instrs = bundles[position].by_slot.values()
        if any(written_units(each) & registers and not each.opcode.has(CALLS) for each in instrs):
            for bundle in bundles[position:]:
                size = bundle.formats[0].size
                bundle.widen_to(min(size + missing, bundle.formats[-1].size))
                missing -= bundle.formats[0].size - size
            return


def _fill_up(bundles: list[_Bundle], alignment: int) -> None:
    """Widens them by as few bytes as make their size a multiple of `alignment`."""
    missing = -sum(each.formats[0].size for each in bundles) % alignment
    # By the bytes added, modulo the alignment: the least that are really added, and the new sizes.
    plans: dict[int, tuple[int, list[tuple[_Bundle, int]]]] = {0: (0, [])}
    for bundle in bundles:
        if missing in plans and plans[missing][0] == missing:
            break
        for added, sizes in list(plans.values()):
            for wider in bundle.formats[1:]:
                total = added + wider.size - bundle.formats[0].size
                if total % alignment not in plans or total < plans[total % alignment][0]:
                    plans[total % alignment] = (total, [*sizes, (bundle, wider.size)])
    for bundle, size in plans[missing][1]:
        bundle.widen_to(size)


def _in_format(bundle: _Bundle, format: Format, target: Target) -> list[Instr]:
    syntax = syntax_of(target)
    return [
        bundle.by_slot.get(slot) or Instr(target.opcodes[syntax.fillers.get(slot, syntax.idle)], [], 0)
        for slot in format.slots
    ]
