"""Questions that every pass asks about instructions and values."""

from __future__ import annotations

from typing import Final

from ..mir.instruction import Instr
from ..mir.opcode import CALLS, LOADS, META, SIDE_EFFECTS, STORES, TERMINATOR
from ..mir.operands import to_signed
from ..mir.registers import DEAD, DEF, Reg, RegRef
from ..mir.types import NO_TYPE
from .opcodes import (
    BUNDLE,
    COPY,
    G_ASSERT_ALIGN,
    G_ASSERT_SEXT,
    G_ASSERT_ZEXT,
    G_CONSTANT,
    G_INTTOPTR,
    G_SEXT,
    G_TRUNC,
    G_ZEXT,
)

HINTS: Final = frozenset((G_ASSERT_SEXT, G_ASSERT_ZEXT, G_ASSERT_ALIGN))
"""Opcodes that state a fact about a value and pass it on unchanged."""

_NEVER_DEAD: Final = STORES | SIDE_EFFECTS | CALLS | TERMINATOR | META


def is_used(reg: Reg) -> bool:
    """Whether anything but debug information reads it."""
    for user in reg.users:  # noqa: SIM110 - a loop compiles to faster code than any()
        if not user.opcode.traits & META:
            return True
    return False


def is_dead(instr: Instr) -> bool:
    """Whether erasing it would change nothing."""
    for index in range(instr.result_count):
        result = instr.reg(index)
        if not result.is_virtual or is_used(result):
            return False
    if instr.opcode.traits & _NEVER_DEAD or instr.opcode is BUNDLE:
        return False
    if instr.opcode.traits & LOADS and has_ordered_access(instr):
        return False
    for operand in instr.operands:
        if not isinstance(operand, RegRef) or operand.flags & (DEF | DEAD) != DEF:
            continue
        if not operand.reg.is_virtual or is_used(operand.reg):
            return False
    return True


def is_replaced(instr: Instr) -> bool:
    """Whether each of its results has a new definition, or no use."""
    for index in range(instr.result_count):
        result = instr.reg(index)
        if result.definition is instr and is_used(result):
            return False
    return True


def has_ordered_access(instr: Instr) -> bool:
    """Whether a load or store is volatile or atomic, or may be because it has no memory operand."""
    return not instr.memory or any(access.is_ordered for access in instr.memory)


def source_of(reg: Reg) -> Reg:
    """The register whose value `reg` has, looking through hints and copies between typed registers."""
    start = reg
    while True:
        definition = reg.definition
        if definition is None or not (definition.opcode is COPY or definition.opcode in HINTS):
            return reg
        source = definition.operands[1]
        if not isinstance(source, Reg) or source.type is NO_TYPE or source is start:
            return reg
        reg = source


def producer_of(reg: Reg) -> Instr | None:
    """The instruction that computes the value, looking through hints and copies."""
    return source_of(reg).definition


def constant_of(reg: Reg) -> int | None:
    """The signed value of a register that a `G_CONSTANT` defines directly."""
    definition = reg.definition
    return definition.imm(1) if definition is not None and definition.opcode is G_CONSTANT else None


def constant_behind(reg: Reg) -> int | None:
    """The signed value of a constant, looking through copies, extensions and truncations."""
    casts: list[Instr] = []
    definition = reg.definition
    while definition is not None and definition.opcode is not G_CONSTANT:
        opcode = definition.opcode
        if not (opcode is COPY or opcode is G_TRUNC or opcode is G_SEXT or opcode is G_ZEXT or opcode is G_INTTOPTR):
            return None
        source = definition.operands[1]
        if not isinstance(source, Reg) or definition.type(0) is NO_TYPE or (casts and definition is casts[0]):
            return None
        casts.append(definition)
        definition = source.definition
    if definition is None:
        return None
    value = definition.imm(1)
    for cast in reversed(casts):
        if cast.opcode is G_ZEXT or cast.opcode is G_INTTOPTR:
            value &= (1 << cast.type(1).bits) - 1
        value = to_signed(value, cast.type(0).bits)
    return value


def can_replace(old: Reg, new: Reg) -> bool:
    """Whether `new` meets every demand on `old`, so that it can take over its uses with no copy."""
    if not (old.is_virtual and new.is_virtual) or old.type is not new.type:
        return False
    if old.regclass is not None:
        return old.regclass is new.regclass
    if old.bank is None or (old.bank is new.bank and new.regclass is None):
        return True
    return new.regclass is not None and old.bank.covers(new.regclass)
