"""A shuffle as its rules see it, and the way they are declared."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from gisel.combine.matching import mask_of
from gisel.combine.rules import Combines
from gisel.describe.rule import vocabulary
from gisel.generic.opcodes import G_SHUFFLE_VECTOR
from gisel.mir.types import S32

from .pieces import (
    is_regular,
)

if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.combine.rules import Rewrite
    from gisel.mir.instruction import Instr
    from gisel.mir.registers import Reg

    ShuffleMatch = Callable[["Shuffle", Combiner], Rewrite]

vocabulary(__file__)


class Shuffle:
    """`picks` maps each defined lane of the result to its source lane, counted through both operands."""

    def __init__(self, instr: Instr) -> None:
        self.result = instr.reg(0)
        self.type = self.result.type
        self.operands = instr.sources
        self.operand_type = instr.type(1)
        self.count = self.operand_type.lanes
        self.mask = mask_of(instr)
        self.picks = {at: pick for at, pick in enumerate(self.mask) if pick >= 0}

    @property
    def is_regular(self) -> bool:
        return is_regular(self.type) and is_regular(self.operand_type)

    def start_of_run(self, length: int) -> int | None:
        """Where the aligned run of that many lanes starts that the result repeats."""
        starts = {pick - at % length for at, pick in self.picks.items()}
        return starts.pop() if len(starts) == 1 and min(starts) % length == 0 else None

    def strays(self, start: int) -> list[int]:
        """The result's lanes that do not continue the run from `start`."""
        return [at for at, pick in self.picks.items() if pick != start + at]

    def locate(self, pick: int) -> tuple[Reg, int]:
        return self.operands[pick // self.count], pick % self.count

    def extract(self, c: Combiner, pick: int) -> Reg:
        operand, lane = self.locate(pick)
        return c.extract_lane(operand, c.constant(S32, lane))

    def patch(self, c: Combiner, vector: Reg, places: list[int]) -> Reg:
        """Inserts the lanes that belong at those places."""
        for at in places:
            vector = c.insert_lane(vector, self.extract(c, self.picks[at]), c.constant(S32, at))
        return vector


class ShuffleCombines(Combines):
    def like(self, type: str, mask: list[int], first: str = "") -> Callable[[ShuffleMatch], ShuffleMatch]:
        """Declares a rule whose example shuffles two operands of that type. `first` may compute one of them."""
        element = type[type.index("s") :]
        example = f"SHUFFLE_VECTOR.v{len(mask)}{element}({first or f'a.{type}'}, b.{type}, {mask})"

        def declare(match: ShuffleMatch) -> ShuffleMatch:
            def match_defined(instr: Instr, c: Combiner) -> Rewrite:
                shuffle = Shuffle(instr)
                return match(shuffle, c) if shuffle.picks else None

            self.add(match.__name__, [G_SHUFFLE_VECTOR], match_defined, example)
            return match

        return declare
