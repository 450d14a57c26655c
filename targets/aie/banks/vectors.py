"""Values of more than 64 bits. A type does not say whether it is an accumulator, so readers and producers decide."""

from __future__ import annotations

from gisel.banks.conditions import bits, bits_between, feeds, has, lies_in
from gisel.generic.opcodes import G_BITCAST, G_CONCAT_VECTORS, G_IMPLICIT_DEF, G_UNMERGE_VALUES

from .. import generic as aie
from .words import LOADS, STORES, WIDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.banks.rules import BankRules
    from gisel.mir.registers import Bank

    from .words import Banks

_HALVES = has("parts", bits(512))
_WRITE_LANES = (aie.G_AIE_INSERT_VECTOR_ELT, aie.G_AIE_ADD_VECTOR_ELT_HI)
_MIX_LANES = (aie.G_AIE_VSEL, aie.G_AIE_VSHIFT_RIGHT, aie.G_AIE_SHUFFLE_VECTOR)


def add_rules(rules: BankRules, banks: Banks) -> None:
    vec, acc = banks.vec, banks.acc
    rules.home("vectors", bits_between(65, 1024), vec)
    rules.home("accumulators", bits(2048), acc)

    wide = has("dst", WIDE)
    for_acc = feeds("dst", banks.acc_input)
    rules.map("load-accumulator", LOADS, wide, for_acc, dst=acc)
    rules.map("store-accumulator", STORES, has("value", WIDE), lies_in("value", acc), value=acc)

    # Peano goes by the type of an undefined value that is already said to be an accumulator.
    rules.map("undefined-with-bank", G_IMPLICIT_DEF, wide, lies_in("dst", acc))
    rules.map("undefined-accumulator", G_IMPLICIT_DEF, wide, for_acc, dst=acc)
    rules.map("undefined-fifo", G_IMPLICIT_DEF, wide, feeds("dst", banks.fifo_input), dst=banks.fifo)

    rules.map("cast-to-accumulator", G_BITCAST, wide, for_acc, every=acc)
    rules.map("cast-accumulator", G_BITCAST, wide, lies_in("src", acc), every=acc)
    rules.map("cast-vector", G_BITCAST, wide, every=vec)

    # The smallest accumulator register has 512 bits, so smaller parts are joined and split in vector registers.
    rules.map("join-largest", G_CONCAT_VECTORS, has("dst", bits(2048)), has("parts", WIDE), every=acc)
    rules.map("join-to-accumulator", G_CONCAT_VECTORS, wide, _HALVES, for_acc, every=acc)
    rules.map("join-small-parts", G_CONCAT_VECTORS, wide, has("parts", bits(128, 256)), every=vec)
    whole = has("src", bits(1024))
    rules.map("split-largest", G_UNMERGE_VALUES, has("src", bits(2048)), has("parts", WIDE), every=acc)
    rules.map("split-accumulator", G_UNMERGE_VALUES, whole, _HALVES, lies_in("src", acc), every=acc)
    rules.map("split-to-accumulator", G_UNMERGE_VALUES, whole, _HALVES, feeds("parts", banks.acc_input), every=acc)
    rules.map("split-vector", G_UNMERGE_VALUES, has("src", WIDE), has("parts", bits(128, 256, 512)), every=vec)

    # Only vector registers have lanes that can be addressed.
    rules.map("read-lanes", aie.G_AIE_EXTRACT_SUBVECTOR, has("vector", WIDE), vector=vec)
    rules.map("write-lanes", _WRITE_LANES, wide, dst=vec, vector=vec)
    rules.map("mix-lanes", _MIX_LANES, wide, dst=vec, lhs=vec, rhs=vec)
    rules.map("broadcast", aie.G_AIE_BROADCAST_VECTOR, wide, dst=vec)
    rules.map("pad", (aie.G_AIE_PAD_VECTOR_UNDEF, aie.G_AIE_UNPAD_VECTOR), every=vec)

    for name, bank in (("vector", vec), ("accumulator", acc)):
        offer_to_stay(rules, name, bank)
        rules.offer(f"undefined-stays-{name}", G_IMPLICIT_DEF, wide, dst=bank)
        rules.offer(f"cast-stays-{name}", G_BITCAST, wide, every=bank)
    rules.offer("store-stays-vector", STORES, has("value", WIDE), value=vec)


def offer_to_stay(rules: BankRules, name: str, bank: Bank) -> None:
    """For a bank whose registers can be loaded, joined and split."""
    rules.offer(f"load-stays-{name}", LOADS, has("dst", WIDE), dst=bank)
    rules.offer(f"join-stays-{name}", G_CONCAT_VECTORS, has("dst", bits(1024)), _HALVES, every=bank)
    rules.offer(f"split-stays-{name}", G_UNMERGE_VALUES, has("src", bits(1024)), _HALVES, every=bank)
