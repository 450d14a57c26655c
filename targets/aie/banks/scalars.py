"""Values of up to 64 bits. Those of 20 bits fit pointer, modifier and general registers alike."""

from __future__ import annotations

from gisel.banks.conditions import NO_VECTOR, POINTER, bits_between, feeds, has, read_only_by
from gisel.banks.values import Use
from gisel.generic.opcodes import (
    G_ANYEXT,
    G_CONSTANT,
    G_ICMP,
    G_INTTOPTR,
    G_LOAD,
    G_PHI,
    G_PTR_ADD,
    G_PTRTOINT,
    G_SELECT,
    G_SEXT,
    G_TRUNC,
    G_ZEXT,
    PHI,
)

from ..generic import G_AIE_OFFSET_LOAD, G_AIE_POSTINC_LOAD
from .words import ADDRESS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.banks.rules import BankRules

    from .words import Banks

_EXTENSIONS = (G_ANYEXT, G_SEXT, G_ZEXT)
_EXTENDED = Use("an extension", opcodes=_EXTENSIONS, through=(G_PHI, PHI), depth=4)
_MADE_POINTER = Use("a G_INTTOPTR", opcodes=(G_INTTOPTR,))


def add_rules(rules: BankRules, banks: Banks) -> None:
    gpr, ptr, mod = banks.gpr, banks.ptr, banks.mod
    rules.home("pointers", POINTER, ptr)
    rules.home("offsets", NO_VECTOR & ADDRESS, mod)
    rules.home("words", bits_between(1, 64), gpr)

    # Only the scalar unit compares and selects.
    rules.map("compare-addresses", G_ICMP, has("lhs", ADDRESS), every=gpr)
    rules.map("select-addresses", G_SELECT, has("dst", ADDRESS), every=gpr)
    loads = (G_LOAD, G_AIE_OFFSET_LOAD, G_AIE_POSTINC_LOAD)
    rules.map("load-compared-pointer", loads, has("dst", POINTER), read_only_by("dst", G_ICMP, G_SELECT), dst=gpr)

    # These are moves, which can write any scalar register, so they write the one that the reader wants.
    moves = (G_CONSTANT, G_PTRTOINT, G_TRUNC)
    rules.map("offset-to-be-extended", moves, has("dst", ADDRESS), feeds("dst", _EXTENDED), dst=gpr)
    rules.map("offset-to-be-pointer", moves, has("dst", ADDRESS), feeds("dst", _MADE_POINTER), dst=ptr)
    rules.map("make-pointer", G_INTTOPTR, has("src", ADDRESS), every=ptr)

    rules.offer("resize-in-gprs", (G_TRUNC, *_EXTENSIONS), has("src", ADDRESS), every=gpr)
    rules.offer("add-to-pointer-in-gprs", G_PTR_ADD, has("dst", POINTER), every=gpr)
    rules.offer("make-pointer-in-gprs", G_INTTOPTR, has("src", ADDRESS), every=gpr)
    rules.offer("make-pointer-into-gpr", G_INTTOPTR, has("src", ADDRESS), dst=gpr, src=ptr)
