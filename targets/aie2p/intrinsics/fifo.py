"""What AIE2P pops from a FIFO and pushes into one."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic
from gisel.mir.opcode import LOADS

from ...aie.intrinsics.fifo import NEXT, STATE, block_pops, push, vector_pops
from ...aie.intrinsics.words import prefixed
from .block_float import BLOCK

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@prefixed
def declarations() -> Iterator[Declaration]:
    yield from vector_pops()
    yield intrinsic("fifo.ld.pop.640.unaligned.sparse", f"{NEXT} data:v64i8 mask:v16i8 = {STATE}", LOADS)
    # Despite its name, this pushes a plain vector.
    yield push("fifo.st.push.512.bfp16", "data:v16i32")
    for bits in (544, 576):
        yield from block_pops(f"fifo.ld.pop.{bits}{{}}.bfp16", BLOCK)
        yield push(f"fifo.st.push.{bits}.bfp16", BLOCK)
