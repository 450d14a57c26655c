"""MIR's types have only sizes, so what depends on a number's format must be settled while the IR still tells it."""

from __future__ import annotations

from ..mir.opcode import Opcode
from .types import IRType, Refusal
from .values import Instruction

_IS_FLOAT = "is_float"


def is_half(type: IRType) -> bool:
    return _has_format(type, "half")


def _has_format(type: IRType, name: str) -> bool:
    is_own = (type.element.kind, type.element.name) == ("float", name)
    return is_own or any(_has_format(member, name) for member in type.members)


def require_bfloat_support(s16_float: str, instr: Instruction) -> None:
    """For an instruction that computes with floats. As an `s16`, a bfloat would be read in the target's format."""
    types = (instr.type, *(each.type for each in instr.operands))
    if s16_float != "bfloat" and any(_has_format(type, "bfloat") for type in types):
        raise Refusal(f"computing with bfloat is not supported; this target's 16-bit floats are {s16_float}")


def require_formats(intrinsic: Opcode, instr: Instruction) -> None:
    """An intrinsic that takes both integers and floats says which in its operand `is_float`."""
    arguments = instr.operands[:-1]
    flag = next((each for slot, each in zip(intrinsic.inputs, arguments, strict=False) if slot.name == _IS_FLOAT), None)
    if flag is None or flag.kind != "int":
        return
    for type in (*(each.type for each in arguments if each is not flag), instr.type):
        if is_half(type):
            raise Refusal(f"'{intrinsic.name}' does not take half; its 16-bit floats are bfloat")
        if type.element.kind == ("int" if flag.number else "float"):
            found = "integers" if flag.number else "floats"
            raise Refusal(f"{_IS_FLOAT} of '{intrinsic.name}' is {flag.number}, but the call has {found}")
