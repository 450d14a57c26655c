"""Basic blocks: linked lists of instructions, numbered so that their order is cheap to ask."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from .instruction import Instr
from .opcode import FENCE, TERMINATOR
from .operands import Operand
from .registers import PhysReg

if TYPE_CHECKING:
    from .function import Function

_ORDER_GAP: Final = 1 << 24
_CERTAIN: Final = 1 << 31


class Block(Operand):
    """It stands in branches and PHIs as its own operand.

    `attributes` are the words in its header's parentheses. `probabilities` is empty or has one entry a successor.
    `number` is its position, and `shown_number` the one in its name.
    """

    __slots__ = (
        "attributes",
        "first",
        "function",
        "lane_masks",
        "last",
        "line",
        "live_ins",
        "name",
        "number",
        "predecessors",
        "probabilities",
        "shown_number",
        "successors",
    )

    def __init__(self, function: Function, number: int, name: str = "") -> None:
        self.function = function
        self.number = number
        self.shown_number = number
        self.name = name
        self.line = 0
        self.attributes: list[str] = []
        self.live_ins: list[PhysReg] = []
        self.lane_masks: dict[PhysReg, int] = {}
        self.successors: list[Block] = []
        self.probabilities: list[int] = []
        self.predecessors: list[Block] = []
        self.first: Instr | None = None
        self.last: Instr | None = None

    def instructions(self) -> list[Instr]:
        """A snapshot, so the block may change during a loop over it."""
        found = []
        instr = self.first
        while instr is not None:
            found.append(instr)
            instr = instr.next
        return found

    def first_terminator(self) -> Instr | None:
        """A fence may follow a jump, to mark the end of its delay slots."""
        found = None
        instr = self.last
        while instr is not None and instr.opcode.traits & (TERMINATOR | FENCE):
            found = instr if instr.opcode.traits & TERMINATOR else found
            instr = instr.previous
        return found

    def following(self) -> Block | None:
        """The next in the layout, which it may fall into."""
        blocks = self.function.blocks
        return blocks[self.number + 1] if self.number + 1 < len(blocks) else None

    def add_successor(self, successor: Block) -> None:
        self.successors.append(successor)
        successor.predecessors.append(self)

    def insert(self, instr: Instr, before: Instr | None = None) -> None:
        """Put a new instruction before another, or at the end."""
        self._splice_in(instr, before)
        instr.link_operands()
        if self.function.listener is not None:
            self.function.listener.inserted(instr)

    def remove(self, instr: Instr) -> None:
        if self.function.listener is not None:
            self.function.listener.removing(instr)
        instr.unlink_operands()
        self._splice_out(instr)

    def move(self, instr: Instr, before: Instr | None) -> None:
        """Bring an instruction here from any place in the function."""
        if instr is not before:
            instr.parent._splice_out(instr)
            self._splice_in(instr, before)

    def _splice_in(self, instr: Instr, before: Instr | None) -> None:
        after = self.last if before is None else before.previous
        instr.block = self
        instr.previous = after
        instr.next = before
        if after is None:
            self.first = instr
        else:
            after.next = instr
        if before is None:
            self.last = instr
            instr.order = 0 if after is None else after.order + _ORDER_GAP
            return
        before.previous = instr
        if after is None:
            instr.order = before.order - _ORDER_GAP
        elif before.order - after.order > 1:
            instr.order = (after.order + before.order) >> 1
        else:
            _spread_orders(after)

    def _splice_out(self, instr: Instr) -> None:
        if instr.previous is None:
            self.first = instr.next
        else:
            instr.previous.next = instr.next
        if instr.next is None:
            self.last = instr.previous
        else:
            instr.next.previous = instr.previous
        instr.block = None
        instr.previous = None
        instr.next = None

    def __repr__(self) -> str:
        return f"%bb.{self.shown_number}"


def normalized(weights: list[int]) -> list[int]:
    """Branch weights as probabilities, which LLVM counts in parts of 2**31."""
    total = sum(weights)
    if abs(total - _CERTAIN) <= len(weights):
        return weights
    return [(weight * _CERTAIN + total // 2) // total for weight in weights]


def _spread_orders(start: Instr) -> None:
    """Renumber the shortest run after `start` that has room for the square of its length.

    That is Dietz and Sleator's rule, which makes an insertion cost logarithmic time when amortized.
    """
    assert start.next is not None
    end = start.next.next
    count = 2
    while end is not None and end.order - start.order <= count * count:
        end = end.next
        count += 1
    gap = _ORDER_GAP if end is None else (end.order - start.order) // count
    order = start.order
    instr: Instr | None = start.next
    while instr is not None and instr is not end:
        order += gap
        instr.order = order
        instr = instr.next
