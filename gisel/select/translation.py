"""Turns a pattern, which is data, into the matchers and steps that run."""

from __future__ import annotations

from itertools import product

from ..generic.opcodes import G_CONSTANT
from ..mir.opcode import COMMUTES, Opcode, Slot, Term
from ..mir.operands import Imm, Operand
from ..mir.registers import RegClass, SubRegIndex
from .emitting import Computation, Step, StepOperand
from .matching import ConstantMatcher, ExactMatcher, InstrMatcher, Matcher, RegisterMatcher
from .patterns import (
    REST,
    Accessing,
    Constant,
    Derived,
    Folded,
    Killed,
    Label,
    Name,
    Narrowing,
    Pattern,
    Piece,
    Split,
    SubRegister,
    Tree,
    Var,
    part,
)
from .rows import Row
from .trees import arrange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .table import PatternTable


class Translator:
    """Every variable and temporary of the pattern gets a place: an index into `Match.bound`."""

    def __init__(self, pattern: Pattern, table: PatternTable) -> None:
        self.pattern = pattern
        self.table = table
        self.places: dict[str, int] = {}
        self.root_results = self._results_of(pattern.root, "result")
        self.computations: list[Computation] = []
        self.steps: list[Step] = []

    def rows(self) -> list[Row]:
        first = self._register(Var("", self.pattern.on), "the first operand") if self.pattern.on else None
        roots = self._instructions(self.pattern.root.gives(*self.root_results), "")
        return [Row(self.pattern, self.places, first, root, self.make_steps) for root in roots]

    def make_steps(self) -> tuple[list[Computation], list[Step]]:
        if not self.steps:
            for written in self.pattern.steps:
                start = len(self.steps)
                self._step(written.term if isinstance(written, Tree) else written, self.root_results)
                if isinstance(written, Tree):
                    self.steps[start:] = arrange(self.steps[start:], self.table.target.registers)
        return self.computations, self.steps

    def _place(self, var: Var) -> int:
        return self.places.setdefault(var.name, len(self.places)) if var.name else -1

    def _temporary(self) -> Var:
        var = Var(f"temporary {len(self.places)}")
        self._place(var)
        return var

    def _results_of(self, term: Term, prefix: str) -> tuple[object, ...]:
        if term.results is not None:
            return term.results
        return tuple(Var(prefix and f"{prefix} {slot.name}") for slot in self.table.operation(term.operation).results)

    def _instructions(self, term: Term, context: str) -> list[InstrMatcher]:
        """One matcher for each order of the commutative operands in and below this term."""
        operation = self.table.operation(term.operation)
        results = [
            self._operand(result, self._label(operation, operation.results, position))[0]
            for position, result in enumerate(self._results_of(term, ""))
        ]
        inputs = [operand for operand in term.inputs if operand is not REST]
        matchers = []
        for order in [inputs, inputs[::-1]] if _commutes(operation, inputs) else [inputs]:
            labels = [self._label(operation, operation.inputs, position) for position in range(len(order))]
            for choice in product(*map(self._operand, order, labels)):
                wants = f"{context} is not from a foldable {operation}" if context else "the operands differ in number"
                matchers.append(InstrMatcher(wants, operation, results, list(choice)))
                matchers[-1].takes_rest = len(inputs) < len(term.inputs)
        return matchers

    @staticmethod
    def _label(operation: Opcode, slots: list[Slot], position: int) -> str:
        return f"{slots[min(position, len(slots) - 1)].name} of {operation}" if slots else f"an operand of {operation}"

    def _operand(self, written: object, label: str) -> list[Matcher]:
        if isinstance(written, Var):
            return [self._register(written, label)]
        if isinstance(written, int):
            return [ConstantMatcher(f"{label} is not the constant {written}", -1, (written,), True)]
        if isinstance(written, Constant):
            place = -1 if written.var is None else self._place(written.var)
            wants = f"{label} is not a constant" + (f" in {written.allowed}" if written.allowed else "")
            return [ConstantMatcher(wants, place, written.allowed, written.is_indirect)]
        if isinstance(written, Operand):
            return [ExactMatcher(f"{label} is not {getattr(written, 'name', written)}", written)]
        folded = Folded(written) if isinstance(written, Term) else written
        if not isinstance(folded, Folded):
            raise TypeError(f"{self.pattern}: {written!r} cannot be matched")
        matchers = self._instructions(folded.term, label)
        for matcher in matchers:
            matcher.through, matcher.once, matcher.result = folded.through, folded.once, folded.result
            matcher.unordered = folded.unordered
            matcher.place = -1 if folded.name is None else self._place(folded.name)
        return list(matchers)

    def _register(self, var: Var, label: str) -> Matcher:
        if not var.guards:
            return Matcher(f"{label} is not the same {var} as before", self._place(var))
        guards = [[self._resolved(each) for each in _alternatives(guard)] for guard in var.guards]
        wants = " in ".join(" or ".join(sorted(map(_describe, alternatives))) for alternatives in guards)
        return RegisterMatcher(f"{label} is not {wants}", self._place(var), guards)

    def _resolved(self, written: object) -> object:
        return self.table.resolve(written) if isinstance(written, Name) else written

    def _step(self, written: Term | Piece | Accessing | Narrowing, unnamed: tuple[object, ...]) -> list[StepOperand]:
        """Append a step after those nested in it. The results that it does not name are taken from `unnamed`."""
        term = written if isinstance(written, Term) else written.term
        opcode = self.table.operation(term.operation)
        inputs = [self._input(operand) for operand in term.inputs if operand is not REST]
        results, splits = [], []
        for position, result in enumerate([None] * len(opcode.results) if term.results is None else term.results):
            if isinstance(result, Split):
                splits.append((whole := self._temporary(), result))
                result = whole(result.regclass) if result.regclass else whole
            elif result is None or (isinstance(result, Name) and result.kind == "class"):
                var = unnamed[position] if position < len(unnamed) else self._temporary()
                assert isinstance(var, Var)
                result = Var(var.name, () if result is None else (result,))
            results.append(self._input(result))
        for operand, slot in zip(results + inputs, opcode.results + opcode.inputs, strict=False):
            operand.declared, operand.range = slot.regclass, slot.range
        step = Step(opcode, results, inputs)
        step.takes_rest = len(inputs) < len(term.inputs)
        if isinstance(written, Piece):
            step.piece, step.piece_count = written.index, written.count
        if isinstance(written, Accessing):
            step.memory = (written.access,)
        if isinstance(written, Narrowing):
            places = [operand.place for operand in inputs]
            first = [places.index(self._place(var)) for var in written.order]
            step.narrowing_order = first + [index for index in step.narrowing_order if index not in first]
        self.steps.append(step)
        for whole, split in splits:
            for index, var in split.parts.items():
                self._step(part(whole, index).gives(var), ())
        return results

    def _input(self, written: object) -> StepOperand:
        written = self._resolved(written)
        if isinstance(written, Var):
            operand = StepOperand(self._place(written))
            classes = [guard for guard in map(self._resolved, written.guards) if isinstance(guard, RegClass)]
            operand.forced = classes[-1] if classes else None
            return operand
        if isinstance(written, int | Operand):
            return StepOperand(-1, Imm(written) if isinstance(written, int) else written)
        if isinstance(written, Term | Piece | Narrowing):
            first = self._step(written, ())[0]
            return StepOperand(first.place, first.fixed)
        if isinstance(written, Killed):
            operand = self._input(written.value)
            operand.is_killed = True
            return operand
        if isinstance(written, Label):
            operand = StepOperand(-1)
            operand.label = written.stem
            return operand
        if isinstance(written, SubRegister):
            operand, index = self._input(written.whole), self.table.resolve(written.index)
            assert isinstance(index, SubRegIndex)
            operand.sub = index
            return operand
        if not isinstance(written, Derived):
            raise TypeError(f"{self.pattern}: {written!r} cannot be an operand")
        place = self._place(self._temporary())
        self.computations.append(
            Computation(repr(written), place, written.compute, [*map(self._place, written.inputs)])
        )
        return StepOperand(place)


def _commutes(operation: Opcode, inputs: list[object]) -> bool:
    """As in LLVM, a constant is looked for only where the pattern has it."""
    if not operation.has(COMMUTES) or any(map(_is_constant, inputs)):
        return False
    return not all(isinstance(operand, Var) and not operand.guards for operand in inputs)


def _is_constant(written: object) -> bool:
    return isinstance(written, int | Constant) or (isinstance(written, Folded) and written.term.operation is G_CONSTANT)


def _alternatives(guard: object) -> Iterable[object]:
    return guard if isinstance(guard, set | frozenset | list) else [guard]


def _describe(guard: object) -> str:
    return f"{guard} bits wide" if isinstance(guard, int) else repr(guard)
