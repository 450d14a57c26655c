"""Reading unaligned streams through the load FIFO. Each function moves the pointer and the state in place."""

from collections.abc import Callable

import attrs
from llvmlite import ir

from gisel.errors import Error
from gisel.kernel import types as t
from gisel.kernel.builtins import call_builtin, result_of_builtin
from gisel.kernel.conversions import described
from gisel.kernel.values import Value, Variable

_BUFFER = t.int32.vector(32)
_STATE = t.struct("fifo_state_t", fifo=_BUFFER, pos=t.int32)
_VECTOR_BITS = 512

Pop = Callable[[Value, Value, Value], Value]
"""Takes the pointer, the buffer and the position."""


@attrs.frozen(repr=False, slots=False)
class Unaligned(t.Opaque):
    """What lies in a stream, and how it is popped."""

    pop: Pop = attrs.field(eq=False)


def unaligned(content: t.Struct, pop: Pop, stride: int = 0) -> Unaligned:
    return Unaligned(f"{content}_unaligned", content, stride or content.size, pop)


def fifo_state_t() -> Value:
    """That of an empty FIFO."""
    return Variable.holding(_STATE(Value(_BUFFER, ir.Constant(_BUFFER.llvm, ir.Undefined)), 0))


def _pop_for(function: str, pointer: object, state: object) -> Pop:
    if not isinstance(state, Value) or state.type != _STATE:
        raise Error(f"the state of {function} must be {_STATE}, not {described(state)}")
    pointee = pointer.type.pointee if isinstance(pointer, Value) and isinstance(pointer.type, t.Pointer) else None
    if isinstance(pointee, Unaligned):
        return pointee.pop
    if isinstance(pointee, t.Numbers) and pointee.bits == _VECTOR_BITS and not pointee.is_accumulator:
        return lambda *fifo: result_of_builtin("fifo_ld_pop_512_unaligned", *fifo).view(pointee)
    note = "it needs a pointer to a vector of 512 bits, or to a type whose name ends in _unaligned"
    raise Error(f"{function} cannot read through {described(pointer)}", notes=[note])


def fifo_ld_reset(pointer: Value, state: Value) -> None:
    """Empties the FIFO, and fills it from the pointer."""
    _pop_for("fifo_ld_reset", pointer, state)
    state.pos = 0
    fifo_ld_fill(pointer, state)


def fifo_ld_fill(pointer: Value, state: Value) -> None:
    _pop_for("fifo_ld_fill", pointer, state)
    call_builtin("fifo_ld_fill", pointer, state.fifo, state.pos)


def fifo_ld_pop(pointer: Value, state: Value) -> Value:
    return _pop_for("fifo_ld_pop", pointer, state)(pointer, state.fifo, state.pos)
