"""Copies a function without going through its text."""

from __future__ import annotations

from .block import Block
from .function import Function
from .instruction import Instr
from .memory import MemoryAccess, StackObject
from .operands import Operand
from .registers import Reg, RegRef


def copy_function(original: Function) -> Function:
    """Registers, blocks and stack objects keep their positions. The copy shares the module."""
    copy = Function(original.module, original.name, original.line)
    copy.alignment = original.alignment
    copy.properties = set(original.properties)
    copy.frame_info = dict(original.frame_info)
    copy.sections = dict(original.sections)
    copy.jump_table_kind = original.jump_table_kind
    regs: dict[Reg, Reg] = {}
    for reg in original.regs:
        twin = regs[reg] = copy.new_reg(reg.type, reg.name)
        twin.bank = reg.bank
        twin.regclass = reg.regclass
    blocks = {block: copy.new_block(block.name) for block in original.blocks}
    objects = {each: _copy_object(each) for each in original.stack + original.fixed_stack}
    copy.stack = [objects[each] for each in original.stack]
    copy.fixed_stack = [objects[each] for each in original.fixed_stack]
    copy.jump_tables = [[blocks[block] for block in table] for table in original.jump_tables]
    copy.live_ins = [(reg, None if held is None else regs[held]) for reg, held in original.live_ins]
    for block in original.blocks:
        _fill_block(blocks[block], block, regs, blocks, objects)
    return copy


def _copy_object(original: StackObject) -> StackObject:
    copy = StackObject(original.index, original.size, original.alignment, original.is_fixed, original.offset)
    copy.name = original.name
    copy.details = dict(original.details)
    return copy


def _fill_block(
    copy: Block,
    original: Block,
    regs: dict[Reg, Reg],
    blocks: dict[Block, Block],
    objects: dict[StackObject, StackObject],
) -> None:
    copy.line = original.line
    copy.attributes = list(original.attributes)
    copy.live_ins = list(original.live_ins)
    copy.lane_masks = dict(original.lane_masks)
    copy.probabilities = list(original.probabilities)
    for successor in original.successors:
        copy.add_successor(blocks[successor])
    for instr in original.instructions():
        operands: list[Operand] = []
        for operand in instr.operands:
            if isinstance(operand, Reg):
                operands.append(regs.get(operand, operand))
            elif isinstance(operand, RegRef):
                operands.append(RegRef(regs.get(operand.reg, operand.reg), operand.flags, operand.sub, operand.tied_to))
            elif isinstance(operand, Block):
                operands.append(blocks[operand])
            elif isinstance(operand, StackObject):
                operands.append(objects[operand])
            else:
                operands.append(operand)
        twin = Instr(instr.opcode, operands, instr.result_count, instr.line)
        twin.flags = instr.flags
        twin.trailer = instr.trailer
        twin.in_bundle = instr.in_bundle
        if instr.memory:
            twin.memory = tuple([_rebased(access, objects) for access in instr.memory])
        copy.insert(twin)


def _rebased(access: MemoryAccess, objects: dict[StackObject, StackObject]) -> MemoryAccess:
    base = access.base
    if not isinstance(base, StackObject):
        return access
    copy = access.piece(0, access.type)
    copy.base = objects[base]
    copy.metadata = access.metadata
    return copy
