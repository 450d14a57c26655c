"""AIE2PS's bank rules: PHIs follow their readers, and FIFO registers reach memory only through vector registers."""

from __future__ import annotations

from gisel.banks.conditions import VECTOR, bits, feeds, has, lane_bits, lies_in
from gisel.banks.rules import BankRules
from gisel.generic.opcodes import G_FADD, G_FSUB, G_PHI

from ..aie.banks import add_shared
from ..aie.banks.words import LOADS, WIDE, Banks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.describe.target import Target

_FLOAT_SUMS = (G_FADD, G_FSUB)


def build(target: Target) -> BankRules:
    rules, banks = BankRules(), Banks(target, accumulating=_FLOAT_SUMS)
    vec, acc, fifo = banks.vec, banks.acc, banks.fifo
    wide = has("dst", VECTOR & WIDE)

    rules.map("add-floats", _FLOAT_SUMS, has("dst", bits(1024) & lane_bits(32)), every=acc)
    rules.map("load-given-accumulator", LOADS, wide, lies_in("dst", acc), dst=acc)
    rules.map("load-given-vector", LOADS, wide, lies_in("dst", vec, fifo), dst=vec)

    # A loop's first value may come from the vector unit, and should not keep an accumulator there on every trip.
    rules.map("phi-of-accumulators", G_PHI, wide, feeds("dst", banks.acc_input), dst=acc)
    rules.map("phi-of-fifos", G_PHI, wide, feeds("dst", banks.fifo_input), dst=fifo)
    rules.map("phi-of-vectors", G_PHI, wide, dst=vec)

    add_shared(rules, banks)
    return rules
