"""The words that selection patterns are written in. `docs/patterns.md` explains them with examples.

A pattern is plain data that names a target's instructions, classes and registers without holding them. So one row
can serve several cores, and no table is read before a row needs it.
"""

from __future__ import annotations

from ..describe.rule import Rule, vocabulary
from ..generic.opcodes import COPY, REG_SEQUENCE
from ..mir.opcode import Term
from ..mir.operands import Symbol, TableRef

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ..mir.builder import Inserter
    from ..mir.instruction import Instr
    from ..mir.memory import MemoryAccess
    from ..mir.opcode import Opcode
    from ..mir.operands import Operand
    from .matching import Match

vocabulary(__file__)


class Name:
    """Something of the target's, by kind and name. Calling an instruction's or intrinsic's name gives a `Term`."""

    __slots__ = ("kind", "name")

    def __init__(self, kind: str, name: str) -> None:
        self.kind = kind
        self.name = name

    def __call__(self, *inputs: object) -> Term:
        # A leading dot marks the name of an intrinsic that the table has yet to complete.
        is_short = self.kind == "intrinsic" and not self.name.startswith("llvm.")
        return Term(f".{self.name}" if is_short else self.name, inputs, None)

    def __repr__(self) -> str:
        return self.name


class _Namespace:
    def __init__(self, kind: str) -> None:
        self._kind = kind

    def __getitem__(self, name: str) -> Name:
        return Name(self._kind, name)

    def __getattr__(self, name: str) -> Name:
        return Name(self._kind, name)


op = _Namespace("instruction")
intrinsic = _Namespace("intrinsic")
cls = _Namespace("class")
reg = _Namespace("register")
sub = _Namespace("sub-register index")
bank = _Namespace("bank")


class Var:
    """A named operand. Calling it adds guards, all of which must hold; a set stands for any of its members.

    In the source a guard is a type, a `width`, a bank or a class. In a step it is the class to put the register in.
    """

    __slots__ = ("guards", "name")

    def __init__(self, name: str, guards: tuple[object, ...] = ()) -> None:
        self.name = name
        self.guards = guards

    def __call__(self, *guards: object) -> Var:
        return Var(self.name, self.guards + guards)

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.guards))})" if self.guards else self.name


def variables(names: str) -> list[Var]:
    return [Var(name) for name in names.split()]


REST = Var("...")
"""Stands for all remaining operands, as of a PHI."""


def width(*bits: int) -> frozenset[int]:
    """A guard: the type has one of these sizes."""
    return frozenset(bits)


class Constant:
    __slots__ = ("allowed", "is_indirect", "var")

    def __init__(self, var: Var | None, allowed: range | tuple[int, ...] | None, is_indirect: bool) -> None:
        self.var = var
        self.allowed = allowed
        self.is_indirect = is_indirect

    def __repr__(self) -> str:
        shown = ", ".join(repr(item) for item in (self.var, self.allowed) if item is not None)
        return f"{'known' if self.is_indirect else 'const'}({shown})"


def const(var: Var, allowed: range | tuple[int, ...] | None = None) -> Constant:
    """A `G_CONSTANT`, bound as an immediate. A pattern declines when it does not fit the operand that it goes to."""
    return Constant(var, allowed, False)


def known(value: Var | int, allowed: range | tuple[int, ...] | None = None) -> Constant:
    """A constant that may lie behind copies, extensions and truncations."""
    return Constant(value, allowed, True) if isinstance(value, Var) else Constant(None, (value,), True)


class Folded:
    """A nested match with options: look `through` these opcodes, and match only a value that is used `once`.

    `result` is the position of the matched result, and `name` binds its register. The effect of an `unordered`
    instruction may move past all others.
    """

    __slots__ = ("name", "once", "result", "term", "through", "unordered")

    def __init__(
        self,
        term: Term,
        through: Iterable[Opcode] = (),
        once: bool = False,
        result: int = 0,
        name: Var | None = None,
        unordered: bool = False,
    ) -> None:
        self.term = term
        self.through = tuple(through)
        self.once = once
        self.result = result
        self.unordered = unordered
        self.name = name

    def __repr__(self) -> str:
        return repr(self.term)


class Condition:
    """A named test of a whole match, for what guards on single operands cannot say."""

    __slots__ = ("name", "test")

    def __init__(self, name: str, test: Callable[[Match], bool]) -> None:
        self.name = name
        self.test = test

    def __repr__(self) -> str:
        return self.name


def accesses(*bits: int) -> Condition:
    """The matched load or store moves one of these numbers of bits."""
    name = f"an access of {' or '.join(map(str, bits))} bits"
    return Condition(name, lambda match: any(access.type.bits in bits for access in match.memory()))


class Derived:
    __slots__ = ("compute", "inputs", "name")

    def __init__(self, name: str, compute: Callable[..., Operand | int | None], inputs: tuple[Var, ...]) -> None:
        self.name = name
        self.compute = compute
        self.inputs = inputs

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(map(repr, self.inputs))})"


def transform(name: str, compute: Callable[..., Operand | int | None]) -> Callable[..., Derived]:
    """A way to compute an operand from matched ones, whose immediates arrive as ints. None declines the pattern."""
    return lambda *inputs: Derived(name, compute, inputs)


negated = transform("negated", lambda value: -value)


def relocated(address: Var, flags: str) -> Derived:
    """A symbol or a table's entry with these target flags."""

    def flagged(old: Symbol | TableRef) -> Operand:
        if isinstance(old, TableRef):
            return TableRef(old.table, old.index, old.offset, flags)
        return Symbol(old.name, old.is_external, old.offset, flags)

    return Derived("relocated", flagged, (address,))


class SubRegister:
    __slots__ = ("index", "whole")

    def __init__(self, whole: object, index: Name) -> None:
        self.whole = whole
        self.index = index

    def __repr__(self) -> str:
        return f"{self.whole}.{self.index}"


def part(whole: object, index: str) -> Term:
    """A copy of a sub-register."""
    return COPY(SubRegister(whole, sub[index]))


def join(regclass: Name, **parts: object) -> Term:
    """A `REG_SEQUENCE` of that class, from sub-registers by index name."""
    return REG_SEQUENCE(*(item for index, value in parts.items() for item in (value, sub[index]))).gives(regclass)


class Killed:
    """A step's input that is marked `killed`. Only for a new register that nothing else reads."""

    __slots__ = ("value",)

    def __init__(self, value: Term) -> None:
        self.value = value

    def __repr__(self) -> str:
        return f"killed {self.value}"


class Split:
    """As a step's result: a register whose sub-registers, by index name, are then copied out or split again."""

    __slots__ = ("parts", "regclass")

    def __init__(self, regclass: Name | None = None, /, **parts: Var | Split) -> None:
        self.regclass = regclass
        self.parts = parts

    def __repr__(self) -> str:
        return f"Split({', '.join(f'{index}={var}' for index, var in self.parts.items())})"


class Piece:
    """A load or store step that makes access `index` of the `count` equal ones into which the matched access falls."""

    __slots__ = ("count", "index", "term")

    def __init__(self, term: Term, index: int, count: int) -> None:
        self.term = term
        self.index = index
        self.count = count

    def __repr__(self) -> str:
        return repr(self.term)


class Accessing:
    """A step with this memory operand, for a source that has none of its own."""

    __slots__ = ("access", "term")

    def __init__(self, term: Term, access: MemoryAccess) -> None:
        self.term = term
        self.access = access

    def __repr__(self) -> str:
        return repr(self.term)


class Label:
    """As a step's input: a new assembler symbol, named `stem` and a number that counts through the file."""

    __slots__ = ("stem",)

    def __init__(self, stem: str) -> None:
        self.stem = stem

    def __repr__(self) -> str:
        return f"Label({self.stem})"


class Narrowing:
    """A step whose inputs get their classes in this order. That decides the copies when one register fills several."""

    __slots__ = ("order", "term")

    def __init__(self, term: Term, order: Iterable[Var]) -> None:
        self.term = term
        self.order = tuple(order)

    def __repr__(self) -> str:
        return repr(self.term)


class Tree:
    """A step and those nested in it, emitted as TableGen would.

    Later operands are computed first, results that nothing reads are marked dead, and each `part` and `join` infers
    the classes of its sub-registers.
    """

    __slots__ = ("term",)

    def __init__(self, term: Term) -> None:
        self.term = term

    def __repr__(self) -> str:
        return repr(self.term)


class Pattern(Rule):
    """Replaces what `source` matches by `steps`.

    `on` guards the first operand of the root. The registers that a step writes implicitly are marked dead, unless the
    pattern `keeps_status`. One that `hoists` puts its steps where a folded load stood, if it can.
    """

    def __init__(
        self,
        source: Term,
        *steps: Term | Piece | Accessing | Narrowing | Tree,
        on: object = (),
        where: Condition | Iterable[Condition] = (),
        keeps_status: bool = False,
        hoists: bool = False,
    ) -> None:
        terms = [step if isinstance(step, Term) else step.term for step in steps]
        chief = max((str(term.operation) for term in terms), key=len, default="nothing")
        super().__init__(f"{source.operation}->{chief}".lstrip("."))
        self.root = source
        self.steps = steps
        self.on = on if isinstance(on, tuple) else (on,)
        self.where = (where,) if isinstance(where, Condition) else tuple(where)
        self.keeps_status = keeps_status
        self.hoists = hoists


pattern = Pattern


class Preparation(Rule):
    """Rewrites generic code around each `root` instruction before any is selected, unless the flag `option` is false.

    `action` says whether it changed anything.
    """

    def __init__(self, root: Opcode, action: Callable[[Instr, Inserter], bool], option: str = "") -> None:
        super().__init__(action.__name__)
        self.root = root
        self.action = action
        self.option = option
