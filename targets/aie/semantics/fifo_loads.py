"""The load FIFO.

No specification is public. In this model the position counts the buffered bytes, which lie oldest first, so the next
unread byte is at the pointer less the position. The buffer's and the position's own bits are the model's, not the
hardware's.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.meanings import Behaviour, Meaning, inferred, opaque
from gisel.emulate.noise import uninterpreted
from gisel.emulate.step import Step
from gisel.emulate.values import Value, computed, concat, constant, undefined, zeros

from .addressing import POINTER_BITS, Dimension, load, stepped, stepped_by_register
from .names import named

FIFO = "a model that reproduces how AMD's API fills and seeks, and which strides fail on hardware"
LINE, CAPACITY = 64, 128

Unpacking = Callable[[Step, Value], Sequence[Value]]
"""From the bytes that a pop removes to the parts of its register, lowest first."""


class State(NamedTuple):
    pointer: Value
    buffer: Value
    position: Value


def meanings(target: Target) -> Iterator[Meaning]:
    yield inferred(".fifo.ld.fill " + named(target, r"VLD[AB]?_FILL(_512)?(_pseudo)?"), fetched, FIFO)
    intrinsics = " ".join(f".fifo.ld.pop{mode}.unaligned" for mode in ("", ".512", ".1d", ".2d", ".3d"))
    yield inferred(intrinsics, intrinsic_pop(LINE, _whole, data_first=True), FIFO)
    yield inferred(named(target, r"VLD[AB]?_POP_(512_.*|.*_fifo_x(_.*)?)"), instruction_pop(LINE, _whole), FIFO)
    unknown = "no source says what the extra buffer and the step do"
    yield opaque(".fifo.ld.fillx .fifo.ld.popx", _extended_intrinsic, unknown)
    yield opaque(named(target, r"VLDB_(FILL|POP)X.*"), _extended_instruction, unknown)


def _whole(x: Step, popped: Value) -> list[Value]:
    return [popped]


def scrambling(bits: int) -> Unpacking:
    """For a register whose layout in memory is not known."""
    return lambda x, popped: [uninterpreted("pop", bits, popped)]


def fetched(x: Step, pointer: Value, buffer: Value, position: Value) -> State:
    """If there is room, the memory from the pointer to the end of its line joins the buffer."""
    x.require_defined(position, "has an undefined FIFO position")
    x.fault(position.data > CAPACITY, "has a FIFO position past the end of the buffer")
    held, skipped = position.numbers(), pointer.numbers() % LINE
    added = np.where(held <= LINE, LINE - skipped, 0)
    places = np.arange(CAPACITY)
    pool = concat([buffer.as_lanes(8), load(x, pointer, LINE), zeros(8)])
    sources = np.where(
        places < held, places, np.where(places < held + added, CAPACITY + skipped + places - held, pool.lanes - 1)
    )
    next_pointer = computed(pointer.numbers() + added, POINTER_BITS, pointer)
    return State(next_pointer, pool.picked(sources), computed(held + added, 32, pointer))


def popped(x: Step, state: Sequence[Value], size: int) -> tuple[Value, State]:
    pointer, buffer, position = fetched(x, *state)
    x.fault(position.data < size, f"underflows: the FIFO holds fewer than {size} bytes")
    x.write("srfifo_uf", undefined(32))
    rest = concat([buffer.slice(8 * size, buffer.bits - 8 * size), zeros(8 * size)])
    return buffer.slice(0, 8 * size), State(pointer, rest, computed(position.numbers() - size, 32, position))


def _seeking(state: State, step: Callable[[Value], list[Value]]) -> list[Value]:
    """A step counts from the next unread byte, and empties the buffer."""
    pointer, *counts = step(computed(state.pointer.numbers() - state.position.numbers(), POINTER_BITS, *state[::2]))
    return [pointer, zeros(8 * CAPACITY), constant(0, 32), *counts]


def stepped_by_fifo_operands(x: Step, pointer: Value, offset: Value, *rest: Value) -> list[Value]:
    """As the FIFO intrinsics order them: each dimension's size, count and increment."""
    return stepped(x, pointer, offset, [Dimension(*rest[at : at + 3]) for at in range(0, len(rest), 3)])


def intrinsic_pop(size: int, unpack: Unpacking, data_first: bool = False) -> Behaviour:
    def behaviour(x: Step, *inputs: Value) -> list[Value]:
        data, state = popped(x, inputs[:3], size)
        step = inputs[3:]
        after = _seeking(state, lambda unread: stepped_by_fifo_operands(x, unread, *step)) if step else list(state)
        return [*unpack(x, data), *after] if data_first else [*after, *unpack(x, data)]

    return behaviour


def instruction_pop(size: int, unpack: Unpacking) -> Behaviour:
    def behaviour(x: Step, *inputs: Value) -> list[Value]:
        data, state = popped(x, inputs[:3], size)
        after = _seeking(state, lambda unread: stepped_by_register(x, unread, inputs[3])) if inputs[3:] else list(state)
        return [concat(unpack(x, data)), *after]

    return behaviour


def _extended(
    x: Step, pointer: Value, buffer: Value, position: Value, extra: Value, step: Value, mask: Value
) -> list[Value]:
    """A pop gives data, the state and the extra buffer; a fill gives no data.

    The pointer and the position are written before the buffers, the mask and memory are read.
    """
    widths = [POINTER_BITS, buffer.bits, 32, extra.bits]
    widths = [8 * LINE, *widths] if "popx" in x.instr.operation.name.lower() else widths
    early = (pointer, position, step)
    late = (*early, buffer, extra, mask, load(x, pointer, LINE))
    return [
        uninterpreted(f"result {index} of {len(widths)}", bits, *(early if bits <= 32 else late))
        for index, bits in enumerate(widths)
    ]


def _extended_intrinsic(
    x: Step, pointer: Value, buffer: Value, position: Value, extra: Value, conf: Value
) -> list[Value]:
    return _extended(x, pointer, buffer, position, extra, conf, conf)


def _extended_instruction(x: Step, step: Value, mask: Value, *state: Value) -> list[Value]:
    *results, extra = _extended(x, state[0], state[1], state[2], x.read("lfe"), step, mask)
    x.write("lfe", extra)
    return results
