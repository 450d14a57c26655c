"""Holds an instruction's operands to its declaration: their number, kinds, types and register classes.

The engine remembers these answers by form, so nothing here may read an immediate's value or a register's bank.
"""

from __future__ import annotations

from typing import Final

from ..generic.opcodes import COPY, G_PHI, PHI, REG_SEQUENCE
from ..generic.queries import HINTS
from ..mir.block import Block
from ..mir.instruction import Instr
from ..mir.memory import StackObject
from ..mir.opcode import (
    CALLS,
    CALLS_INTRINSIC,
    GENERIC,
    HIDDEN_STATE,
    LOADS,
    META,
    STORES,
    TARGET_GENERIC,
    VARIADIC,
    Opcode,
    Slot,
)
from ..mir.operands import FloatConst, Imm, IntConst, IntrinsicRef, Operand, Predicate, ShuffleMask, Symbol, TableRef
from ..mir.registers import (
    DEF,
    IMPLICIT,
    NO_REG,
    PhysReg,
    Reg,
    RegClass,
    RegMask,
    RegRef,
    SubRegIndex,
    index_in,
    register_in,
)
from ..mir.types import NO_TYPE, Type
from .problem import Problem

_KINDS: Final[dict[str, tuple[str, tuple[type, ...]]]] = {
    "reg": ("a register", (Reg, RegRef)),
    "imm": ("an immediate", (Imm,)),
    "int": ("an integer with a type, such as 'i32 1'", (IntConst,)),
    "float": ("a float with a type, such as 'float 1.0'", (FloatConst,)),
    "pred": ("a predicate", (Predicate,)),
    "mask": ("a shuffle mask", (ShuffleMask,)),
    "block": ("a basic block", (Block,)),
    "symbol": ("a symbol", (Symbol,)),
    "stack": ("a stack object", (StackObject,)),
    "table": ("a jump table or a constant pool entry", (TableRef,)),
    "intrinsic": ("an intrinsic", (IntrinsicRef,)),
}

# Scalar registers up to this width exchange values of any narrower type, such as 20-bit pointers.
MAX_IMPLICIT: Final = 1024  # Passes take time by the square of an instruction's implicit operands.
WORD_BITS: Final = 32


def form_problem(instr: Instr) -> Problem | None:
    opcode = instr.opcode
    if opcode.traits & META:
        return None
    if opcode.traits & GENERIC and "selected" in instr.parent.function.properties:
        return Problem("Unexpected generic instruction in a Selected function", "it has not been selected", instr)
    problem = _callee_problem(instr) or _count_problem(instr) or _kind_problem(instr) or _part_problem(instr)
    if problem is not None:
        return problem
    if opcode is G_PHI or opcode is PHI:
        return _pairs_problem(instr, "a basic block", (Block,)) or _phi_type_problem(instr)
    if opcode is REG_SEQUENCE:
        return _pairs_problem(instr, "a sub-register index", (SubRegIndex, Imm))
    if opcode is COPY:
        return _copy_problem(instr)
    if opcode.traits & GENERIC:
        return _type_problem(instr)
    return _class_problem(instr) or _implicit_problem(instr)


def _callee_problem(instr: Instr) -> Problem | None:
    if not instr.opcode.traits & CALLS_INTRINSIC:
        return None
    callee = instr.operation
    if callee is instr.opcode:
        return Problem("Missing intrinsic", "its first input must be 'intrinsic(@name)'", instr)
    if callee.has(LOADS | STORES) and not callee.has(HIDDEN_STATE) and not instr.opcode.has(LOADS | STORES):
        detail = f"it touches memory, so it must be called by {instr.opcode.name}_W_SIDE_EFFECTS"
        return Problem(f"{instr.opcode.name} used with intrinsic that accesses memory", detail, instr)
    return None


def _count_problem(instr: Instr) -> Problem | None:
    operation = instr.operation
    is_open = operation.has(VARIADIC)
    results, inputs = operation.results, operation.inputs
    if instr.result_count < len(results) or (instr.result_count > len(results) and not _takes_more(results, is_open)):
        return Problem("Wrong number of results", _expected(results, "result", instr.result_count), instr)
    if len(instr.operands) - instr.explicit_count > MAX_IMPLICIT:
        return Problem("Too many operands", f"its implicit operands pass the limit of {MAX_IMPLICIT}", instr)
    count = len([each for each in instr.operands[instr.first_input : instr.explicit_count] if not _is_extra(each)])
    if count < len(inputs):
        return Problem("Too few operands", _expected(inputs, "input", count), instr)
    # As in LLVM, an intrinsic's surplus operands are ignored.
    if count > len(inputs) and not _takes_more(inputs, is_open) and operation is instr.opcode:
        return Problem("Extra explicit operand on non-variadic instruction", _expected(inputs, "input", count), instr)
    return None


def _takes_more(slots: list[Slot], is_open: bool) -> bool:
    return is_open or (len(slots) > 0 and slots[-1].repeats)


def _is_extra(operand: Operand) -> bool:
    """A call's register mask and implicit operands may stand anywhere after the declared ones."""
    return isinstance(operand, RegMask) or (isinstance(operand, RegRef) and operand.flags & IMPLICIT != 0)


def _expected(slots: list[Slot], noun: str, count: int) -> str:
    names = f" ({', '.join([slot.name for slot in slots])})" if slots else ""
    return f"it must have {len(slots)} {noun}{'' if len(slots) == 1 else 's'}{names}, but has {count}"


def _declared(instr: Instr) -> list[tuple[int, Slot]]:
    found = [(index, instr.slot(index)) for index in range(instr.explicit_count)]
    return [(index, slot) for index, slot in found if slot is not None]


def _kind_problem(instr: Instr) -> Problem | None:
    for index, slot in _declared(instr):
        operand = instr.operands[index]
        if slot.kind == "any":
            continue
        noun, classes = _KINDS[slot.kind]
        if instr.opcode.traits & GENERIC or slot.kind == "reg":
            # Until frames are laid out, a stack object stands for the register that will address it.
            fits = isinstance(operand, classes) or (isinstance(operand, StackObject) and slot.regclass is not None)
        else:
            # A machine instruction's immediate may be anything that the linker or a later pass makes a number of.
            fits = register_in(operand) is None
        if not fits or _is_extra(operand):
            return Problem("Wrong kind of operand", f"{slot.name} must be {noun}", instr, index)
        if index >= instr.result_count and instr.writes(index):
            return Problem("Explicit operand marked as def", f"{slot.name} is an input", instr, index)
    return None


def _pairs_problem(instr: Instr, noun: str, classes: tuple[type, ...]) -> Problem | None:
    rest = instr.operands[1 : instr.explicit_count]
    if instr.result_count == 1 and len(rest) % 2 == 0:
        values, labels = rest[0::2], rest[1::2]
        if all(register_in(each) is not None for each in values) and all(isinstance(each, classes) for each in labels):
            return None
    return Problem("Wrong kind of operand", f"it must have one result, and pairs of a register and {noun}", instr)


def _phi_type_problem(instr: Instr) -> Problem | None:
    for index in (0, *range(1, instr.explicit_count, 2)):
        reg = instr.reg(index)
        if not reg.is_virtual:
            return Problem("PHI of a physical register", f"{reg} must be copied to a virtual one", instr, index)
        if instr.opcode is G_PHI and (reg.type is NO_TYPE or reg.type is not instr.type(0)):
            detail = f"its result and inputs must have one type, but the result is {instr.type(0)} and {reg} {reg.type}"
            return Problem("Type mismatch in generic instruction", detail, instr, index)
    return None


def _type_problem(instr: Instr) -> Problem | None:
    first_with_index: dict[int, tuple[Slot, Type]] = {}
    # LLVM never compares the types of a target's own opcodes, and tests written for its selectors rely on that.
    is_exempt = instr.opcode.has(TARGET_GENERIC) and "regBankSelected" in instr.parent.function.properties
    for index, slot in _declared(instr):
        reg = register_in(instr.operands[index])
        if reg is None:
            continue
        if not reg.is_virtual:
            detail = f"{slot.name} is {reg}, which must be copied to or from a virtual register"
            return Problem("Generic instruction cannot have physical register", detail, instr, index)
        if reg.type is NO_TYPE and instr.opcode not in HINTS:
            detail = f"{slot.name} is {reg}, which has no type"
            return Problem("Generic instruction is missing a virtual register type", detail, instr, index)
        if slot.type is not NO_TYPE and not _passes_for(reg.type, slot.type):
            detail = f"{slot.name} must be {slot.type} or another type of its size, but is {reg.type}"
            return Problem("Type mismatch with the declaration", detail, instr, index)
        if slot.type_index >= 0 and not is_exempt:
            model, wanted = first_with_index.setdefault(slot.type_index, (slot, reg.type))
            if reg.type is not wanted:
                names = f"all {slot.name}" if model is slot else f"{model.name} and {slot.name}"
                detail = f"{names} must have one type, but are {wanted} and {reg.type}"
                return Problem("Type mismatch in generic instruction", detail, instr, index)
    return None


def _passes_for(given: Type, declared: Type) -> bool:
    """An intrinsic sees only a register's bits, so it takes any lanes, and pointers into any address space."""
    return given.bits == declared.bits and given.is_pointer == declared.is_pointer


def _copy_problem(instr: Instr) -> Problem | None:
    to, source = instr.reg(0), instr.reg(1)
    if to.type is not NO_TYPE and source.type is not NO_TYPE:
        if to.type is source.type or index_in(instr.operands[1]) is not None:
            return None
        detail = f"{to} is {to.type} and {source} is {source.type}"
        return Problem("Copy Instruction is illegal with mismatching types", detail, instr)
    if to.type is NO_TYPE and source.type is NO_TYPE:
        return None
    written, read = _bits_of(instr.operands[0]), _bits_of(instr.operands[1])
    if written == read or min(written, read) == 0 or max(written, read) <= WORD_BITS:
        return None
    detail = f"{to} has {written} bits and {source} has {read}"
    return Problem("Copy Instruction is illegal with mismatching sizes", detail, instr)


def _bits_of(operand: Operand) -> int:
    """0 when unknown."""
    part, reg = index_in(operand), register_in(operand)
    if part is not None or reg is None:
        return 0
    if isinstance(reg, PhysReg):
        return reg.bits
    return reg.type.bits or (reg.regclass.bits if reg.regclass is not None else 0)


def _part_problem(instr: Instr) -> Problem | None:
    for index, operand in enumerate(instr.operands):
        if not isinstance(operand, RegRef) or operand.sub is None:
            continue
        reg, part = operand.reg, operand.sub
        if reg.regclass is None:
            detail = f"{reg} has no register class, so it has no {part}"
            return Problem("Invalid subregister index for virtual register", detail, instr, index)
        if any(part not in member.parts for member in reg.regclass.members):
            detail = f"not every register of {reg.regclass} has a {part}"
            return Problem("Invalid register class for subregister index", detail, instr, index)
    return None


def _class_problem(instr: Instr) -> Problem | None:
    for index, slot in _declared(instr):
        reg, wanted = register_in(instr.operands[index]), slot.regclass
        if reg is None or reg is NO_REG or wanted is None:
            continue
        if not reg.is_virtual and not wanted.contains(reg):
            detail = f"{slot.name} must be in {wanted}, but is {reg}"
            return Problem("Illegal physical register for instruction", detail, instr, index)
        if reg.is_virtual and not _lies_in(reg.regclass, index_in(instr.operands[index]), wanted):
            detail = f"{slot.name} must be in {wanted}, but {reg} is in {reg.regclass or 'no class'}"
            return Problem("Illegal virtual register for instruction", detail, instr, index)
        if slot.tied_to >= 0 and not reg.is_virtual and reg is not instr.reg(slot.tied_to):
            detail = f"{slot.name} is {reg}, but the result that it is tied to is {instr.reg(slot.tied_to)}"
            return Problem("Tied physical registers must match", detail, instr, index)
    return None


def _lies_in(regclass: RegClass | None, part: SubRegIndex | None, wanted: RegClass) -> bool:
    if regclass is None:
        return False
    return all(wanted.contains(member if part is None else member.parts[part]) for member in regclass.members)


def _implicit_problem(instr: Instr) -> Problem | None:
    """Schedules find an implicit operand's latency by its position, so the declared ones come first and in order."""
    opcode: Opcode = instr.opcode
    if opcode.has(CALLS | VARIADIC):
        return None
    declared = [(reg, True) for reg in opcode.implicit_defs] + [(reg, False) for reg in opcode.implicit_uses]
    for offset, (reg, is_written) in enumerate(declared):
        index = instr.explicit_count + offset
        detail = f"implicit operand {offset + 1} must be '{'implicit-def' if is_written else 'implicit'} {reg}'"
        if index >= len(instr.operands):
            return Problem("Missing implicit operands compared to descriptor", detail, instr)
        given = instr.operands[index]
        if not isinstance(given, RegRef) or given.reg is not reg or (given.flags & DEF != 0) != is_written:
            return Problem("Implicit operand in MI not matching that of the descriptor", detail, instr, index)
    return None
