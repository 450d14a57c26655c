"""What a combine is given: a builder that stands before the root, and answers about the function and the target."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..generic.builder import Builder
from ..generic.known_bits import Bits, known_bits, search_depth, sign_bits
from ..generic.queries import can_replace
from ..generic.reuse import Reuse
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import META
from ..mir.registers import NO_REG, Reg
from ..verify.dominance import Dominance

if TYPE_CHECKING:
    from ..describe.context import Context


class Combiner(Builder):
    """`memo` is for what rules find out about the function. It is emptied before each sweep over the whole function."""

    def __init__(self, function: Function, reuse: Reuse, context: Context) -> None:
        super().__init__(function, reuse)
        self.context = context
        self.target = context.target
        self.is_legalized = "legalized" in function.properties
        self.memo: dict[object, Any] = {}
        self._depth = search_depth(context.opt_level)
        self._dominance: Dominance | None = None

    def replace(self, result: Reg, value: Reg) -> None:
        """Gives the uses of a result to `value`. It leaves a copy only where they differ in bank or class."""
        if can_replace(result, value):
            result.replace_uses_with(value)
        else:
            self.copy(result, value)

    def erase(self, instr: Instr) -> None:
        """Building goes on where it was. Debug information that named its results then names no register."""
        if self.point is instr:
            self.point = instr.next
        instr.erase()
        for result in instr.results:
            if result.definition is None:
                for user in list(result.users):
                    if user.opcode.traits & META:
                        user.replace_reads(result, NO_REG)

    def dominates(self, above: Instr, below: Instr) -> bool:
        """An instruction dominates itself. No combine changes the edges between blocks."""
        if above.block is below.block:
            return not below.comes_before(above)
        if self._dominance is None:
            self._dominance = Dominance(self.function.post_order())
        return self._dominance.dominates(above.parent, below.parent)

    def known(self, reg: Reg) -> Bits:
        return known_bits(reg, self._depth)

    def sign_bits(self, reg: Reg) -> int:
        return sign_bits(reg, self._depth)
