"""The slots, and the bundles that can be encoded. Documented: Peano's AIE2PCompositeFormats.td."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from gisel.describe.syntax import Format

FILLERS = {
    "nop": "NOP",
    "lda": "NOPA",
    "ldb": "NOPB",
    "st": "NOPS",
    "alu": "NOPX",
    "mv": "NOPM",
    "lng": "NOPXM",
    "vec": "NOPV",
}
"""The shortest bundle has a slot of its own, which holds nothing but `nop`."""

_SLOTS = {"-": "nop", "a": "lda", "b": "ldb", "s": "st", "x": "alu", "m": "mv", "l": "lng", "v": "vec"}

BUNDLES = {
    2: "-",
    4: "a b s x m v",
    6: "ab as ax am bs bx bm sx xm",
    8: "av bv sm sv xv mv abs abx sbx",
    10: "abm abv asx asm asv axm axv amv sbm sbv bxm bxv bmv sxm sxv smv xmv",
    12: "abxs absm absv abxm abxv abmv asxm asxv axmv sbxm sbxv sbmv bxmv sxmv",
    14: "asmv abxms abxsv abxmv sbxmv",
    16: "absxmv",
}
"""By size in bytes. A letter is a slot, the one that ends its filler's name, and the letters are in printed order."""


def formats(bundles: Mapping[int, str]) -> Iterator[Format]:
    for size, listed in bundles.items():
        for letters in listed.split():
            # A long instruction takes the bits of alu and mv together.
            for form in dict.fromkeys((letters, letters.replace("xm", "l"))):
                yield Format(size, tuple(_SLOTS[letter] for letter in form))
