"""Whether the IR lets a call be its function's last act. The calling convention has the final word."""

from __future__ import annotations

from collections.abc import Sequence

from .state import Translation
from .values import Attributes, Instruction, Value

_MARKERS = ("llvm.lifetime.end", "llvm.assume", "llvm.experimental.noalias.scope.decl", "llvm.fake.use", "llvm.dbg.")
_MAY_BE_SEEN = frozenset("call load store atomicrmw cmpxchg fence va_arg alloca udiv sdiv urem srem".split())
_PLACING = ("zeroext", "signext", "inreg")


def may_be_tail_call(t: Translation, call: Instruction, arguments: Sequence[Attributes], result: Attributes) -> bool:
    is_allowed = "tail" in call.words and t.definition.attributes.get("disable-tail-calls") != "true"
    block = t.body[t.label]
    if not (is_allowed or "musttail" in call.words) or block[-1].opcode != "ret":
        return False
    for instr in reversed(block):
        if instr is call:
            break
        if instr.opcode in _MAY_BE_SEEN and not (
            instr.opcode == "call" and instr.operands[-1].name.startswith(_MARKERS)
        ):
            return False
    if _uses_the_frame(t, call, arguments):
        return False
    return all(_is_result(t, value, call, arguments, result) for value in block[-1].operands)


def _uses_the_frame(t: Translation, call: Instruction, arguments: Sequence[Attributes]) -> bool:
    """A `byval` argument is copied there. As in LLVM, any `sret` address that is computed is taken to lie there."""
    if any("byval" in each for each in (*arguments, *(own for _, own in t.definition.parameters))):
        return True
    pairs = zip(call.operands, arguments, strict=False)
    return any("sret" in attributes and value.kind == "local" and t.definer(value) for value, attributes in pairs)


def _is_result(
    t: Translation, value: Value, call: Instruction, arguments: Sequence[Attributes], result: Attributes
) -> bool:
    """Whether the callee leaves this value where the function's own caller looks for it."""
    if value.kind in ("undef", "poison"):
        return not value.type.is_aggregate
    if any((word in result) != (word in t.definition.result_attributes) for word in _PLACING):
        return False
    echoed = [each for each, attributes in zip(call.operands, arguments, strict=False) if "returned" in attributes]
    is_echoed = any((each.kind, each.name) == (value.kind, value.name) and each.name for each in echoed)
    return value.type is call.type and (is_echoed or t.definer(value) is call)
