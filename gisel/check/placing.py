"""Finds where compiled code keeps the source's stack objects, so that both sides can run with the same addresses."""

from __future__ import annotations

from itertools import pairwise

import attrs

from ..emulate.frames import Placement, is_dynamic
from ..emulate.interface import is_tail_call
from ..emulate.layout import ARGUMENT_ROOM, STACK
from ..emulate.machine import Machine
from ..emulate.meanings import Semantics, Unsupported
from ..emulate.sites import stack_size_of
from ..mir.function import Function
from ..mir.memory import aligned
from ..mir.opcode import CALLS

_ROOM = len(STACK) - ARGUMENT_ROOM
# Until a frame's size is known, the source keeps away from all that may be part of it.
_ASSUMED_SIZE = 1 << 15


def states_frame(compiled: Function) -> bool:
    return "stackSize" in compiled.frame_info


def stated_placement(source: Function, compiled: Function, semantics: Semantics) -> Placement:
    """Passes keep the indices of stack objects. Assembly states nothing."""
    calls = [instr for instr in source.instructions() if instr.opcode.has(CALLS) and not is_tail_call(instr)]
    sizes = [] if any(map(is_dynamic, source.stack)) else [stack_size_of(call, semantics.target) for call in calls]
    arguments = max(sizes, default=0)
    if not states_frame(compiled):
        return Placement({}, _ASSUMED_SIZE, arguments)
    size = int(compiled.frame_info["stackSize"])
    if size >= _ROOM:
        raise Unsupported(f"the frame passes the emulator's limit of {_ROOM // 1024} KiB")
    wanted = {each.index for each in source.stack if not is_dynamic(each)}
    placement = Placement({each.index: each.offset for each in compiled.stack if each.index in wanted}, size, arguments)
    return attrs.evolve(placement, arguments=0) if flaw(placement, source, semantics) else placement


def flaw(placement: Placement, source: Function, semantics: Semantics) -> str:
    """Why the objects cannot lie so, or nothing. The source would share such a fault, and the runs agree."""
    room = placement.size - placement.arguments
    if not 0 <= room <= placement.size < _ROOM:
        return f"it has {placement.size} bytes"
    frame = range(room) if semantics.stack_grows_up else range(-room, 0)
    objects = [each for each in source.stack if each.index in placement.offsets and each.size]
    placed = sorted(((placement.offsets[each.index], each) for each in objects), key=lambda pair: pair[0])
    for offset, each in placed:
        if offset not in frame or offset + each.size > frame.stop:
            return f"%stack.{each.index} lies outside it"
        if (semantics.stack_start + offset) % each.alignment:
            return f"%stack.{each.index} is not aligned to {each.alignment} bytes"
    for (offset, first), (following, second) in pairwise(placed):
        if offset + first.size > following:
            return f"%stack.{first.index} and %stack.{second.index} overlap"
    return ""


def learned(placement: Placement, run: Machine, expected: int, actual: int) -> Placement | None:
    """One under which the source's `run` would have given the address `actual`. No object is moved twice."""
    semantics, shift = run.semantics, actual - expected
    homes = {each: home for each, home in run.homes.items() if each.size and each.index not in placement.offsets}
    inside = [each for each, home in homes.items() if expected in home]
    found = inside or [each for each, home in homes.items() if expected == home.stop]
    depth = (expected - semantics.stack_start) * (1 if semantics.stack_grows_up else -1)
    if found:
        offset = homes[found[0]].start + shift - semantics.stack_start
        return attrs.evolve(placement, offsets=placement.offsets | {found[0].index: offset})
    if expected in STACK and placement.size == _ASSUMED_SIZE and depth >= placement.size - placement.arguments:
        return attrs.evolve(placement, size=placement.size + (shift if semantics.stack_grows_up else -shift))
    return None


def completed(placement: Placement, source: Function, semantics: Semantics) -> Placement:
    """With the other objects somewhere new: past the middle of the frame, and no more aligned than they must be."""
    offsets, free = dict(placement.offsets), placement.size // 2 - (0 if semantics.stack_grows_up else placement.size)
    for each in source.stack:
        if each.index not in offsets and not is_dynamic(each):
            offsets[each.index] = aligned(free, 2 * each.alignment) + each.alignment
            free = offsets[each.index] + each.size
    return attrs.evolve(placement, offsets=offsets)
