"""The vocabulary of legality: a chain of rules for each opcode, tried from the top. See docs/legalizer.md."""

from __future__ import annotations

from importlib import import_module

from ..describe.rule import Rule, vocabulary
from ..mir.types import Type, scalar
from .conditions import (
    ALWAYS,
    Condition,
    about,
    element,
    is_pow2,
    is_scalar,
    is_vector,
    next_pow2,
    size_above,
    size_below,
    types_in,
)
from .query import Query, type_index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from ..describe.target import Target
    from ..mir.instruction import Instr
    from ..mir.opcode import Opcode
    from .rewriter import Rewriter

    Row = Type | tuple[Type, ...]
    NewType = Type | Callable[[Type, Query], Type]
    Custom = Callable[[Rewriter, Instr], object]

vocabulary(__file__)


class LegalityRule(Rule):
    """`action` is one of: legal, unsupported, widen, narrow, fewer, more, bitcast, lower, libcall, custom."""

    is_fallback = False

    def __init__(
        self, name: str, action: str, condition: Condition, index: int, to: NewType | None, custom: Custom | None
    ) -> None:
        super().__init__(name)
        self.action = action
        self.condition = condition
        self.index = index
        self.to = to
        self.custom = custom

    def new_type(self, query: Query) -> Type | None:
        """What the type at `index` becomes, for the actions that change a type."""
        if self.to is None or isinstance(self.to, Type):
            return self.to
        return self.to(query.types[self.index], query)


class Chain:
    """Each call adds a rule for all of the chain's opcodes. `of` names the operand whose type changes."""

    def __init__(self, rules: dict[Opcode, list[LegalityRule]], is_fallback: bool = False) -> None:
        self._rules = rules
        self._is_fallback = is_fallback

    def legal(self) -> Chain:
        return self._add("legal", "legal", ALWAYS)

    def legal_if(self, condition: Condition) -> Chain:
        return self._add("legal_if", "legal", condition)

    def legal_for(self, *rows: Row) -> Chain:
        return self._add("legal_for", "legal", types_in(*rows))

    def unsupported_if(self, condition: Condition) -> Chain:
        return self._add("unsupported_if", "unsupported", condition)

    def lower(self) -> Chain:
        return self._add("lower", "lower", ALWAYS)

    def lower_if(self, condition: Condition) -> Chain:
        return self._add("lower_if", "lower", condition)

    def lower_for(self, *rows: Row) -> Chain:
        return self._add("lower_for", "lower", types_in(*rows))

    def libcall(self) -> Chain:
        return self._add("libcall", "libcall", ALWAYS)

    def libcall_if(self, condition: Condition) -> Chain:
        return self._add("libcall_if", "libcall", condition)

    def libcall_for(self, *rows: Row) -> Chain:
        return self._add("libcall_for", "libcall", types_in(*rows))

    def custom(self, action: Custom) -> Chain:
        return self.custom_if(ALWAYS, action)

    def custom_if(self, condition: Condition, action: Custom) -> Chain:
        return self._add(action.__name__.lstrip("_"), "custom", condition, custom=action)

    def custom_for(self, rows: Sequence[Row], action: Custom) -> Chain:
        return self.custom_if(types_in(*rows), action)

    def widen_if(self, condition: Condition, to: NewType, of: str = "") -> Chain:
        return self._add("widen_if", "widen", condition, to, of)

    def narrow_if(self, condition: Condition, to: NewType, of: str = "") -> Chain:
        return self._add("narrow_if", "narrow", condition, to, of)

    def fewer_elements_if(self, condition: Condition, to: NewType, of: str = "") -> Chain:
        return self._add("fewer_elements_if", "fewer", condition, to, of)

    def more_elements_if(self, condition: Condition, to: NewType, of: str = "") -> Chain:
        return self._add("more_elements_if", "more", condition, to, of)

    def bitcast_if(self, condition: Condition, to: NewType, of: str = "") -> Chain:
        return self._add("bitcast_if", "bitcast", condition, to, of)

    def widen_to_pow2(self, at_least: int = 0, of: str = "") -> Chain:
        """Widens a scalar whose size is no power of two; the others stay, also those below `at_least`."""
        odd = about(of, "is a scalar whose size is no power of two", lambda t: t.is_scalar and not is_pow2(t.bits))
        return self._add("widen_to_pow2", "widen", odd, lambda t, _: scalar(max(next_pow2(t.bits), at_least)), of)

    def min_scalar(self, least: Type, of: str = "") -> Chain:
        return self._add("min_scalar", "widen", is_scalar(of) & size_below(least.bits, of), least, of)

    def max_scalar(self, most: Type, of: str = "") -> Chain:
        return self._add("max_scalar", "narrow", is_scalar(of) & size_above(most.bits, of), most, of)

    def clamp_scalar(self, least: Type, most: Type | None = None, of: str = "") -> Chain:
        """`min_scalar`, then `max_scalar`. With one type, every scalar becomes that type."""
        return self.min_scalar(least, of).max_scalar(most or least, of)

    def min_lanes(self, *least: Type, of: str = "") -> Chain:
        """Pads a vector that is shorter than the one listed with its element."""
        by_element = {type.element: type for type in least}
        text = f"is a vector shorter than {' or '.join(map(str, least))}"
        short = about(of, text, lambda type: type.is_vector and type.lanes < by_element.get(type.element, type).lanes)
        return self._add("min_lanes", "more", short, lambda type, _: by_element[type.element], of)

    def max_lanes(self, *most: Type, of: str = "") -> Chain:
        """Splits a vector that is longer than the one listed with its element."""
        by_element = {type.element: type for type in most}
        text = f"is a vector longer than {' or '.join(map(str, most))}"
        long = about(of, text, lambda type: type.lanes > by_element.get(type.element, type).lanes)
        return self._add("max_lanes", "fewer", long, lambda type, _: by_element[type.element], of)

    def scalarize(self, of: str = "") -> Chain:
        return self._add("scalarize", "fewer", is_vector(of), element, of)

    def scalarize_if(self, condition: Condition, of: str = "") -> Chain:
        return self._add("scalarize_if", "fewer", is_vector(of) & condition, element, of)

    def _add(
        self,
        verb: str,
        action: str,
        condition: Condition,
        to: NewType | None = None,
        of: str = "",
        custom: Custom | None = None,
    ) -> Chain:
        for opcode, rules in self._rules.items():
            stem = f"{opcode.name}.{verb}.{of}" if of else f"{opcode.name}.{verb}"
            stem = f"fallback.{stem}" if self._is_fallback else stem
            earlier = sum(rule.name.partition("#")[0] == stem for rule in rules)
            name = f"{stem}#{earlier + 1}" if earlier else stem
            rules.append(LegalityRule(name, action, condition, type_index(opcode, of), to, custom))
            rules[-1].is_fallback = self._is_fallback
        return self


class Legality:
    """A target's chains. Each of `modules` has a function `define(rules)`, which is given this table.

    Modules are imported in turn, and only until the wanted opcode has a chain. The first chain for an opcode counts,
    so a core lists its differences before what it shares. The modules in `fallback` add rules to the second tier.
    With `adds_flags`, generic actions mark what they build with the flags that hold of it, as LLVM 22 does.
    """

    def __init__(
        self, target: Target, modules: Sequence[str], fallback: Sequence[str] = (), *, adds_flags: bool = False
    ) -> None:
        self.target = target
        self.adds_flags = adds_flags
        self.fallback = fallback
        self._unread = list(modules)
        self._chains: dict[Opcode, list[LegalityRule]] = {}

    def __call__(self, *opcodes: Opcode) -> Chain:
        return Chain({each: self._chains.setdefault(each, []) for each in opcodes if each not in self._chains})

    def chain(self, opcode: Opcode) -> list[LegalityRule]:
        while opcode not in self._chains and self._unread:
            self.read(self._unread.pop(0))
        return self._chains.get(opcode, [])

    def put_first(self, opcode: Opcode, rules: Sequence[LegalityRule]) -> None:
        self._chains[opcode] = [*rules, *self.chain(opcode)]

    def __iter__(self) -> Iterator[LegalityRule]:
        while self._unread:
            self.read(self._unread.pop(0))
        return (rule for chain in self._chains.values() for rule in chain)

    def read(self, module: str) -> None:
        import_module(module, self.target.package).define(self)
