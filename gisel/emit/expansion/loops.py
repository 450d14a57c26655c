"""Expands the pseudos of loops that the hardware counts."""

from __future__ import annotations

from ...mir.block import Block
from ...mir.instruction import Instr
from ...mir.opcode import CALLS, ENDS_LOOP
from ...mir.operands import Imm
from ..frames.editor import Editor, physical
from ..physical import read_units, units_of, units_of_all, written_units
from .table import CountedLoop, HardwareLoop


def expand_hardware_loops(e: Editor, rule: HardwareLoop, instructions: list[Instr]) -> None:
    ends: dict[Instr, Instr] = {}
    for end in instructions:
        starts, call = starts_and_call(rule, end) if end.opcode.has(ENDS_LOOP) else ([], None)
        if call is not None:
            raise e.function.error("a hardware loop cannot have a call between its start and its end", call)
        for start in starts:
            if ends.setdefault(start, end) is not end:
                raise e.function.error(f"one {rule.start.name} cannot start two hardware loops", start)
    for start in instructions:
        if start.opcode is rule.start:
            with e.applying(rule, start), e.replacing(start):
                e.emit(rule.set_count, [rule.counter], *start.operands[:2])
                if start in ends:
                    last, first = ends[start].operands[:2]
                    rule.set_bounds(e, first, last)


def starts_and_call(rule: HardwareLoop, end: Instr) -> tuple[list[Instr], Instr | None]:
    """The starts of a loop, and any call between them and its end. No call preserves the one set of loop registers.

    A write of a bound that the end reads is a start that has been expanded.
    """
    function, call = end.parent.function, None
    bounds = units_of_all(end.opcode.implicit_uses)
    starts, seen, waiting = [], set[Block](), [(end.parent, end.previous)]
    while waiting:
        block, instr = waiting.pop()
        while instr is not None and instr is not end and instr.opcode is not rule.start:
            if instr.opcode.has(CALLS):
                call = instr
            elif instr.opcode.has(ENDS_LOOP):
                raise function.error("a hardware loop cannot hold another: this is the end of the inner one", instr)
            elif written_units(instr) & bounds:
                break
            instr = instr.previous
        if instr is None:
            if block is function.blocks[0]:
                raise function.error(f"this end of a hardware loop can be reached without a {rule.start.name}", end)
            waiting += [(each, each.last) for each in block.predecessors if each not in seen]
            seen.update(block.predecessors)
        elif instr.opcode is rule.start:
            starts.append(instr)
    return starts, call


def expand_counted_loops(e: Editor, rule: CountedLoop, instructions: list[Instr]) -> None:
    for branch in instructions:
        if branch.opcode is rule.branch:
            with e.applying(rule, branch), e.replacing(branch):
                _expand_branch(e, rule, branch)
    for decrement in instructions:
        if decrement.opcode is rule.decrement and decrement.block is not None:
            with e.applying(rule, decrement), e.replacing(decrement):
                e.emit(rule.add, decrement.operands[:1], decrement.operands[1], Imm(-1))


def _expand_branch(e: Editor, rule: CountedLoop, branch: Instr) -> None:
    count, address = physical(branch, 0), branch.operands[1]
    read, written, decrement = 0, 0, branch.previous
    while decrement is not None and not (decrement.opcode is rule.decrement and decrement.reg(0) is count):
        read, written = read | read_units(decrement), written | written_units(decrement)
        decrement = decrement.previous
    spoiled = units_of_all(rule.fused.implicit_defs) & (written if decrement else -1)
    if spoiled and _is_read_after(branch.parent, spoiled):
        raise e.function.error(f"{rule.fused.name} would overwrite a status register that is read later", branch)
    if decrement and not (read | written) & units_of(count) and not written & read_units(decrement):
        e.emit(rule.fused, [count], physical(decrement, 1), address)
        decrement.erase()
    else:
        # The jump lowers the count again, so both of its ways find the register as it was.
        e.emit(rule.add, [count], count, Imm(1))
        e.emit(rule.fused, [count], count, address)


def _is_read_after(block: Block, units: int) -> bool:
    """For reserved registers, which the lists of live-ins leave out."""
    seen, waiting = set(block.successors), list(block.successors)
    while waiting:
        block = waiting.pop()
        instr = block.first
        while instr is not None and not (read_units(instr) | written_units(instr)) & units:
            instr = instr.next
        if instr is None:
            waiting += [each for each in block.successors if each not in seen]
            seen.update(block.successors)
        elif read_units(instr) & units:
            return True
    return False
