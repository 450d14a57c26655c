"""What an action is given: a builder that stands before the instruction, and the target's answers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..generic.builder import Builder
from ..generic.opcodes import G_TRUNC
from ..generic.queries import can_replace
from ..generic.reuse import Reuse
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import Opcode
from ..mir.operands import Symbol
from ..mir.registers import Reg
from ..mir.types import Type
from .decisions import Decisions

if TYPE_CHECKING:
    from ..describe.target import Target


class Declined(Exception):
    """An action cannot handle this instruction. Raise it, with the reason, before building anything."""


class Rewriter(Builder):
    """An action either changes its instruction in place or defines the results anew; then the engine erases it.

    `memo` is for what the fallback tier finds out about values, and keeps from one action to the next.
    """

    def __init__(self, function: Function, reuse: Reuse | None, target: Target, decisions: Decisions) -> None:
        super().__init__(function, reuse)
        self.target = target
        self.decisions = decisions
        self.memo: dict[Reg, Any] = {}

    def action_for(self, opcode: Opcode, *types: Type) -> str:
        """What the target would do with that operation: "legal", "lower", "unsupported" and so on."""
        return self.decisions.about_types(opcode, list(types)).action

    def is_legal(self, opcode: Opcode, *types: Type) -> bool:
        return self.decisions.about_types(opcode, list(types)).is_legal

    def is_supported(self, opcode: Opcode, *types: Type) -> bool:
        return self.decisions.about_types(opcode, list(types)).action != "unsupported"

    def call_runtime(self, name: str, result: Reg | None, arguments: Sequence[Reg]) -> None:
        """Calls a function of the runtime library by the target's calling convention."""
        from ..calls.convention import CannotPass, Value
        from ..calls.lowering import lower_call

        values = [Value(each) for each in arguments]
        try:
            lower_call(self, self.target, Symbol(name, is_external=True), Value(result) if result else None, values)
        except CannotPass as refusal:
            raise Declined(str(refusal)) from None

    def convert_input(self, instr: Instr, index: int, conversion: Opcode, type: Type) -> None:
        """The instruction now reads that operand through a conversion to `type`."""
        instr.set_reg(index, self.build(conversion, type, [instr.reg(index)]))

    def convert_result(self, instr: Instr, type: Type, conversion: Opcode = G_TRUNC, index: int = 0) -> None:
        """The instruction now gives a `type`; a conversion after it gives the old result. Building goes on there."""
        old, new = instr.reg(index), self.new(type)
        self.step()
        self.build(conversion, old, [new])
        instr.set_reg(index, new)

    def replace(self, result: Reg, value: Reg) -> None:
        """Gives the uses of a result to `value`. It leaves a copy only where they differ in bank or class."""
        if can_replace(result, value):
            result.replace_uses_with(value)
        else:
            self.copy(result, value)

    def holding(self, count: Reg, number: int) -> Reg:
        """An unsigned count, extended if its type is too small to hold `number` too."""
        bits = number.bit_length()
        return count if bits <= count.type.lane_bits else self.zext(count.type.with_lane_bits(bits), count)

    def step(self) -> None:
        """Goes on building after the next instruction."""
        assert self.point is not None
        self.point = self.point.next
