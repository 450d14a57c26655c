"""Intrinsics that read and write unaligned streams through a FIFO, whose state is passed as values."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic
from gisel.mir.opcode import LOADS, STORES

from .words import prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


# The pointers may be in any address space.
STATE = "ptr:T1 fifo:v32i32@fifo pos:i32"
NEXT = "next_ptr:T0 next_fifo:v32i32@fifo next_pos:i32"
# How the pointer steps afterwards: the part of the name, the further results, the further inputs.
_DIM1, _DIM2 = (f"size{n}:i20 count{n}:i20 inc{n}:i20" for n in (1, 2))
_STEPS = (
    ("", "", ""),
    (".1d", "", "offset:i20"),
    (".2d", "next_count1:i20", f"offset:i20 {_DIM1}"),
    (".3d", "next_count1:i20 next_count2:i20", f"offset:i20 {_DIM1} {_DIM2}"),
)


@prefixed
def declarations() -> Iterator[Declaration]:
    # A fill tops the FIFO up from memory; a flush writes out what the FIFO still holds.
    yield intrinsic("fifo.ld.fill", f"{NEXT} = {STATE}", LOADS)
    for mode, counts, step in _STEPS:
        for conv in ("", ".conv"):
            yield intrinsic(f"fifo.st.flush{mode}{conv}", f"{NEXT} {counts} = {STATE} {step}", STORES)

    # These also carry the register lfe. What they compute is not documented.
    extended = f"{NEXT} next_extra:v16i32@fifo = {STATE} extra:v16i32@fifo conf:i32"
    yield intrinsic("fifo.ld.fillx", extended, LOADS)
    yield intrinsic("fifo.ld.popx", f"data:v64i8 {extended}", LOADS)


def vector_pops(plain: str = "") -> Iterator[Declaration]:
    """Pops of 512 bits, whose data is the first result. `plain` is in the name of the form that does not step."""
    for mode, counts, step in _STEPS:
        yield intrinsic(f"fifo.ld.pop{mode or plain}.unaligned", f"data:v64i8 {NEXT} {counts} = {STATE} {step}", LOADS)


def block_pops(name: str, block: str) -> Iterator[Declaration]:
    """Pops of a block vector, whose parts are the last results. The way to step goes at `{}` in `name`."""
    for mode, counts, step in _STEPS:
        yield intrinsic(name.format(mode), f"{NEXT} {counts} {block} = {STATE} {step}", LOADS)


def push(name: str, data: str) -> Declaration:
    """A push whose data stands between the pointer and the rest of the state."""
    return intrinsic(name, f"{NEXT} = ptr:T1 {data} fifo:v32i32@fifo pos:i32", STORES)
