"""The `block-placement` pass. It orders blocks so that likely edges fall through, as a jump costs its delay slots."""

from __future__ import annotations

from itertools import pairwise

from ..describe.branches import Branches, branches_of
from ..describe.context import Context
from ..mir.block import Block
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import BARRIER, META, RETURNS
from .blocks import named_blocks, redirect, set_layout


def run(function: Function, context: Context) -> None:
    branches = branches_of(context.target)
    last = function.blocks[-1]
    # Running off the end stands for a return, so such a block stays last.
    pinned = [last] if not last.successors and _falls_through(last) and last.number else []
    onward = {block: target for block in function.blocks if (target := _take_jump(block, branches))}
    _skip_empty_blocks(function, onward, branches)
    order = _rotated(_order(function, onward, branches, pinned), onward, branches)
    set_layout(function, order)
    for block in order:
        if block in onward:
            _leave(block, onward[block], branches)


def _falls_through(block: Block) -> bool:
    return block.last is None or not block.last.opcode.has(BARRIER | RETURNS)


def _take_jump(block: Block, branches: Branches) -> Block | None:
    """Where the block goes if it takes no other branch. A jump there is erased."""
    jump = block.last
    if jump is not None and jump.opcode is branches.jump and isinstance(target := jump.operands[0], Block):
        jump.erase()
        return target
    following = block.following()
    return following if _falls_through(block) and following in block.successors else None


def _conditional(block: Block, branches: Branches) -> Instr | None:
    """Its only branch, if that can be turned round."""
    branch = block.first_terminator()
    return branch if branch is not None and branch is block.last and branch.opcode in branches.opposites else None


def _target_index(branch: Instr) -> int:
    return next(index for index, operand in enumerate(branch.operands) if isinstance(operand, Block))


def _skip_empty_blocks(function: Function, onward: dict[Block, Block], branches: Branches) -> None:
    ends: dict[Block, Block] = {}
    unseen = {block for block in onward if all(instr.opcode.has(META) for instr in block.instructions())}
    for block in function.post_order():
        # One that jumps back to an empty block stays, as they may form an endless loop.
        if block in unseen and onward[block] not in unseen:
            ends[block] = ends.get(onward[block], onward[block])
        unseen.discard(block)
    for block, target in onward.items():
        branch = _conditional(block, branches)
        if branch is None and block.first_terminator() is not None:
            continue
        for successor in [each for each in block.successors if each in ends]:
            redirect(block, successor, ends[successor])
        onward[block] = ends.get(target, target)
        if branch is not None:
            taken = branch.operands[index := _target_index(branch)]
            assert isinstance(taken, Block)
            branch.set_operand(index, ends.get(taken, taken))
            if branch.operands[index] is onward[block]:
                branch.erase()


def _order(function: Function, onward: dict[Block, Block], branches: Branches, pinned: list[Block]) -> list[Block]:
    """A block waits for its predecessors, but for those of back edges. One that nothing reaches or names is dropped."""
    ranks = {block: rank for rank, block in enumerate(reversed(function.post_order()))}
    waiting = {block: sum(ranks.get(each, rank) < rank for each in block.predecessors) for block, rank in ranks.items()}
    looping = _in_cycles(ranks)
    order, ready = [], [function.blocks[0]]
    while ready:
        order.append(block := ready.pop())
        odds = dict(zip(block.successors, block.probabilities, strict=False))
        is_free = _conditional(block, branches) is not None
        for successor in sorted(
            block.successors,
            key=lambda each: (
                not is_free and each is onward.get(block),
                each in looping,
                odds.get(each, 0),
                -each.number,
            ),
        ):
            if ranks[successor] > ranks[block]:
                waiting[successor] -= 1
                ready += [] if waiting[successor] else [successor]
    unreached = [block for block in function.blocks if block not in ranks]
    if not _drop(unreached, order, function):
        order += unreached
    return [block for block in order if block not in pinned] + [block for block in pinned if block in order]


def _rotated(order: list[Block], onward: dict[Block, Block], branches: Branches) -> list[Block]:
    """A loop that is tested at its top would take two jumps a round. So the test moves to just before its exit."""
    positions = {block: position for position, block in enumerate(order)}
    places = {block: float(position) for block, position in positions.items()}
    for latch, following in pairwise(order):
        header = onward.get(latch)
        if header is None or latch.first_terminator() is not None or not 0 < positions[header] < positions[latch]:
            continue
        if _conditional(header, branches) and following in header.successors:
            places[header] = positions[latch] + 0.5
    return sorted(order, key=places.__getitem__)


def _in_cycles(ranks: dict[Block, int]) -> set[Block]:
    """The blocks from which a back edge can be reached by going forward."""
    found: set[Block] = set()
    for block in reversed(ranks):
        if any(ranks[each] <= ranks[block] or each in found for each in block.successors):
            found.add(block)
    return found


def _drop(unreached: list[Block], reached: list[Block], function: Function) -> bool:
    """All or none, as they may lead to each other."""
    is_named = not named_blocks(function, reached).isdisjoint(unreached) or any(block.attributes for block in unreached)
    if not is_named:
        for block in unreached:
            for successor in block.successors:
                successor.predecessors.remove(block)
    return not is_named


def _leave(block: Block, target: Block, branches: Branches) -> None:
    following = block.following()
    branch = _conditional(block, branches)
    if target is following:
        return
    if branch is not None and branch.operands[_target_index(branch)] is following:
        branch.set_opcode(branches.opposites[branch.opcode])
        branch.set_operand(_target_index(branch), target)
    else:
        block.insert(Instr(branches.jump, [target], 0, block.last.line if block.last else block.line))
