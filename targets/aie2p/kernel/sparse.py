"""Sparse vectors. A narrow one is 512 bits of data and a mask; a wide one is two narrow ones."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from gisel.errors import Error
from gisel.kernel import types as t
from gisel.kernel.arithmetic import binary, select
from gisel.kernel.builtins import call_builtin
from gisel.kernel.conversions import described, expect, integer
from gisel.kernel.emitter import current
from gisel.kernel.values import Value, Variable

from ...aie.kernel import fifo, vectors
from ...aie.kernel.types import int4, uint4

sparsity_t = t.Numbers("sparsity_t", t.UNSIGNED, 128)
_DATA_BYTES, _MASK_BYTES = t.int8.vector(64), t.int8.vector(16)
_BYTES_A_FILL = 320
"""Each pop takes 80 bytes and fetches 64, so one fill makes up for four."""

_DATA = [lane.vector(512 // lane.bits) for lane in (int4, uint4, t.int8, t.uint8, t.int16, t.uint16)]
_NARROW = {data: t.struct(f"{data.vector(2 * data.lanes)}_sparse", data=data, mask=sparsity_t) for data in _DATA}
_WIDE: dict[t.Type, t.Struct] = {
    half: t.struct(f"{data.vector(4 * data.lanes)}_sparse", lo=half, hi=half) for data, half in _NARROW.items()
}
_HALVES: dict[t.Type, t.Type] = {wide: half for half, wide in _WIDE.items()}


def _one_of(types: Mapping[t.Type, t.Type], kind: str, function: str, value: object) -> t.Type:
    if not isinstance(value, Value) or value.type not in types:
        raise Error(f"{function} needs a {kind} sparse vector, not {described(value)}")
    return types[value.type]


def extract_sparse_data(vector: Value) -> Value:
    _one_of(_WIDE, "narrow", "extract_sparse_data", vector)
    return Value(vector.data.type, vector.data.llvm)


def extract_sparsity(vector: Value) -> Value:
    _one_of(_WIDE, "narrow", "extract_sparsity", vector)
    return Value(sparsity_t, vector.mask.llvm)


def concat(lo: Value, hi: Value) -> Value:
    """Joins two vectors, or two narrow sparse ones."""
    return _WIDE[lo.type](lo, hi) if isinstance(lo, Value) and lo.type in _WIDE else vectors.concat(lo, hi)


def _is_lo(index: object) -> object:
    """As in Peano's headers, any index but 0 means the upper half."""
    number = integer(index, "the index of a half")
    return binary("==", number, 0) if isinstance(index, Value) else index == 0


def insert(wide: Value, index: object, half: Value) -> Value:
    half = expect(half, _one_of(_HALVES, "wide", "insert", wide), "the half that is inserted")
    is_lo = _is_lo(index)
    return wide.type(select(is_lo, half, wide.lo), select(is_lo, wide.hi, half))


def _extract_data(narrow: t.Type, vector: Value) -> Value:
    return extract_sparse_data(expect(vector, narrow, "the sparse vector"))


def _extract_half(type: t.Type, wide: Value, index: object) -> Value:
    wide = expect(wide, type, "the wide vector")
    return select(_is_lo(index), wide.lo, wide.hi)


def _set(type: t.Type, index: object, half: Value) -> Value:
    return insert(type(), index, half)


def _pop_narrow(data: t.Numbers, *state: Value) -> Value:
    values, mask = Variable.of(_DATA_BYTES), Variable.of(_MASK_BYTES)
    call_builtin("fifo_ld_pop_640_unaligned_sparse", *state, values, mask)
    return _NARROW[data](values.view(data), mask.view(sparsity_t))


def _pop_wide(data: t.Numbers, *state: Value) -> Value:
    return concat(_pop_narrow(data, *state), _pop_narrow(data, *state))


class SparseStream:
    """Pops sparse vectors, and fills the FIFO as often as AMD's API does. The pointer that it is given stays put."""

    def __init__(self, pointer: Value) -> None:
        pointee = pointer.type.pointee if isinstance(pointer, Value) and isinstance(pointer.type, t.Pointer) else None
        if not isinstance(pointee, fifo.Unaligned) or pointee.content not in (*_WIDE, *_HALVES):
            example = "ptr[v128int8_sparse_unaligned]"
            raise Error(f"a sparse stream needs a pointer such as {example}, not {described(pointer)}")
        self._pointer, self._state = Variable.holding(pointer, "stream"), fifo.fifo_state_t()
        self._period, self._pops, self._block = _BYTES_A_FILL // pointee.size, 0, current().b.block

    def pop(self) -> Value:
        # Past a branch or inside a loop, the number of earlier pops is not known.
        if current().b.block is not self._block or self._pops % self._period == 0:
            fifo.fifo_ld_fill(self._pointer, self._state)
        self._pops += 1
        return fifo.fifo_ld_pop(self._pointer, self._state)


def names() -> Iterator[tuple[str, object]]:
    functions: tuple[Callable[..., Value], ...] = (extract_sparse_data, extract_sparsity, concat, insert)
    yield from ((function.__name__, function) for function in functions)
    yield "sparse_vector_input_buffer_stream", SparseStream
    yield sparsity_t.name, sparsity_t
    for data, narrow in _NARROW.items():
        wide = _WIDE[narrow]
        streams = fifo.unaligned(narrow, partial(_pop_narrow, data)), fifo.unaligned(wide, partial(_pop_wide, data))
        yield from ((type.name, type) for type in (narrow, wide, *streams))
        yield f"extract_{data}", partial(_extract_data, narrow)
        yield f"extract_{narrow}", partial(_extract_half, wide)
        yield f"set_{wide}", partial(_set, wide)
