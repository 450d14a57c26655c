"""Prints instructions and their operands."""

from __future__ import annotations

from typing import Final

from ..block import Block
from ..floats import print_float
from ..instruction import FLAGS, Instr
from ..memory import MemoryAccess, StackObject
from ..opcode import VARIADIC, Opcode
from ..operands import (
    FloatConst,
    Imm,
    IntConst,
    IntrinsicRef,
    Operand,
    Predicate,
    ShuffleMask,
    Symbol,
    TableRef,
    Verbatim,
)
from ..read.words import is_plain_name
from ..registers import DEBUG_USE, DEF, IMPLICIT, REGISTER_FLAGS, Reg, RegMask, RegRef, SubRegIndex
from ..types import NO_TYPE

_type_bits: Final[dict[Opcode, list[int]]] = {}
_flag_words: Final[dict[int, str]] = {}
_DECIMALS: Final = [str(number) for number in range(1000)]


def print_instr(instr: Instr) -> str:
    pieces: list[str] = []
    append_instr(pieces, instr)
    return "".join(pieces)


def append_instr(pieces: list[str], instr: Instr) -> None:
    type_bits = _type_bits_of(instr.opcode)
    printed_types = 0
    results = instr.result_count
    if results == 0:
        _append_opcode(pieces, instr)
    for index, operand in enumerate(instr.operands):
        if index == results:
            pieces.append(" ")
        elif index:
            pieces.append(", ")
        if isinstance(operand, Reg):
            reg = operand
            _append_register(pieces, reg, None, index < results)
        elif isinstance(operand, RegRef):
            reg = operand.reg
            _append_reference(pieces, operand, index < results)
        else:
            pieces.append(print_operand(operand))
            continue
        if reg.type is not NO_TYPE:
            bit = type_bits[index] if index < len(type_bits) else 0
            if not printed_types & bit:
                printed_types |= bit
                pieces.append(f"({reg.type.text})")
        if index + 1 == results:
            pieces.append(" = ")
            _append_opcode(pieces, instr)
    if instr.trailer:
        pieces.append(f", {instr.trailer}" if len(instr.operands) > results else f" {instr.trailer}")
    if instr.memory:
        pieces.append(" :: " + ", ".join([_print_access(access) for access in instr.memory]))


def _type_bits_of(opcode: Opcode) -> list[int]:
    """A bit for each operand's type index. A type is printed once for its index, but always where operands vary."""
    found = _type_bits.get(opcode)
    if found is None:
        slots = opcode.results + opcode.inputs
        if opcode.traits & VARIADIC or any(slot.repeats for slot in slots):
            slots = []
        found = _type_bits[opcode] = [0 if slot.type_index < 0 else 1 << slot.type_index for slot in slots]
    return found


def _append_opcode(pieces: list[str], instr: Instr) -> None:
    if instr.flags:
        pieces.extend([f"{name} " for name, bit in FLAGS.items() if instr.flags & bit])
    pieces.append(instr.opcode.name)


def _append_reference(pieces: list[str], reference: RegRef, is_result: bool) -> None:
    flags = reference.flags & ~DEBUG_USE
    if is_result and not flags & IMPLICIT:
        flags &= ~DEF
    if flags not in _flag_words:
        words, left = "", flags
        for word, bits in REGISTER_FLAGS.items():
            if left & bits == bits:
                words, left = f"{words}{word} ", left & ~bits
        _flag_words[flags] = words
    pieces.append(_flag_words[flags])
    _append_register(pieces, reference.reg, reference.sub, is_result)
    if reference.tied_to >= 0:
        pieces.append(f"(tied-def {reference.tied_to})")


def _append_register(pieces: list[str], reg: Reg, sub: SubRegIndex | None, is_result: bool) -> None:
    pieces.append("%" if reg.is_virtual else "$")
    pieces.append(reg.name or decimal(reg.number))
    if sub is not None:
        pieces.append(f".{sub.name.lower()}")
    if reg.is_virtual and (is_result or reg.definition is None):
        pieces.append(":")
        pieces.append(class_or_bank(reg))


def decimal(number: int) -> str:
    """Of a register's number, which is printed at each mention."""
    return _DECIMALS[number] if number < len(_DECIMALS) else str(number)


def class_or_bank(reg: Reg) -> str:
    if reg.regclass is not None:
        return reg.regclass.printed_name
    return "_" if reg.bank is None else reg.bank.printed_name


def print_operand(operand: Operand) -> str:
    """Registers are printed without their class, type and flags."""
    if isinstance(operand, IntConst):
        return f"i{operand.bits} {operand.value if operand.bits > 1 else 'true' if operand.value else 'false'}"
    if isinstance(operand, Imm):
        return str(operand.value)
    if isinstance(operand, Predicate):
        return f"{'float' if operand.is_float else 'int'}pred({operand.name})"
    if isinstance(operand, Block | Reg):
        return repr(operand)
    if isinstance(operand, RegRef):
        return repr(operand.reg) + ("" if operand.sub is None else f".{operand.sub.name.lower()}")
    if isinstance(operand, SubRegIndex):
        return f"%subreg.{operand.name.lower()}"
    if isinstance(operand, IntrinsicRef):
        return f"intrinsic(@{operand.intrinsic.name})"
    if isinstance(operand, StackObject):
        name = f".{operand.name}" if is_plain_name(operand.name) else ""
        return f"%fixed-stack.{operand.index}" if operand.is_fixed else f"%stack.{operand.index}{name}"
    if isinstance(operand, Symbol):
        name = ("&" if operand.is_external else "@") + print_name(operand.name)
        return _print_address(name, operand.offset, operand.target_flags)
    if isinstance(operand, TableRef):
        return _print_address(f"%{operand.table}.{operand.index}", operand.offset, operand.target_flags)
    if isinstance(operand, FloatConst):
        return f"{operand.format} {print_float(operand)}"
    if isinstance(operand, ShuffleMask):
        return f"shufflemask({', '.join(['undef' if lane < 0 else str(lane) for lane in operand.lanes])})"
    if isinstance(operand, RegMask):
        return operand.name
    assert isinstance(operand, Verbatim), f"no way to print {operand!r}"
    return operand.text


def print_name(name: str) -> str:
    """An IR name, quoted where it must be."""
    if is_plain_name(name) and (name.isdigit() or not name[0].isdigit()):
        return name
    escaped = [chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in name.encode()]
    return '"' + "".join(escaped) + '"'


def _print_address(base: str, offset: int, target_flags: str = "") -> str:
    text = f"target-flags({target_flags}) {base}" if target_flags else base
    return f"{text} {'+' if offset > 0 else '-'} {abs(offset)}" if offset else text


def _print_access(access: MemoryAccess) -> str:
    words = list(access.qualifiers)
    both = access.loads and access.stores
    words.append("load store" if both else "load" if access.loads else "store")
    if access.ordering:
        words.append(access.ordering)
    words.append("unknown-size" if access.type is NO_TYPE else f"({access.type.text})")
    base = access.base if isinstance(access.base, str) else print_operand(access.base)
    if base or access.offset:
        words.append("on" if both else "from" if access.loads else "into")
        words.append(_print_address(base or "unknown-address", access.offset))
    items = [" ".join(words)]
    if access.alignment != access.type.size_in_bytes:
        items.append(f"align {access.alignment}")
    if access.alignment != access.base_alignment:
        items.append(f"basealign {access.base_alignment}")
    items.extend(access.metadata)
    if access.address_space:
        items.append(f"addrspace {access.address_space}")
    return f"({', '.join(items)})"
