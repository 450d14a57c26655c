"""Changes to the blocks of a function that has no PHIs."""

from __future__ import annotations

from ..mir.block import Block
from ..mir.function import Function
from ..mir.instruction import Instr


def set_layout(function: Function, blocks: list[Block]) -> None:
    function.blocks = blocks
    for number, block in enumerate(blocks):
        block.number, block.shown_number = number, number + function.first_block_number


def named_blocks(function: Function, blocks: list[Block]) -> set[Block]:
    """Those that control can reach from `blocks` otherwise than by falling into them."""
    operands = (operand for block in blocks for instr in block.instructions() for operand in instr.operands)
    named = {each for each in operands if isinstance(each, Block)}
    named.update(block for table in function.jump_tables for block in table)
    return named | {block for block in blocks if any("address-taken" in word for word in block.attributes)}


def redirect(block: Block, old: Block, new: Block) -> None:
    """Changes an edge, but no instruction. Two edges to one block become one."""
    position = block.successors.index(old)
    old.predecessors.remove(block)
    if new not in block.successors:
        block.successors[position] = new
        new.predecessors.append(block)
        return
    del block.successors[position]
    if block.probabilities:
        moved = block.probabilities.pop(position)
        block.probabilities[block.successors.index(new)] += moved


def split_after(branches: list[Instr], function: Function) -> None:
    """The jump that follows each of these conditional branches gets a block of its own."""
    added: dict[Block, Block] = {}
    for branch in branches:
        block, jump = branch.parent, branch.next
        assert jump is not None
        tail = added[block] = function.new_block()
        tail.move(jump, None)
        for successor in [each for each in block.successors if each in jump.operands]:
            tail.live_ins = list(successor.live_ins)
            tail.add_successor(successor)
            if successor in branch.operands:
                block.add_successor(tail)
                block.probabilities = []
            else:
                redirect(block, successor, tail)
    if added:
        old = function.blocks[: -len(added)]
        set_layout(function, [each for block in old for each in (block, added.get(block)) if each is not None])
