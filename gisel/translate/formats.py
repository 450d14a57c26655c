"""MIR's types have only sizes, so what depends on a number's format must be settled while the IR still tells it."""

from __future__ import annotations

from ..mir.opcode import Opcode
from .types import IRType, Refusal
from .values import Instruction

_IS_FLOAT = "is_float"


def is_half(type: IRType) -> bool:
    return any(map(is_half, type.members)) or (type.element.kind, type.element.name) == ("float", "half")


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
