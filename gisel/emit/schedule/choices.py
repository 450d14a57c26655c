"""The real instructions that can stand for one of the function's, each with its slot and timing."""

from __future__ import annotations

from ...describe.syntax import syntax_of
from ...describe.target import Target
from ...describe.timing import Timing, timings_of
from ...mir.instruction import Instr
from ...mir.opcode import Opcode, Slot
from ...mir.operands import Imm, Operand
from ...mir.registers import DEF, IMPLICIT, Reg, RegRef, register_in


class Choice:
    """`instr` is in no block. Its first `timed` operands are its opcode's own; the rest tell what a call passes."""

    __slots__ = ("instr", "slot", "timed", "timing")

    def __init__(self, instr: Instr, slot: str, timing: Timing) -> None:
        opcode = instr.opcode
        self.instr = instr
        self.slot = slot
        self.timing = timing
        self.timed = _declared(opcode) + len(opcode.implicit_defs) + len(opcode.implicit_uses)

    def keeps_time_with(self, other: Choice) -> bool:
        mine, theirs = self.timing, other.timing
        return (mine.cycles, mine.bypasses, mine.memory) == (theirs.cycles, theirs.bypasses, theirs.memory)


def choices_for(instr: Instr, target: Target) -> list[Choice]:
    """The best first. All have the same latencies, so the choice can wait until the cycle is known."""
    syntax, timings, function = syntax_of(target), timings_of(target), instr.parent.function
    name = instr.opcode.own_name
    found = []
    for real in syntax.alternatives.get(name, (name,)):
        opcode = target.opcodes[real]
        if real == name or all(map(_admits, opcode.results + opcode.inputs, instr.operands)):
            candidate = _respelled(instr, opcode)
            if real in syntax.spellings and (timing := timings.of(candidate)):
                found.append(Choice(candidate, syntax.spellings[real].slot, timing))
    if not found:
        message = f"cannot schedule {name}: no instruction with a slot and a timing stands for it"
        raise function.error(message, instr, ["copies and pseudos need 'prologepilog' and 'postrapseudos' first"])
    return [choice for choice in found if choice.keeps_time_with(found[0])]


def _declared(opcode: Opcode) -> int:
    return len(opcode.results) + len(opcode.inputs)


def _admits(slot: Slot, operand: Operand) -> bool:
    if slot.regclass is not None:
        reg = register_in(operand)
        return reg is not None and slot.regclass.contains(reg)
    return slot.range is None or (isinstance(operand, Imm) and slot.range.contains(operand.value))


def _respelled(instr: Instr, opcode: Opcode) -> Instr:
    declared = _declared(opcode)
    own: dict[tuple[Reg | None, bool], Operand] = {
        **{(reg, True): RegRef(reg, IMPLICIT | DEF) for reg in opcode.implicit_defs},
        **{(reg, False): RegRef(reg, IMPLICIT) for reg in opcode.implicit_uses},
    }
    others = []
    for index, operand in enumerate(instr.operands[declared:], declared):
        if (key := (register_in(operand), instr.writes(index))) in own:
            own[key] = operand
        else:
            others.append(operand)
    made = Instr(opcode, [*instr.operands[:declared], *own.values(), *others], instr.result_count, instr.line)
    made.flags, made.memory, made.trailer = instr.flags, instr.memory, instr.trailer
    return made
