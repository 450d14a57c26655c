"""Intrinsics that read and write unaligned streams through a FIFO, whose state is passed as values."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic
from gisel.mir.opcode import LOADS, STORES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

# The pointers may be in any address space.
STATE = "ptr:T1 fifo:v32i32@fifo pos:i32"
NEXT = "next_ptr:T0 next_fifo:v32i32@fifo next_pos:i32"
BLOCK = "data:v64i8 exponents:v8i8"
# How the pointer steps afterwards: the part of the name, the further results, the further inputs.
_DIM1, _DIM2 = (f"size{n}:i20 count{n}:i20 inc{n}:i20" for n in (1, 2))
STEPS = (
    ("", "", ""),
    (".1d", "", "offset:i20"),
    (".2d", "next_count1:i20", f"offset:i20 {_DIM1}"),
    (".3d", "next_count1:i20 next_count2:i20", f"offset:i20 {_DIM1} {_DIM2}"),
)


def declarations(target: Target) -> Iterator[Declaration]:
    def load(name: str, signature: str) -> Declaration:
        return intrinsic(f"llvm.{target.name}.fifo.ld.{name}", signature, LOADS)

    def store(name: str, signature: str) -> Declaration:
        return intrinsic(f"llvm.{target.name}.fifo.st.{name}", signature, STORES)

    # A fill tops the FIFO up from memory; a pop also takes one vector out.
    yield load("fill", f"{NEXT} = {STATE}")
    yield load("pop.640.unaligned.sparse", f"{NEXT} data:v64i8 mask:v16i8 = {STATE}")
    for mode, counts, step in STEPS:
        yield load(f"pop{mode}.unaligned", f"data:v64i8 {NEXT} {counts} = {STATE} {step}")
        yield from (load(f"pop.{n}{mode}.bfp16", f"{NEXT} {counts} {BLOCK} = {STATE} {step}") for n in (544, 576))

    # These also carry the register lfe. What they compute is not documented.
    extended = f"{NEXT} next_extra:v16i32@fifo = {STATE} extra:v16i32@fifo conf:i32"
    yield load("fillx", extended)
    yield load("popx", f"data:v64i8 {extended}")

    # A push appends one vector; a flush writes out what the FIFO still holds.
    for bits, pushed in ((512, "data:v16i32"), (544, BLOCK), (576, BLOCK)):
        yield store(f"push.{bits}.bfp16", f"{NEXT} = ptr:T1 {pushed} fifo:v32i32@fifo pos:i32")
    for mode, counts, step in STEPS:
        yield from (store(f"flush{mode}{conv}", f"{NEXT} {counts} = {STATE} {step}") for conv in ("", ".conv"))
