"""What the verifier finds."""

from __future__ import annotations

from ..mir.block import Block
from ..mir.instruction import Instr


class Problem:
    """`headline` names the broken rule, as LLVM's report does; `detail` says what was wanted and what was found."""

    __slots__ = ("block", "detail", "headline", "instr", "operand")

    def __init__(self, headline: str, detail: str, place: Instr | Block, operand: int = -1) -> None:
        self.headline = headline
        self.detail = detail
        self.instr = place if isinstance(place, Instr) else None
        self.block = place.parent if isinstance(place, Instr) else place
        self.operand = operand
