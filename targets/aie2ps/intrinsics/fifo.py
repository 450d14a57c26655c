"""What AIE2PS pops from a FIFO and pushes into one."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic
from gisel.mir.opcode import STORES

from ...aie.intrinsics.fifo import NEXT, STATE, block_pops, push, vector_pops
from ...aie.intrinsics.words import prefixed
from .block_float import MX6, MX9, block

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@prefixed
def declarations() -> Iterator[Declaration]:
    yield from vector_pops(plain=".512")
    yield push("fifo.st.push.512", "data:v16i32")
    blocks = {384: block(MX6), 640: block(MX9), 768: block(MX6, 2)}
    for bits in (640, 768):
        yield from block_pops(f"fifo.ld.pop{{}}.BFP{bits}", blocks[bits])
    # Unlike a plain vector, a block follows the whole state.
    for bits, parts in blocks.items():
        yield intrinsic(f"fifo.st.push.BFP{bits}", f"{NEXT} = {STATE} {parts}", STORES)
