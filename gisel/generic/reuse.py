"""Finds an instruction of a block that already computes a value: LLVM's common subexpression elimination (CSE)."""

from __future__ import annotations

from typing import Final

from ..mir.block import Block
from ..mir.function import Function
from ..mir.instruction import Instr, Listener
from ..mir.opcode import Opcode
from ..mir.operands import FloatConst, Imm, Operand
from ..mir.types import Type
from . import opcodes as g

CONSTANTS: Final = frozenset((g.G_CONSTANT, g.G_FCONSTANT, g.G_IMPLICIT_DEF))
"""What LLVM reuses at -O0."""

EXPRESSIONS: Final = CONSTANTS.union(
    (g.G_ADD, g.G_SUB, g.G_MUL, g.G_UDIV, g.G_SDIV, g.G_UREM, g.G_SREM, g.G_AND, g.G_OR, g.G_XOR),
    (g.G_SHL, g.G_LSHR, g.G_ASHR, g.G_ZEXT, g.G_SEXT, g.G_ANYEXT, g.G_TRUNC, g.G_SEXT_INREG, g.G_PTR_ADD),
    (g.G_SELECT, g.G_UNMERGE_VALUES, g.G_BUILD_VECTOR, g.G_BUILD_VECTOR_TRUNC, g.G_FADD, g.G_FSUB, g.G_FMUL),
    (g.G_FDIV, g.G_FABS, g.G_FMAXNUM, g.G_FMINNUM, g.G_FMAXNUM_IEEE, g.G_FMINNUM_IEEE),
)
"""What LLVM reuses at the other levels."""


class Reuse(Listener):
    """It must hear of every change to the function. Of two equal instructions it knows only the one it met first.

    An entry counts only while its instruction is still `filed_under` that key. So to forget one takes no look-up, which
    in a large function would miss the processor's cache.
    """

    def __init__(self, function: Function, opcodes: frozenset[Opcode] = EXPRESSIONS) -> None:
        self.opcodes = opcodes
        self._by_key: dict[object, Instr] = {}
        self._unfiled: dict[Instr, None] = {}
        for instr in function.instructions():
            if instr.opcode in opcodes:
                self._file(instr)

    def find(self, key: object) -> Instr | None:
        while self._unfiled:
            self._file(self._unfiled.popitem()[0])
        return self._filed(key)

    def remember(self, instr: Instr, key: object) -> None:
        """For a new instruction whose key `find` did not know."""
        if instr in self._unfiled:
            del self._unfiled[instr]
        self._by_key[key] = instr
        instr.filed_under = key

    def forget(self, instr: Instr) -> None:
        instr.filed_under = None
        if instr in self._unfiled:
            del self._unfiled[instr]

    def inserted(self, instr: Instr) -> None:
        if instr.opcode in self.opcodes:
            self._unfiled[instr] = None

    def removing(self, instr: Instr) -> None:
        self.forget(instr)

    def changed(self, instr: Instr) -> None:
        self.forget(instr)
        self.inserted(instr)

    def _file(self, instr: Instr) -> None:
        result = instr.reg(0)
        place = result.regclass or result.bank
        key = key_of(instr.parent, instr.opcode, result.type, place, instr.operands, instr.flags, instr.result_count)
        if self._filed(key) is None:
            self._by_key[key] = instr
            instr.filed_under = key

    def _filed(self, key: object) -> Instr | None:
        found = self._by_key.get(key)
        return found if found is not None and found.filed_under == key else None


def key_of(
    block: Block, opcode: Opcode, type: Type, place: object, operands: list[Operand], flags: int, first_input: int = 0
) -> object:
    """Equal for equal computations. `place` is the result's class or bank."""
    count = len(operands) - first_input
    if place is None and not flags:
        # The common cases get short keys. None is taken for a long one, as no operand is a place.
        if count == 1:
            return (block, opcode, type, _identity(operands[first_input]))
        if count == 2:
            return (block, opcode, type, _identity(operands[first_input]), _identity(operands[first_input + 1]))
    return (block, opcode, type, place, flags, *[_identity(operand) for operand in operands[first_input:]])


def _identity(operand: Operand) -> object:
    if isinstance(operand, Imm):
        return operand.value
    return (operand.format, operand.encoding) if isinstance(operand, FloatConst) else operand
