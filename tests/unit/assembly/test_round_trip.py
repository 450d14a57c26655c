"""Every spelled instruction prints, and reads back as itself."""

import random

import pytest

from gisel.assembly.code import Code
from gisel.assembly.matching import matcher_of
from gisel.assembly.symbols import Symbols
from gisel.describe.syntax import syntax_of
from gisel.describe.tuples import tuples_of
from gisel.errors import Source
from gisel.mir.function import Function, Module
from gisel.mir.instruction import Instr
from gisel.mir.operands import Imm, Symbol
from gisel.registry import find_target


def drawn_operands(opcode, target, rng):
    chosen = {}
    for slot in (*opcode.results, *opcode.inputs):
        if slot.regclass:
            chosen[slot.name] = rng.choice(slot.regclass.members)
        elif slot.range:
            chosen[slot.name] = Imm(rng.choice([slot.range.low, slot.range.high]))
        else:
            chosen[slot.name] = rng.choice([Imm(-(2**31)), Imm(2**32 - 1), Symbol("r0"), Symbol('a;",]b', offset=-4)])
    for each in tuples_of(target).of(opcode):
        chosen.update(each.pieces(rng.choice(each.regclass.members)))
    for slot in opcode.inputs:
        if slot.tied_to >= 0:
            chosen[opcode.results[slot.tied_to].name] = chosen[slot.name]
    return [chosen[slot.name] for slot in (*opcode.results, *opcode.inputs)]


def plain(operand):
    if isinstance(operand, Symbol):
        return operand.name, operand.offset
    return operand.value if isinstance(operand, Imm) else operand


@pytest.mark.parametrize("core", ["aie2p", "aie2ps"])
def test_each_instruction_reads_back_as_itself(core):
    target, rng, module = find_target(core), random.Random(8), Module(Source("", ""))
    syntax, code = syntax_of(target), Code(Function(module, "f"), 0, Symbols(module, target), target)
    wrong = []
    for name, spelling in syntax.spellings.items():
        opcode = target.opcodes[name]
        # The widest format leaves no doubt about the slot where two of them share a spelling.
        slots = next(each.slots for each in reversed(syntax.formats) if spelling.slot in each.slots)
        for _ in range(2):
            operands = drawn_operands(opcode, target, rng)
            text = code.instruction(Instr(opcode, operands, len(opcode.results)))
            line = "; ".join(text if s == spelling.slot else syntax.spellings[syntax.fillers[s]].text for s in slots)
            back = matcher_of(target).bundle(line, 0).instructions[slots.index(spelling.slot)]
            # This move is only a name for an `or` of a register with itself.
            meant = (target.opcodes["OR"], [*operands, operands[1]]) if name == "MOV_OR" else (opcode, operands)
            if (back.opcode, list(map(plain, back.operands))) != (meant[0], list(map(plain, meant[1]))):
                wrong.append(f"{name} prints as '{text}', which reads as {back.opcode}")
    assert len(syntax.spellings) > 500
    assert wrong == []
