"""The `aie-post-select-optimize` pass."""

from __future__ import annotations

from gisel.describe.context import Context
from gisel.describe.rule import Rule
from gisel.generic.opcodes import COPY, PHI, REG_SEQUENCE
from gisel.mir.block import Block
from gisel.mir.function import Function
from gisel.mir.instruction import Instr
from gisel.mir.opcode import CALLS, LOADS
from gisel.mir.registers import Reg, register_in
from gisel.optimize import rules as shared
from gisel.optimize.editor import Editor
from gisel.optimize.sub_registers import simplify_sub_registers

REPEATED_STATE_WRITE = Rule("repeated_state_write")
REPEATED_STATE_READ = Rule("repeated_state_read")
OWN_ITERATOR_FOR_LOADS = Rule("own_iterator_for_loads")
FLUSH_AFTER_CONVERSION = Rule("flush_after_conversion")

_ITERATOR_CLASSES = ("eD", "eDS")
_FLUSHES = {"aie2p": ("VST_FLUSH_512_", "CONV_"), "aie2ps": ("VST_FLUSH_", "d_")}
"""How the name of a flush starts, and what follows in that of its delayed form."""


def run(function: Function, context: Context) -> None:
    editor = Editor(function, context)
    for block in function.blocks:
        simplify_sub_registers(block, editor)
        _drop_repeated_state_copies(block, editor)
        if block in block.successors:
            _give_loads_own_iterators(block, editor)
        _delay_flushes(block, editor)


def rules(context: Context) -> list[Rule]:
    """Those that it applies besides its own."""
    return [shared.REJOINED_PARTS, shared.INSERTIONS_TO_SEQUENCE]


def _is_state(reg: Reg) -> bool:
    """Whether it is a control, status or sign register. None of them has parts."""
    return not reg.is_virtual and (reg.name.startswith(("cr", "sr")) or "sign" in reg.name)


def _drop_repeated_state_copies(block: Block, editor: Editor) -> None:
    held: dict[Reg, dict[Reg, None]] = {}
    """For each state register, the values whose write to it would change nothing."""
    for instr in block.instructions():
        result, source = instr.operands[:2] if instr.opcode is COPY else (None, None)
        is_plain_copy = isinstance(result, Reg) and isinstance(source, Reg)
        if is_plain_copy and _is_state(instr.reg(0)) and instr.reg(1).is_virtual:
            if source in held.get(instr.reg(0), ()) and editor.begin(REPEATED_STATE_WRITE, instr):
                instr.erase()
                editor.end(REPEATED_STATE_WRITE)
            else:
                held[instr.reg(0)] = {instr.reg(1): None}
        elif is_plain_copy and _is_state(instr.reg(1)) and instr.reg(0).is_virtual:
            _reuse_read(instr, held.setdefault(instr.reg(1), {}), editor)
        elif instr.opcode.has(CALLS):
            held.clear()
        elif held:
            for index, operand in enumerate(instr.operands):
                if instr.writes(index) and (written := register_in(operand)):
                    held.pop(written, None)


def _reuse_read(read: Instr, values: dict[Reg, None], editor: Editor) -> None:
    """A state register keeps only a few bits of what is written, so only a value that came from it is read back."""
    result, state = read.reg(0), read.reg(1)
    known = next(reversed(values), None)
    origin = known.definition if known else None
    came_from_it = origin is not None and origin.opcode is COPY and origin.operands[1] is state
    if known and came_from_it and editor.fits(known, result) and editor.begin(REPEATED_STATE_READ, read):
        read.erase()
        editor.replace(result, known)
        editor.end(REPEATED_STATE_READ)
    else:
        values[result] = None


def _give_loads_own_iterators(loop: Block, editor: Editor) -> None:
    """A size or stride that a load's iterator shares with another would be copied in each turn of the loop."""
    for_loads: dict[Reg, list[Instr]] = {}
    for_others: set[Reg] = set()
    for instr in loop.instructions():
        iterator = instr.reg(0) if instr.opcode is REG_SEQUENCE else None
        if iterator and iterator.users and iterator.regclass and iterator.regclass.name in _ITERATOR_CLASSES:
            for field in instr.sources:
                if field.definition is None or field.definition.block is loop:
                    continue
                if next(iter(iterator.users)).opcode.has(LOADS):
                    for_loads.setdefault(field, []).append(instr)
                else:
                    for_others.add(field)
    for field, joins in for_loads.items():
        if field in for_others and editor.begin(OWN_ITERATOR_FOR_LOADS, joins[0]):
            twin = _duplicate(field, editor)
            for join in joins:
                join.replace_reads(field, twin)
            editor.end(OWN_ITERATOR_FOR_LOADS)


def _duplicate(value: Reg, editor: Editor) -> Reg:
    """It is no `COPY`, which later passes would see through."""
    last = value.definition
    assert last is not None
    while last.next is not None and last.next.opcode is PHI:
        last = last.next
    editor.inserter.after(last)
    twin, move = editor.function.new_reg_like(value), editor.target.opcodes["PseudoMove"]
    editor.inserter.insert(move, [twin], [value])
    for reg, slot in ((twin, move.results[0]), (value, move.inputs[0])):
        assert slot.regclass is not None
        editor.classes.narrow(reg, editor.classes.for_operand(reg, slot.regclass))
    return twin


def _delay_flushes(block: Block, editor: Editor) -> None:
    """A converting push reaches the FIFO one pipeline stage late, so the flushes that follow it must be as late."""
    flush, delayed = _FLUSHES[editor.target.name]
    late = [each for each in block.instructions() if each.opcode.name.startswith("VST_PUSH_")]
    late = [push for push in late if "_CONV_" in push.opcode.name]
    while late:
        for user in list(late.pop().reg(0).users):
            name = user.opcode.name
            is_prompt = name.startswith(flush) and not name.startswith(flush + delayed)
            if is_prompt and editor.begin(FLUSH_AFTER_CONVERSION, user):
                user.set_opcode(editor.target.opcodes[name.replace(flush, flush + delayed)])
                editor.end(FLUSH_AFTER_CONVERSION)
                late.append(user)
