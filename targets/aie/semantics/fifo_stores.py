"""The store FIFO.

No specification is public. In this model the position counts the bytes that wait in the buffer, and the pointer is
where the first of them belongs. A push writes the lines that it completes, and a flush writes the rest. As with the
load FIFO, the buffer's and the position's own bits are the model's.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.arrays import Array
from gisel.emulate.generic.memory import store_block
from gisel.emulate.meanings import Behaviour, Meaning, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value, computed, concat, constant, undefined, zeros

from .addressing import POINTER_BITS, stepped_by_register
from .fifo_loads import CAPACITY, LINE, State, stepped_by_fifo_operands
from .names import named

STORE_FIFO = "AMD's API, in which pushes and a flush write one run of bytes"

Packing = Callable[..., Value]
"""Takes a `Step` and what is pushed. Gives the bytes for memory."""


def meanings(target: Target) -> Iterator[Meaning]:
    yield inferred(".fifo.st.push.512 .fifo.st.push.512.bfp16", intrinsic_push(_whole), STORE_FIFO)
    yield inferred("VST_PUSH_512 VST_PUSH_512_dmx_sts_fifo_bare_x", instruction_push(_whole), STORE_FIFO)
    # The forms for conversions are taken to differ in their timing only.
    flushes = " ".join(f".fifo.st.flush{mode}{conv}" for mode in ("", ".1d", ".2d", ".3d") for conv in ("", ".conv"))
    yield inferred(flushes, _intrinsic_flush, STORE_FIFO)
    yield inferred(named(target, r"VST_FLUSH_.*"), _instruction_flush, STORE_FIFO)


def _whole(x: Step, vector: Value) -> Value:
    return vector


def intrinsic_push(pack: Packing, data_last: bool = False) -> Behaviour:
    def behaviour(x: Step, pointer: Value, *rest: Value) -> State:
        data, state = (rest[2:], rest[:2]) if data_last else (rest[:-2], rest[-2:])
        return _pushed(x, State(pointer, *state), pack(x, *data))

    return behaviour


def instruction_push(pack: Packing) -> Behaviour:
    def behaviour(x: Step, buffer: Value, source: Value, pointer: Value, position: Value) -> list[Value]:
        return _buffer_first(_pushed(x, State(pointer, buffer, position), pack(x, source)))

    return behaviour


def _intrinsic_flush(x: Step, *inputs: Value) -> list[Value]:
    pointer, *emptied = _flushed(x, State(*inputs[:3]))
    pointer, *counts = stepped_by_fifo_operands(x, pointer, *inputs[3:]) if inputs[3:] else [pointer]
    return [pointer, *emptied, *counts]


def _instruction_flush(x: Step, buffer: Value, pointer: Value, position: Value, *step: Value) -> list[Value]:
    pointer, *emptied = _flushed(x, State(pointer, buffer, position))
    pointer, *counts = stepped_by_register(x, pointer, *step) if step else [pointer]
    return _buffer_first([pointer, *emptied, *counts])


def _buffer_first(results: Sequence[Value]) -> list[Value]:
    return [results[1], results[0], *results[2:]]


def _pushed(x: Step, state: State, data: Value) -> State:
    held, size, start = _held(x, state), data.bits // 8, state.pointer.numbers()
    pool = concat([state.buffer.as_lanes(8), data.as_lanes(8), zeros(8)])
    places = np.arange(2 * CAPACITY)
    queue = pool.picked(np.where(places < held, places, np.minimum(CAPACITY + places - held, pool.lanes - 1)))
    written = np.maximum((start + held + size) // LINE * LINE - start, 0)
    pointer = _write(x, state.pointer, queue, written)
    waiting = queue.picked(np.minimum(written + np.arange(CAPACITY), queue.lanes - 1))
    return State(pointer, waiting, computed(held + size - written, 32))


def _flushed(x: Step, state: State) -> State:
    pointer = _write(x, state.pointer, state.buffer.as_lanes(8), _held(x, state))
    return State(pointer, zeros(8 * CAPACITY), constant(0, 32))


def _held(x: Step, state: State) -> Array:
    x.require_defined(state.position, "has an undefined FIFO position")
    x.fault(state.position.data > CAPACITY, "has a FIFO position past the end of the buffer")
    return np.minimum(state.position.numbers(), CAPACITY)


def _write(x: Step, pointer: Value, queue: Value, count: Array) -> Value:
    """Stores the first `count` bytes, and gives the pointer past them."""
    x.write("srfifo_of", undefined(32))
    store_block(x, pointer, count, lambda starts, size: queue.picked(starts + np.arange(size)))
    return computed(pointer.numbers() + count, POINTER_BITS, pointer)
