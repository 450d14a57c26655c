"""Where each lane of a virtual register holds a value that may still be read."""

from __future__ import annotations

from ...mir.block import Block
from ...mir.function import Function
from ...mir.instruction import Instr
from ...mir.opcode import META
from ...mir.registers import EARLY_CLOBBER, UNDEF, Reg, RegRef, register_in
from .editing import positions_of
from .pools import Pool, Pools
from .timeline import Timeline

Span = tuple[int, int]


class Mention:
    """The lanes of one register that one instruction reads and writes. The write begins at `order + delay`."""

    __slots__ = ("delay", "instr", "reads", "writes")

    def __init__(self, instr: Instr, reg: Reg, pool: Pool) -> None:
        self.instr = instr
        self.reads = 0
        self.writes = 0
        self.delay = 1
        for position, operand in enumerate(instr.operands):
            if operand is reg:
                lanes, flags = pool.lanes[None], 0
            elif isinstance(operand, RegRef) and operand.reg is reg:
                lanes, flags = pool.lanes[operand.sub], operand.flags
            else:
                continue
            if instr.writes(position):
                self.writes |= lanes
                self.delay = 0 if flags & EARLY_CLOBBER else self.delay
            elif not flags & UNDEF:
                self.reads |= lanes


def instructions_by_register(function: Function) -> dict[Reg, list[Instr]]:
    """Those that name each virtual register, in order, without debug information."""
    found: dict[Reg, list[Instr]] = {}
    for instr in function.instructions():
        if instr.opcode.traits & META:
            continue
        for operand in instr.operands:
            reg = register_in(operand)
            if reg is not None and reg.is_virtual:
                naming = found.get(reg)
                if naming is None:
                    found[reg] = [instr]
                elif naming[-1] is not instr:
                    naming.append(instr)
    return found


def writers_of(reg: Reg, naming: list[Instr]) -> list[Instr]:
    return [instr for instr in naming if any(instr.writes(position) for position in positions_of(reg, instr))]


def pool_for(reg: Reg, user: Instr, pools: Pools) -> Pool:
    pool = None if reg.regclass is None else pools.of_class(reg.regclass)
    if pool is None:
        cause = "it has no register class" if reg.regclass is None else f"all of {reg.regclass} are reserved"
        raise user.parent.function.error(f"no register can be allocated for {reg}: {cause}", user)
    return pool


def lane_groups(mentions: list[Mention], pool: Pool) -> list[int]:
    """The sets of lanes that are always read together and written together, and so live alike."""
    groups = [pool.lanes[None]]
    if pool.lane_count > 1:
        for cut in dict.fromkeys([lanes for mention in mentions for lanes in (mention.reads, mention.writes)]):
            groups = [half for group in groups for half in (group & cut, group & ~cut) if half]
    return groups


def lanes_in(lanes: int) -> list[int]:
    return [lane for lane in range(lanes.bit_length()) if lanes >> lane & 1]


def live_spans(mentions: list[Mention], lanes: int, timeline: Timeline) -> list[Span]:
    """In order. Each begins at a write or at the start of a block, and stays within the block."""
    starts: list[int] = []
    ends: list[int] = []
    last: dict[Block, int] = {}
    entered: dict[Block, int] = {}
    for mention in mentions:
        block, position = mention.instr.parent, mention.instr.order
        if mention.reads & lanes:
            if block not in last:
                last[block] = entered[block] = len(starts)
                starts.append(timeline.starts[block.number])
                ends.append(0)
            ends[-1] = position + 1 if not mention.writes & lanes else position + mention.delay
        if mention.writes & lanes:
            last[block] = len(starts)
            starts.append(position + mention.delay)
            ends.append(position + 2)
    if not entered:
        return list(zip(starts, ends, strict=True))
    if len(entered) == len(starts):
        return []
    waiting = list(entered)
    may_be_unwritten = False
    while waiting:
        block = waiting.pop()
        may_be_unwritten = may_be_unwritten or block.number == 0 or not block.predecessors
        for predecessor in block.predecessors:
            if predecessor in last:
                ends[last[predecessor]] = timeline.ends[predecessor.number]
            else:
                last[predecessor] = entered[predecessor] = len(starts)
                starts.append(timeline.starts[predecessor.number])
                ends.append(timeline.ends[predecessor.number])
                waiting.append(predecessor)
    unwritten = _before_any_write(entered, last) if may_be_unwritten else set()
    return sorted([(start, ends[at]) for at, start in enumerate(starts) if at not in unwritten])


def _before_any_write(entered: dict[Block, int], last: dict[Block, int]) -> set[int]:
    """The spans in which the lanes are undefined on every path. They need no register."""
    unreached = dict(entered)
    waiting = [block for block, at in last.items() if entered.get(block) != at]
    while waiting:
        for successor in waiting.pop().successors:
            if successor in unreached:
                del unreached[successor]
                waiting.append(successor)
    return set(unreached.values())
