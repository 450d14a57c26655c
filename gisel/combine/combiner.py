"""What a combine is given: a builder that stands before the root, and answers about the function and the target."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from ..errors import Error
from ..generic.builder import Builder
from ..generic.known_bits import Bits, known_bits, search_depth, sign_bits
from ..generic.opcodes import G_CONSTANT, G_IMPLICIT_DEF, G_PHI
from ..generic.queries import can_replace
from ..generic.reuse import Reuse
from ..legalize.decisions import Decisions
from ..legalize.query import Query
from ..mir.data import Global
from ..mir.dominance import Dominance
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import META, Opcode
from ..mir.registers import NO_REG, Reg
from ..mir.types import Type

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
        self._has_read_ir = False
        self._dominance: Dominance | None = None
        self._decisions: Decisions | None = None

    def allows(self, opcode: Opcode, *types: Type) -> bool:
        """Whether a rule may build that operation: after the legalizer it must be legal."""
        return not self.is_legalized or self._legality().about_types(opcode, list(types)).is_legal

    def allows_access(self, query: Query) -> bool:
        return not self.is_legalized or self._legality().decide(query).is_legal

    def allows_constant(self, type: Type) -> bool:
        return not self.is_legalized or (not type.is_vector and self.allows(G_CONSTANT, type))

    def as_constant(self, result: Reg, value: int) -> Callable[[], object] | None:
        """The rewrite that makes a result that constant, where the target has such constants."""
        return (lambda: self.constant(result, value)) if self.allows_constant(result.type) else None

    def as_undefined(self, result: Reg) -> Callable[[], object] | None:
        return (lambda: self.undef(result)) if self.allows(G_IMPLICIT_DEF, result.type) else None

    def as_copy(self, result: Reg, value: Reg) -> Callable[[], object]:
        return lambda: self.copy(result, value)

    def is_enabled(self, flag: str) -> bool:
        """For a switch of the command line that is on unless it is turned off."""
        return bool(self.context.options.get(flag, True))

    def global_named(self, name: str) -> Global | None:
        """A MIR file's embedded IR is read only now. IR that cannot be read tells nothing."""
        module = self.function.module
        if module.ir and not module.globals and not self._has_read_ir:
            from ..translate.data import read_embedded

            self._has_read_ir = True
            with suppress(Error):
                module.globals.update(read_embedded(module, self.target)[1])
        return module.globals.get(name)

    def after_definition(self, instr: Instr) -> None:
        """Goes on building at the first place after it that is not among PHIs."""
        self.after(instr)
        while self.point is not None and self.point.opcode is G_PHI:
            self.point = self.point.next

    def _legality(self) -> Decisions:
        if self._decisions is None:
            from ..legalize.rules import Legality

            self._decisions = Decisions(self.target.table("legality", Legality))
        return self._decisions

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
