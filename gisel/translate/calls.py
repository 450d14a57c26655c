"""Hands parameters, returns and calls to the calling convention."""

from __future__ import annotations

from ..calls import convention
from ..calls.lowering import lower_call, lower_parameters, lower_return
from ..generic import opcodes as g
from ..mir.operands import Symbol
from ..mir.registers import Reg
from .state import Translation
from .types import IRType, Refusal
from .values import Attributes, Instruction


def translate_parameters(t: Translation) -> None:
    definition = t.definition
    parameters = [_passed(t.regs(value), value.type, attributes) for value, attributes in definition.parameters]
    members = [Reg(-1, low) for _, low in definition.type.leaves]
    result = _passed(members, definition.type, definition.result_attributes) if members else None
    varargs = lower_parameters(t.b, t.target, result, parameters, definition.is_variadic)
    if varargs is not None:
        t.function.sections["machineFunctionInfo"] = f"\n  varArgsFrameIndex: {-1 - varargs.index}"


def translate_return(t: Translation, instr: Instruction) -> None:
    results = [_passed(t.regs(value), value.type, t.definition.result_attributes) for value in instr.operands]
    lower_return(t.b, t.target, results[0] if results else None)


def translate_call(t: Translation, instr: Instruction) -> None:
    *values, callee = instr.operands
    result = _passed(t.results(instr), instr.type, instr.attributes[-1]) if instr.type.leaves else None
    arguments = [
        _passed(t.regs(value), value.type, each) for value, each in zip(values, instr.attributes, strict=False)
    ]
    address = Symbol(callee.name) if callee.kind == "global" else t.reg(callee)
    lower_call(t.b, t.target, address, result, arguments, instr.fixed_count)


def _passed(members: list[Reg], type: IRType, attributes: Attributes) -> convention.Value:
    if "byval" in attributes:
        raise Refusal("'byval' arguments are not supported")
    extension = g.G_SEXT if "signext" in attributes else g.G_ZEXT if "zeroext" in attributes else g.G_ANYEXT
    struct = type.name if type.kind == "struct" else ""
    return convention.Value(*members, extension=extension, inreg="inreg" in attributes, struct=struct)
