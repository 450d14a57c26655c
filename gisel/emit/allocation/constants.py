"""Constants and addresses, which can be made again wherever they are needed."""

from __future__ import annotations

from typing import Final

from ...generic.opcodes import IMPLICIT_DEF
from ...generic.queries import is_used
from ...mir.block import Block
from ...mir.builder import Inserter
from ...mir.instruction import Instr
from ...mir.memory import StackObject
from ...mir.opcode import CALLS, LOADS, META, SIDE_EFFECTS, STORES, TERMINATOR, VARIADIC
from ...mir.operands import Operand
from ...mir.registers import Reg, register_in
from .editing import erase_definition, new_register
from .liveness import writers_of
from .timeline import Timeline

_EFFECTS: Final = LOADS | STORES | SIDE_EFFECTS | CALLS | TERMINATOR | META | VARIADIC
_MANY_BLOCKS: Final = 32
"""Across more blocks than this a constant is not kept, or its liveness would take time in their square."""


def recipe_of(reg: Reg, naming: list[Instr]) -> Instr | None:
    """The only instruction that writes it, if that gives the same anywhere. `naming` are all that name it."""
    only = reg.definition
    if only is None or only.operands[0] is not reg or not _is_constant(only):
        return None
    return only if writers_of(reg, naming) == [only] else None


def _is_constant(instr: Instr) -> bool:
    opcode = instr.opcode
    if opcode.traits & _EFFECTS or opcode.implicit_defs or opcode is IMPLICIT_DEF or instr.result_count != 1:
        return False
    # The address of a stack object names the stack pointer, but stays the same when that moves.
    is_in_frame = any(isinstance(operand, StackObject) for operand in instr.operands)
    inputs = instr.operands[1 : 1 + len(opcode.inputs)] if is_in_frame else instr.operands[1:]
    return all(register_in(operand) is None for operand in inputs)


def remake(recipe: Instr, to: Operand, inserter: Inserter) -> Instr:
    return inserter.insert(recipe.opcode, [to], recipe.operands[1 : recipe.explicit_count], recipe.flags)


def sink_constants(naming: dict[Reg, list[Instr]], timeline: Timeline) -> bool:
    """Makes constants in the blocks that read them, or ahead of the loops that do. Returns whether any moved."""
    function = timeline.function
    is_large = len(function.blocks) > _MANY_BLOCKS
    inserter = Inserter(function)
    moved = False
    for reg, instrs in naming.items():
        recipe = recipe_of(reg, instrs) if instrs[0].block is not instrs[-1].block else None
        if recipe is None:
            continue
        readers: dict[Block, list[Instr]] = {}
        for instr in instrs:
            if instr is not recipe:
                readers.setdefault(_place_for(instr.parent, recipe.parent, timeline), []).append(instr)
        if len(readers) > 1 and not is_large:
            continue
        for block, served in readers.items():
            if block is not recipe.block:
                first = next((instr for instr in served if instr.block is block), None)
                is_early = first is not None and not first.opcode.traits & TERMINATOR
                inserter.at(block, first if is_early else block.first_terminator())
                inserter.line = recipe.line
                near = new_register(function, reg.regclass)
                remake(recipe, near, inserter)
                for instr in served:
                    instr.replace_reads(reg, near)
                moved = True
        if not is_used(reg):
            erase_definition(recipe)
    return moved


def _place_for(reader: Block, home: Block, timeline: Timeline) -> Block:
    around_home = timeline.loops[home.number]
    for header in timeline.loops[reader.number]:
        if header not in around_home and len(timeline.bodies[header]) <= _MANY_BLOCKS:
            ahead = timeline.preheader(header) or home
            is_hotter = len(timeline.loops[ahead.number]) >= len(timeline.loops[header.number])
            return home if is_hotter and len(timeline.function.blocks) <= _MANY_BLOCKS else ahead
    return reader
