"""Reads one instruction."""

from __future__ import annotations

from typing import Final

from ...errors import did_you_mean
from ..instruction import FLAGS, Instr
from ..memory import MemoryAccess
from ..opcode import Opcode
from ..operands import Operand, Verbatim
from ..registers import REGISTER_FLAGS, register_in
from ..types import NO_TYPE
from .accesses import read_accesses
from .operands import read_numbered_result, read_operand, read_result
from .scope import Scope
from .words import Malformed, quoted, split_list

_TRAILERS: Final = (
    "debug-location ",
    "debug-instr-number ",
    "pre-instr-symbol ",
    "post-instr-symbol ",
    "heap-alloc-marker ",
    "pcsections ",
    "mmra ",
    "cfi-type ",
)


class InstructionReader:
    def __init__(self, scope: Scope, opcodes: dict[str, Opcode]) -> None:
        self.scope = scope
        self.opcodes = opcodes
        self.accesses: dict[str, tuple[MemoryAccess, ...]] = {}

    def read(self, text: str, line: int) -> Instr:
        # Most lines are `%result = OPCODE inputs`, spaced as LLVM prints them, and one split finds their parts.
        words = text.split(" ", 3)
        if len(words) == 4 and words[1] == "=":
            opcode = self.opcodes.get(words[2])
            result = None if opcode is None else read_numbered_result(self.scope, words[0])
            if opcode is not None and result is not None:
                return self._complete(Instr(opcode, [result], 1, line), words[3])
        return self._read_any(text, line)

    def _read_any(self, text: str, line: int) -> Instr:
        operands: list[Operand] = []
        if text.startswith("%") or text.startswith("$") or text.partition(" ")[0] in REGISTER_FLAGS or text[0] == "_":
            equals = text.find("=")
            if equals < 0:
                raise Malformed("expected '=' after the results", text)
            for result in text[:equals].split(","):
                operands.append(read_result(self.scope, result.strip()))
            text = text[equals + 1 :].lstrip()
        flags = 0
        name, _, text = text.partition(" ")
        while name in FLAGS:
            flags |= FLAGS[name]
            name, _, text = text.lstrip().partition(" ")
        instr = Instr(self.opcodes.get(name) or self._opcode(name), operands, len(operands), line)
        instr.flags = flags
        return self._complete(instr, text)

    def _complete(self, instr: Instr, text: str) -> Instr:
        """`text` is all that follows the opcode."""
        if self._read_known_inputs(instr, text):
            return instr
        colons = text.find("::")
        while colons > 0 and text.count('"', 0, colons) % 2:
            colons = text.find("::", text.find('"', colons) + 1 or len(text))
        if colons >= 0:
            instr.memory = self._memory(text[colons + 2 :].strip())
            text = text[:colons].strip()
        if text:
            self._read_inputs(instr, text)
        return instr

    def _read_known_inputs(self, instr: Instr, text: str) -> bool:
        """Whether it is nothing but operands that have been read before, spelled the same."""
        for piece in text.split(", "):
            operand = self.scope.known.get(piece)
            if operand is None:
                while len(instr.operands) > instr.result_count:
                    instr.operands.pop()
                return False
            instr.operands.append(operand)
        return True

    def _read_inputs(self, instr: Instr, text: str) -> None:
        known = self.scope.known
        has_inner_commas = "mask(" in text or "Mask(" in text or '"' in text or "!" in text or "ref(" in text
        if instr.opcode.name == "CFI_INSTRUCTION":
            instr.operands.append(Verbatim(text.strip()))
            return
        for piece in split_list(text) if has_inner_commas or "blockaddress" in text else text.split(","):
            piece = piece.strip()
            operand = known.get(piece)
            if operand is not None:
                instr.operands.append(operand)
            elif piece.startswith(_TRAILERS):
                instr.trailer += f", {piece}" if instr.trailer else piece
            else:
                instr.operands.append(read_operand(self.scope, piece))

    def _opcode(self, name: str) -> Opcode:
        table = self.scope.machine.opcodes
        found = table.find(name)
        if found is None:
            if not name:
                raise Malformed("expected a machine instruction")
            raise Malformed(f"unknown machine instruction name {quoted(name)}{did_you_mean(name, table.names())}", name)
        self.opcodes[name] = found
        return found

    def _memory(self, text: str) -> tuple[MemoryAccess, ...]:
        found = self.accesses.get(text)
        if found is None:
            found = self.accesses[text] = read_accesses(self.scope, text)
        return found


def infer_types(instr: Instr) -> None:
    """LLVM prints a type once for all operands that share it. This gives it to the others."""
    typed = [(instr.slot(index), register_in(instr.operands[index])) for index in range(instr.explicit_count)]
    types = {slot.type_index: reg.type for slot, reg in typed if slot and reg and reg.type is not NO_TYPE}
    for slot, reg in typed:
        if slot and reg and reg.is_virtual and reg.type is NO_TYPE and reg.regclass is None and slot.type_index >= 0:
            reg.type = types.get(slot.type_index, NO_TYPE)
