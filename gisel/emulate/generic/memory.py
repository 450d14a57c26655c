"""Loads, stores, block copies and atomic operations."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ...describe.target import Target
from ..arrays import Array
from ..machine import Ending
from ..meanings import Behaviour, Meaning, Unsupported, documented
from ..step import Step
from ..values import Value, choose, computed, constant
from . import bits, floats, integers

MAX_BLOCK_BYTES = 1 << 20
# Random sizes would make a check copy megabytes in each sample.
_MAX_RANDOM_BYTES = 1024


def meanings(target: Target) -> Iterator[Meaning]:
    for kind, signed in (("", None), ("ZEXT", False), ("SEXT", True)):
        yield from _loads(kind, signed)
    yield documented("G_STORE", store)
    yield documented("G_INDEXED_STORE", _indexed_store)
    yield documented("G_MEMCPY G_MEMCPY_INLINE", lambda x, to, source, size, *tail: copy_block(x, to, source, size))
    yield documented("G_MEMMOVE", lambda x, to, source, size, tail: move_block(x, to, source, size))
    yield documented("G_MEMSET", lambda x, to, byte, size, tail: fill_block(x, to, byte, size))
    yield documented("G_BZERO", lambda x, to, size, tail: fill_block(x, to, constant(0, 8), size))
    yield documented("G_FENCE MEMBARRIER", lambda x, *ordering: x.effect("fence", yields_memory=True))
    yield documented("G_ATOMIC_CMPXCHG", lambda x, *operands: _compare_and_swap(x, *operands)[0])
    yield documented("G_ATOMIC_CMPXCHG_WITH_SUCCESS", _compare_and_swap)
    yield from (documented(f"G_ATOMICRMW_{name}", _updating(update)) for name, update in UPDATES.items())


def _loads(kind: str, signed: bool | None) -> Iterator[Meaning]:
    def indexed(x: Step, base: Value, offset: Value, is_pre: int) -> tuple[Value, Value]:
        moved = offset_by(x, base, offset)
        return load(x, moved if is_pre else base, signed), moved

    yield documented(f"G_{kind}LOAD", lambda x, address: load(x, address, signed))
    yield documented(f"G_INDEXED_{kind}LOAD", indexed)


def _indexed_store(x: Step, value: Value, base: Value, offset: Value, is_pre: int) -> Value:
    moved = offset_by(x, base, offset)
    store(x, value, moved if is_pre else base)
    return moved


def offset_by(x: Step, base: Value, offset: Value | int) -> Value:
    step = constant(offset, base.bits) if isinstance(offset, int) else offset.extended(base.bits, signed=True)
    return integers.add(x, base, step)


def _accessed(x: Step, address: Value, default_bits: int) -> tuple[int, int, Array]:
    """The bits and lanes that the memory operand states, and the samples whose address is below its alignment."""
    if address.lanes > 1:
        raise Unsupported(f"{x.instr.opcode.name} has no meaning for a vector of addresses")
    if not x.instr.memory:
        return default_bits, 1, np.array([[False]])
    access = x.instr.memory[0]
    return access.type.bits or default_bits, access.type.lanes, address.data % access.alignment != 0


def load(x: Step, address: Value, signed: bool | None = None) -> Value:
    """The instruction's first result, by its memory operand. With no `signed`, the bits above are undefined."""
    size, lanes, misaligned = _accessed(x, address, x.bits())
    octets = x.load(address, (size + 7) // 8).undefined_where(misaligned)
    loaded = octets.slice(0, min(size, x.bits()))
    if size < x.bits() and signed is None and lanes * x.lane_bits() != x.bits():
        loaded = loaded.resized(x.bits())
    elif size < x.bits():
        narrow, wider = loaded.as_lanes(size // lanes), x.bits() // lanes
        loaded = narrow.any_extended(wider) if signed is None else narrow.extended(wider, signed)
    if size % 8 and lanes == 1 and (signed is not None or size != x.machine.semantics.target.pointer_bits):
        # LLVM takes the rest of the last byte to be as its own store of this type leaves it: zero.
        return x.loosened(loaded, octets.data[:, -1:] >> size % 8 != 0)
    return loaded


def store(x: Step, value: Value, address: Value) -> None:
    size, lanes, misaligned = _accessed(x, address, value.bits)
    x.fault(misaligned, "stores below its stated alignment")
    narrowed = value.extended(size // lanes) if lanes == value.lanes and size < value.bits else value.resized(size)
    # A pointer fills its whole slot, and so does an integer of its width. In an aligned slot the rest is zero.
    unit = 32 if size == x.machine.semantics.target.pointer_bits else 8
    if unit == 32 and value.lanes == 1 and x.instr.memory and x.instr.memory[0].alignment >= 4:
        is_undefined = narrowed.as_scalar().undefined_bits == (1 << size) - 1
        narrowed = narrowed.as_scalar().extended(unit).undefined_where(is_undefined)
    x.store(address, narrowed.resized(-(-size // unit) * unit))


def _block_size(x: Step, size: Value, *addresses: Value) -> Array:
    """The bytes to handle in each sample: none in those that cannot go on."""
    x.require_defined(size, "has an undefined size")
    sizes = size.numbers()
    for address, access in zip(addresses, x.instr.memory, strict=False):
        x.fault(address.data % access.alignment != 0, "accesses memory below its stated alignment")
    limit = _MAX_RANDOM_BYTES if len(sizes) > 1 and x.machine.tracks_undefined else MAX_BLOCK_BYTES
    x.fault(sizes > limit, f"handles more than the limit of {limit:,} bytes", Ending.UNFINISHED)
    return np.where((sizes > limit) | (x.machine.stopped[x.samples, None] != 0), 0, sizes).astype(np.int64)


def store_block(x: Step, to: Value, sizes: Array, piece_at: Callable[[Array, int], Value]) -> None:
    """Each sample stores a piece for each bit of its size."""
    done = np.zeros_like(sizes)
    for power in reversed(range(int(sizes.max()).bit_length())):
        wanted = sizes >> power & 1 == 1
        if wanted.any():
            x.store(offset_by(x, to, computed(done, 32)), piece_at(done, 1 << power), wanted)
            done = done + (wanted << power)


def move_block(x: Step, to: Value, source: Value, size: Value) -> None:
    sizes = _block_size(x, size, to, source)
    if sizes.any():
        data = x.load(source, int(sizes.max()), sizes == sizes.max())
        store_block(
            x, to, sizes, lambda starts, count: data.picked(np.minimum(starts + np.arange(count), data.lanes - 1))
        )


def copy_block(x: Step, to: Value, source: Value, size: Value) -> None:
    distance = abs(to.numbers() - source.numbers())
    x.fault((distance > 0) & (distance < size.numbers()), "copies between blocks that overlap")
    move_block(x, to, source, size)


def fill_block(x: Step, to: Value, byte: Value, size: Value) -> None:
    store_block(x, to, _block_size(x, size, to), lambda starts, count: byte.extended(8).repeated(count))


def _compare_and_swap(x: Step, address: Value, expected: Value, value: Value) -> tuple[Value, Value]:
    old = load(x, address).as_scalar()
    same = old.data == expected.data
    store(x, choose(same, value, old).depending_on(old, expected), address)
    return old, computed(same, 1, old, expected).extended(x.bits(-1))


def _updating(update: Behaviour) -> Behaviour:
    def behaviour(x: Step, address: Value, value: Value) -> Value:
        old = load(x, address).as_lanes(value.lane_bits)
        new = update(x, old, value)
        assert isinstance(new, Value)
        store(x, new, address)
        return old

    return behaviour


UPDATES: dict[str, Behaviour] = {
    "XCHG": lambda x, old, value: value,
    "ADD": integers.add,
    "SUB": integers.subtract,
    "AND": bits.and_,
    "NAND": lambda x, old, value: bits.inverted(bits.and_(x, old, value)),
    "OR": bits.or_,
    "XOR": bits.xor,
    "MAX": integers.exactly(np.maximum, signed=True),
    "MIN": integers.exactly(np.minimum, signed=True),
    "UMAX": integers.exactly(np.maximum, signed=False),
    "UMIN": integers.exactly(np.minimum, signed=False),
    "UINC_WRAP": integers.exactly(lambda old, top: np.where(old >= top, 0, old + 1), signed=False),
    "UDEC_WRAP": integers.exactly(lambda old, top: np.where((old == 0) | (old > top), top, old - 1), signed=False),
    "USUB_COND": integers.exactly(lambda old, value: np.where(old >= value, old - value, old), signed=False),
    "USUB_SAT": integers.exactly(np.subtract, signed=False, saturates=True),
    "FADD": floats.BINARY["FADD"],
    "FSUB": floats.BINARY["FSUB"],
    "FMAX": floats.BINARY["FMAXNUM"],
    "FMIN": floats.BINARY["FMINNUM"],
    "FMAXIMUM": floats.BINARY["FMAXIMUM"],
    "FMINIMUM": floats.BINARY["FMINIMUM"],
}
