"""The status and control registers of each conversion, which are the same when it is part of a load or store."""

from __future__ import annotations

from collections.abc import Iterator


class Conversion:
    """`sign` names a pair of registers, and each instruction then comes in one form for either."""

    def __init__(self, defs: str = "", uses: str = "", sign: str = "") -> None:
        self.defs = defs
        self.uses = uses
        self.sign = sign

    def forms(self, name: str) -> Iterator[tuple[str, str, str]]:
        """The full name, the implicit results and the implicit inputs of each form."""
        if self.sign:
            yield from ((f"{name}_{self.sign}{n}", self.defs, f"{self.uses} {self.sign}{n}") for n in (0, 1))
        else:
            yield name, self.defs, self.uses


EXACT = Conversion()
SHIFT_ROUND = Conversion("srSRS_of", "crRnd crSRSMode crSat", "srsSign")
UPSHIFT = Conversion("srUPS_of", "crSat crUPSMode", "upsSign")
PACK = Conversion("", "crPackSize crSat", "packSign")
UNPACK = Conversion("", "crUnpackSize", "unpackSign")
TO_BLOCK_FLOAT = Conversion("srF2BFlags", "crF2BMask crRnd")
TO_INTEGER = Conversion("srF2IFlags", "crF2IMask")
