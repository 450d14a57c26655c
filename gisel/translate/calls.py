"""Hands parameters, returns and calls to the calling convention."""

from __future__ import annotations

from math import gcd

from ..calls import convention
from ..calls.lowering import lower_call, lower_parameters, lower_return, lower_tail_call
from ..generic import opcodes as g
from ..mir.memory import MemoryAccess
from ..mir.operands import Imm, Symbol
from ..mir.registers import Reg
from ..mir.types import S8
from .pointers import access_of
from .prototypes import Prototype, passed
from .state import Translation
from .tail_calls import may_be_tail_call
from .types import IRType, Refusal
from .values import Attributes, Cursor, Instruction, Value

_UNSUPPORTED = ("inalloca", "preallocated", "swifterror")


def translate_parameters(t: Translation) -> None:
    definition, prototype = t.definition, Prototype.of(t.target, t.definition)
    parameters = [_argument(t, value, attributes) for value, attributes in definition.parameters]
    if prototype.hidden is not None:
        parameters.insert(0, convention.Value(_result_address(t)))
    lower_parameters(t.b, t.target, prototype.result, parameters, definition.is_variadic)


def translate_return(t: Translation, instr: Instruction) -> None:
    result = None
    for value in instr.operands:
        if Prototype.of(t.target, t.definition).hidden is None:
            result = passed(t.regs(value), value.type, t.definition.result_attributes)
            continue
        for member, (offset, low) in zip(t.regs(value), value.type.leaves, strict=True):
            access = MemoryAccess(low, gcd(value.type.alignment, offset), False, True)
            t.b.store(member, t.b.offset_address(_result_address(t), offset), access)
    lower_return(t.b, t.target, result)


def translate_call(t: Translation, instr: Instruction) -> None:
    *values, callee = instr.operands
    *of_arguments, of_result = _attributes(t, instr)
    results = t.results(instr)
    arguments = [_argument(t, value, each) for value, each in zip(values, of_arguments, strict=True)]
    for value, argument, attributes in zip(values, arguments, of_arguments, strict=True):
        if "byval" in attributes:
            argument.members = (_private_copy(t, instr, value, attributes),)
    address = Symbol(callee.name) if callee.kind == "global" else t.reg(callee)
    result = passed(results, instr.type, of_result)
    if Prototype(t.target, instr.type, of_result).hidden is not None:
        _call_for_result_in_memory(t, instr, address, arguments)
    elif may_be_tail_call(t, instr, of_arguments, of_result) and lower_tail_call(
        t.b, t.target, address, result, arguments, instr.fixed_count
    ):
        return
    elif instr.type.kind == "ptr" and int(of_result.get("align", 1)) > 1:
        result.members = (t.b.new(instr.type.low),)
        lower_call(t.b, t.target, address, result, arguments, instr.fixed_count)
        t.b.op(g.G_ASSERT_ALIGN, results[0], result.members[0], Imm(int(of_result["align"])))
    else:
        lower_call(t.b, t.target, address, result, arguments, instr.fixed_count)
    if "musttail" in instr.words:
        raise Refusal("this 'musttail' call cannot be made a jump: its values need the caller's frame or registers")


def translate_next_argument(t: Translation, instr: Instruction) -> None:
    """The members of an aggregate are passed one after another."""
    for member in t.results(instr):
        t.b.op(g.G_VAARG, member, t.reg(instr.operands[0]), Imm(instr.type.alignment))


def _argument(t: Translation, value: Value, attributes: Attributes) -> convention.Value:
    for word in _UNSUPPORTED:
        if word in attributes:
            raise Refusal(f"'{word}' arguments are not supported")
    return passed(t.regs(value), value.type, attributes)


def _attributes(t: Translation, instr: Instruction) -> list[Attributes]:
    """Those of each argument and of the result. What the callee declares holds too, if the call fits it."""
    *values, callee = instr.operands
    declared = t.ir.definition(callee.name) if callee.kind == "global" else None
    named = len(values) if instr.fixed_count is None else instr.fixed_count
    if declared is None or declared.type is not instr.type or len(declared.parameters) != named:
        return instr.attributes
    theirs = [*(each for _, each in declared.parameters), *[{}] * (len(values) - named), declared.result_attributes]
    return [other | own for own, other in zip(instr.attributes, theirs, strict=True)]


def _result_address(t: Translation) -> Reg:
    """No value of the IR has an empty name."""
    return t.reg(Value(t.ir.scope.layout.pointer(), "local", ""))


def _call_for_result_in_memory(
    t: Translation, instr: Instruction, callee: Symbol | Reg, arguments: list[convention.Value]
) -> None:
    b, type = t.b, instr.type
    home = t.function.new_stack_object(type.size, type.alignment)
    address = b.op(g.G_FRAME_INDEX, t.ir.scope.layout.pointer().low, home)
    fixed_count = None if instr.fixed_count is None else instr.fixed_count + 1
    lower_call(b, t.target, callee, None, [convention.Value(address), *arguments], fixed_count)
    for member, (offset, low) in zip(t.results(instr), type.leaves, strict=True):
        b.load(member, b.offset_address(address, offset), MemoryAccess(low, type.alignment, True, False, home, offset))


def _private_copy(t: Translation, instr: Instruction, source: Value, attributes: Attributes) -> Reg:
    """A `byval` argument travels as a pointer, and the callee may write through it."""
    type: IRType = Cursor(t.ir.scope, attributes["byval"]).type()
    alignment = int(attributes.get("align", 1))
    home = t.function.new_stack_object(max(type.size, 1), max(alignment, type.alignment))
    address = t.b.op(g.G_FRAME_INDEX, source.type.low, home)
    accesses = (
        MemoryAccess(S8, home.alignment, False, True, home),
        access_of(t, instr, source, S8, alignment, True, False),
    )
    t.b.insert(g.G_MEMCPY, [], [address, t.reg(source), t.integer(t.offset_type.bits, type.size), Imm(0)], 0, accesses)
    return address
