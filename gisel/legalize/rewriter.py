"""What an action is given: a builder that stands before the instruction, and the target's answers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Final

from ..generic.builder import Builder
from ..generic.known_bits import known_bits, search_depth
from ..generic.opcodes import G_OR, G_PTR_ADD, G_TRUNC
from ..generic.queries import can_replace
from ..generic.reuse import Reuse
from ..mir.function import Function
from ..mir.instruction import FLAGS, Instr
from ..mir.opcode import Opcode
from ..mir.operands import Symbol
from ..mir.registers import Reg
from ..mir.types import Type, scalar
from .decisions import Decisions

if TYPE_CHECKING:
    from ..describe.target import Target

_DISJOINT: Final = FLAGS["disjoint"]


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
        self.adds_flags = decisions.legality.adds_flags
        self.memo: dict[Reg, Any] = {}
        self._disjoint_below: dict[Instr, int] = {}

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

    def piece_address(self, base: Reg, offset: int) -> Reg:
        """An address inside an access that starts at `base`. An offset of 0 builds nothing."""
        if not offset:
            return base
        distance = self.constant(scalar(base.type.bits), offset)
        return self.binary(
            G_PTR_ADD, base, distance, self.new(base.type), self._added(FLAGS["nuw"] | FLAGS["inbounds"])
        )

    def disjoint_or(self, lhs: Reg, rhs: Reg, to: Reg | None = None) -> Reg:
        """For values that never have a set bit in common."""
        return self.binary(G_OR, lhs, rhs, to, self._added(_DISJOINT))

    def drop_claims(self, instr: Instr) -> None:
        """For an instruction that is about to get undefined upper bits, with which these flags would make it poison."""
        if self.adds_flags and instr.flags & _DISJOINT:
            self._disjoint_below.setdefault(instr, instr.type(0).lane_bits)
        instr.flags &= ~(_DISJOINT | FLAGS["nuw"] | FLAGS["nsw"])

    def restore_disjoint(self) -> None:
        """Once the artifacts are gone, each new bit is often known to be zero in one of the inputs."""
        depth = search_depth(1)
        for instr, bits in self._disjoint_below.items():
            if instr.block is not None and instr.opcode is G_OR:
                zeros = known_bits(instr.reg(1), depth)[0] | known_bits(instr.reg(2), depth)[0]
                if (zeros >> bits).bit_count() == instr.type(0).lane_bits - bits:
                    instr.flags |= _DISJOINT

    def _added(self, flags: int) -> int:
        return flags if self.adds_flags else 0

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
