"""The banks, sizes and groups of opcodes that AIE's bank rules speak of."""

from __future__ import annotations

from gisel.banks.conditions import bits
from gisel.banks.values import Use
from gisel.generic.opcodes import COPY, G_BITCAST, G_CONCAT_VECTORS, G_LOAD, G_PHI, G_STORE, PHI
from gisel.mir.registers import Bank

from .. import generic as aie

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gisel.describe.target import Target
    from gisel.mir.opcode import Opcode

ADDRESS = bits(20)
# Vector, accumulator and FIFO registers all come in these sizes; no other size leaves a choice.
WIDE = bits(512, 1024)

LOADS = (G_LOAD, aie.G_AIE_OFFSET_LOAD, aie.G_AIE_POSTINC_LOAD, aie.G_AIE_POSTINC_2D_LOAD, aie.G_AIE_POSTINC_3D_LOAD)
STORES = (
    G_STORE,
    aie.G_AIE_OFFSET_STORE,
    aie.G_AIE_POSTINC_STORE,
    aie.G_AIE_POSTINC_2D_STORE,
    aie.G_AIE_POSTINC_3D_STORE,
)
_DEPTH = 4
_KEEP_BITS = (COPY, G_BITCAST, G_PHI, PHI, G_CONCAT_VECTORS)


class Banks:
    """A core's banks. `accumulating` lists the generic opcodes that count as readers of accumulators."""

    def __init__(self, target: Target, accumulating: Iterable[Opcode] = ()) -> None:
        def bank(word: str) -> Bank:
            found = target.words[word]
            assert isinstance(found, Bank)
            return found

        self.gpr, self.ptr, self.mod = bank("gpr"), bank("ptrs"), bank("mod")
        self.vec, self.acc, self.fifo = bank("vec"), bank("acc"), bank("fifo")
        self.acc_input = Use("an accumulator", bank=self.acc, opcodes=accumulating, through=_KEEP_BITS, depth=_DEPTH)
        self.fifo_input = Use("a FIFO", bank=self.fifo, through=_KEEP_BITS, depth=_DEPTH)
