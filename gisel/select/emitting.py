"""The result side of a pattern, ready to run: a flat list of steps over the places that a match has bound."""

from __future__ import annotations

from collections.abc import Callable

from ..generic.opcodes import COPY
from ..mir.builder import Inserter
from ..mir.instruction import Instr
from ..mir.memory import MemoryAccess
from ..mir.opcode import LOADS, SIDE_EFFECTS, STORES, ImmRange, Opcode
from ..mir.operands import Imm, IntConst, Operand, Verbatim
from ..mir.registers import DEAD, KILLED, Reg, RegClass, RegRef, SubRegIndex, register_in
from ..mir.types import NO_TYPE, scalar
from .matching import UNBOUND, Match


class Computation:
    """Fills a place before any step runs: an operand derived from others."""

    def __init__(self, text: str, place: int, compute: Callable[..., Operand | int | None], inputs: list[int]) -> None:
        self.text = text
        self.place = place
        self.compute = compute
        self.inputs = inputs

    def run(self, match: Match) -> bool:
        operands = [match.bound[place] for place in self.inputs]
        value = self.compute(*[operand.value if isinstance(operand, Imm) else operand for operand in operands])
        if value is not None:
            match.bound[self.place] = Imm(value) if isinstance(value, int) else value
        return value is not None


class StepOperand:
    """The operand at `place`, or `fixed` when that is -1.

    `declared` is the class that the instruction asks for, and `forced` one that the pattern does.
    """

    def __init__(self, place: int, fixed: Operand = UNBOUND) -> None:
        self.place = place
        self.fixed = fixed
        self.sub: SubRegIndex | None = None
        self.declared: RegClass | None = None
        self.forced: RegClass | None = None
        self.range: ImmRange | None = None
        self.label = ""
        self.is_killed = False
        self.is_dead = False

    def value(self, match: Match) -> Operand:
        return self.fixed if self.place < 0 else match.bound[self.place]


class Step:
    def __init__(self, opcode: Opcode, results: list[StepOperand], inputs: list[StepOperand]) -> None:
        self.opcode = opcode
        self.results = results
        self.inputs = inputs
        self.narrowing_order = list(range(len(inputs)))
        self.takes_rest = False
        self.piece = 0
        self.piece_count = 1
        self.memory: tuple[MemoryAccess, ...] = ()

    def misfit(self, match: Match) -> ImmRange | None:
        """The range of an operand whose immediate lies outside it."""
        for operand in self.inputs:
            if operand.range is not None:
                value = operand.value(match)
                if isinstance(value, Imm) and not operand.range.contains(value.value):
                    return operand.range
        return None

    def emit(self, match: Match, inserter: Inserter, status_is_dead: bool) -> None:
        results = [self._result(operand, match, inserter) for operand in self.results]
        inputs = [_input(operand, match) for operand in self.inputs]
        if self.takes_rest:
            inputs.extend(match.rest)
        copies_out: list[tuple[Operand, Reg]] = []
        for index, operand in enumerate(self.results):
            stand_in = _constrain(results[index], operand, match, inserter)
            if stand_in is not None:
                copies_out.append((results[index], stand_in))
                results[index] = stand_in
            _settle(results[index], match)
            result = results[index]
            if operand.is_dead and isinstance(result, Reg):
                results[index] = RegRef(result, DEAD)
        for index in self.narrowing_order:
            operand = self.inputs[index]
            stand_in = _constrain(inputs[index], operand, match, inserter)
            if stand_in is not None:
                inserter.insert(COPY, [stand_in], [_whole(inputs[index])])
                inputs[index] = stand_in if operand.sub is None else RegRef(stand_in, 0, operand.sub)
        inserter.insert(self.opcode, results, inputs, match.root.flags, self._memory(match), status_is_dead)
        for result, copied in reversed(copies_out):
            _settle(result, match)
            inserter.insert(COPY, [result], [copied])

    def _result(self, operand: StepOperand, match: Match, inserter: Inserter) -> Operand:
        value = operand.value(match)
        if value is not UNBOUND:
            return value
        temporary = inserter.function.new_reg(NO_TYPE)
        temporary.regclass = operand.forced or operand.declared or self._copied_class(match)
        match.bound[operand.place] = temporary
        return temporary

    def _copied_class(self, match: Match) -> RegClass | None:
        source = self.inputs[0]
        reg = register_in(source.value(match))
        whole = source.forced or (None if reg is None else match.classes.natural(reg))
        if whole is None or source.sub is None:
            return whole
        return match.classes.registers.sub_register_class(whole, source.sub)

    def _memory(self, match: Match) -> tuple[MemoryAccess, ...]:
        if self.memory or not self.opcode.traits & (LOADS | STORES | SIDE_EFFECTS):
            return self.memory
        if self.piece_count == 1:
            return match.memory()
        return tuple([self._piece_of(access) for access in match.memory()])

    def _piece_of(self, access: MemoryAccess) -> MemoryAccess:
        whole = access.type
        bits = whole.bits // self.piece_count
        type = whole.with_lanes(whole.lanes // self.piece_count) if whole.is_vector else scalar(bits)
        return access.piece(self.piece * bits // 8, type)


def _input(operand: StepOperand, match: Match) -> Operand:
    if operand.label:
        return Verbatim(f"<mcsymbol {match.context.new_label(operand.label)}>")
    value = operand.value(match)
    if isinstance(value, IntConst):
        return Imm(value.value)
    if operand.sub is not None:
        whole = register_in(value)
        assert whole is not None, "only a register has sub-registers"
        return RegRef(whole, 0, operand.sub)
    return RegRef(value, KILLED) if operand.is_killed and isinstance(value, Reg) else value


def _whole(operand: Operand) -> Operand:
    return operand.reg if isinstance(operand, RegRef) else operand


def _constrain(value: Operand, operand: StepOperand, match: Match, inserter: Inserter) -> Reg | None:
    """Narrow a register's class. Where that cannot be, returns a new register for a copy to or from it."""
    reg = register_in(value)
    if reg is None or not reg.is_virtual:
        return None
    wanted = operand.forced
    if wanted is not None and not match.classes.narrow(reg, wanted):
        return _new_in(wanted, inserter)
    if operand.declared is None or operand.sub is not None:
        return None
    wanted = match.classes.for_operand(reg, operand.declared)
    return None if match.classes.narrow(reg, wanted) else _new_in(wanted, inserter)


def _new_in(regclass: RegClass, inserter: Inserter) -> Reg:
    reg = inserter.function.new_reg(NO_TYPE)
    reg.regclass = regclass
    return reg


def _settle(result: Operand, match: Match) -> None:
    reg = register_in(result)
    if reg is not None and reg.is_virtual:
        reg.regclass = match.classes.natural(reg)


def settle_copy(copy: Instr, match: Match) -> None:
    """A copy asks nothing of its registers, so its result gets the class that goes with its bank."""
    _settle(copy.operands[0], match)
