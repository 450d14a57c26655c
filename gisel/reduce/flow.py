"""Edits that make a function's control flow simpler."""

from __future__ import annotations

from ..emit.blocks import set_layout
from ..generic.opcodes import COPY, G_BR, G_PHI, PHI
from ..mir.block import Block
from ..mir.builder import Inserter
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import BARRIER, BRANCH, GENERIC
from ..mir.operands import Operand, TableRef


def is_phi(instr: Instr) -> bool:
    return instr.opcode is G_PHI or instr.opcode is PHI


def keep_edge(function: Function, number: int, position: int) -> bool:
    """The block goes only to that one of its successors."""
    block = function.blocks[number]
    if len(block.successors) < 2 or position >= len(block.successors):
        return False
    kept = block.successors[position]
    branches = [instr for instr in block.instructions() if instr.opcode.has(BRANCH)]
    jump = next((instr.opcode for instr in branches if instr.opcode.has(BARRIER) and kept in instr.operands), G_BR)
    if kept.number != number + 1 and jump is G_BR and "selected" in function.properties:
        return False
    for instr in branches:
        instr.erase()
    if kept.number != number + 1:
        inserter = Inserter(function)
        inserter.at(block, None)
        inserter.insert(jump, [], [kept])
    for successor in [each for each in block.successors if each is not kept]:
        _cut(block, successor)
    return True


def cut_successors(block: Block) -> None:
    for successor in list(block.successors):
        _cut(block, successor)


def _cut(block: Block, successor: Block) -> None:
    block.successors.remove(successor)
    block.probabilities = []
    successor.predecessors.remove(block)
    for phi in filter(is_phi, successor.instructions()):
        pairs = zip(phi.operands[1::2], phi.operands[2::2], strict=True)
        phi.set_operands([phi.operands[0], *(each for pair in pairs if pair[1] is not block for each in pair)], 1)


def tidy(function: Function) -> None:
    """Drops the blocks that nothing reaches, and joins each to the one before it if that is the only way in."""
    reached = set(function.post_order())
    for block in function.blocks:
        if block not in reached:
            cut_successors(block)
            for instr in block.instructions():
                instr.erase()
    kept: list[Block] = []
    for block in [each for each in function.blocks if each in reached]:
        for phi in filter(is_phi, block.instructions()):
            if len(phi.operands) == 3:
                _become_copy(phi)
        if kept and block.predecessors == kept[-1:] and kept[-1].successors == [block]:
            _absorb(kept[-1], block)
        else:
            kept.append(block)
    set_layout(function, kept)
    if not any(isinstance(operand, TableRef) for instr in function.instructions() for operand in instr.operands):
        function.jump_tables = []
    function.jump_tables = [[each if each in kept else kept[0] for each in table] for table in function.jump_tables]


def _become_copy(phi: Instr) -> None:
    if phi.opcode.has(GENERIC) and phi.reg(0).bank is phi.reg(1).bank:
        phi.erase()
        phi.reg(0).replace_uses_with(phi.reg(1))
    else:
        phi.set_operands(phi.operands[:2], 1)
        phi.set_opcode(COPY)


def _absorb(first: Block, second: Block) -> None:
    while first.last is not None and first.last.opcode.has(BRANCH):
        first.last.erase()
    for instr in second.instructions():
        first.move(instr, None)
    first.successors, first.probabilities = second.successors, second.probabilities
    for successor in first.successors:
        successor.predecessors = [first if each is second else each for each in successor.predecessors]
        for phi in filter(is_phi, successor.instructions()):
            operands: list[Operand] = [first if each is second else each for each in phi.operands]
            phi.set_operands(operands, 1)
