"""AIE2P's bank rules: it loads and stores FIFO registers directly, and takes 64-bit lanes for accumulators."""

from __future__ import annotations

from gisel.banks.conditions import feeds, has, lane_bits, lies_in, was_stored_from
from gisel.banks.rules import BankRules
from gisel.generic.opcodes import G_LOAD

from ..aie.banks import add_shared
from ..aie.banks.vectors import offer_to_stay
from ..aie.banks.words import LOADS, STORES, WIDE, Banks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.describe.target import Target


def build(target: Target) -> BankRules:
    rules, banks = BankRules(), Banks(target)
    acc, fifo = banks.acc, banks.fifo
    wide = has("dst", WIDE)

    rules.home("wide-lanes", WIDE & lane_bits(64), acc)
    # Peano goes by the type of a loaded value that already has a bank.
    rules.map("load-with-bank", LOADS, wide, lies_in("dst", banks.vec, acc, fifo))
    rules.map("shuffle-to-accumulator", "llvm.aie2p.vshuffle", feeds("result", banks.acc_input), result=acc)

    add_shared(rules, banks)

    rules.map("load-fifo", LOADS, wide, feeds("dst", banks.fifo_input), dst=fifo)
    rules.map("reload-fifo", G_LOAD, wide, was_stored_from("address", fifo), dst=fifo)
    rules.map("store-fifo", STORES, has("value", WIDE), lies_in("value", fifo), value=fifo)
    offer_to_stay(rules, "fifo", fifo)
    return rules
