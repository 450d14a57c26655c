"""All that a rule's condition may know about an instruction. Answers are cached by it."""

from __future__ import annotations

from ..generic.opcodes import G_SEXT_INREG
from ..mir.instruction import Instr
from ..mir.opcode import CALLS_INTRINSIC, Opcode
from ..mir.operands import IntrinsicRef
from ..mir.types import NO_TYPE, Type


class Query:
    """`types` has one entry for each type index of the opcode.

    `memory` and `alignment` (in bytes) describe the first memory operand. `immediate` is `G_SEXT_INREG`'s width, and
    `callee` the name of a called intrinsic.
    """

    def __init__(
        self,
        opcode: Opcode,
        types: list[Type],
        memory: Type = NO_TYPE,
        alignment: int = 0,
        immediate: int = 0,
        callee: str = "",
    ) -> None:
        self.opcode = opcode
        self.types = types
        self.memory = memory
        self.alignment = alignment
        self.immediate = immediate
        self.callee = callee

    def type(self, of: str = "") -> Type:
        """The type of the operand of that declared name; by default, the opcode's first type."""
        return self.types[type_index(self.opcode, of)]

    def __repr__(self) -> str:
        text = f"{self.opcode.name} {self.callee or ', '.join([type.text for type in self.types])}".rstrip()
        if self.memory is not NO_TYPE:
            return f"{text} :: {self.memory}, align {self.alignment}"
        return f"{text}, {self.immediate}" if self.immediate else text


def type_index(opcode: Opcode, name: str) -> int:
    if not name:
        return 0
    for slot in opcode.results + opcode.inputs:
        if slot.name == name and slot.type_index >= 0:
            return slot.type_index
    raise KeyError(f"{opcode.name} has no typed operand named {name}")


def typed_operands(opcode: Opcode) -> list[int]:
    """For each type index, an operand that has the type. One that follows a repeated result counts from the end."""
    slots = opcode.results + opcode.inputs
    from_end = any(slot.repeats for slot in opcode.results)
    found: dict[int, int] = {}
    for position, slot in enumerate(slots):
        if slot.type_index >= 0:
            found.setdefault(slot.type_index, position - len(slots) if from_end and position else position)
    return [found[index] for index in range(len(found))]


def query_of(instr: Instr) -> Query:
    query = Query(instr.opcode, [instr.type(index) for index in typed_operands(instr.opcode)])
    if instr.opcode.traits & CALLS_INTRINSIC:
        callee = instr.operands[instr.result_count]
        query.callee = callee.intrinsic.name if isinstance(callee, IntrinsicRef) else ""
        query.types = [result.type for result in instr.results]
    elif instr.memory:
        query.memory, query.alignment = instr.memory[0].type, instr.memory[0].alignment
    elif instr.opcode is G_SEXT_INREG:
        query.immediate = instr.imm(2)
    return query
