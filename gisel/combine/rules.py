"""The words that combines are written in.

A rule module has a `RULES = Combines()` and declares functions with it. Such a function is given the root instruction
and the `Combiner`, changes nothing, and answers with one of:

- `None`, to decline;
- a register that already holds the root's value;
- a function without arguments that does the rewrite. It may build the root's results anew, or return the register that
  takes their place; either way the engine erases the root. Or it changes instructions in place.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from importlib import import_module

from ..describe.rule import Rule, vocabulary
from ..mir.registers import Reg

Rewrite = Reg | Callable[[], object] | None

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..describe.context import Context
    from ..mir.function import Function
    from ..mir.instruction import Instr
    from ..mir.opcode import Opcode
    from .combiner import Combiner

    Match = Callable[[Instr, Combiner], Rewrite]

vocabulary(__file__)


class Combine(Rule):
    """`example` is code on which it fires, as `gisel.lint.examples` reads it. `only` names the targets it is for."""

    def __init__(self, name: str, roots: Sequence[Opcode], match: Match, example: str, only: Sequence[str]) -> None:
        super().__init__(name)
        self.roots = roots
        self.match = match
        self.example = example
        self.only = only


class Combines:
    """The rules of one module, in the order in which they are tried."""

    def __init__(self) -> None:
        self.rules: list[Combine] = []

    def add(self, name: str, roots: Sequence[Opcode], match: Match, example: str, only: Sequence[str] = ()) -> None:
        self.rules.append(Combine(name, roots, match, example, only))

    def on(self, *roots: Opcode, example: str, only: Sequence[str] = ()) -> Callable[[Match], Match]:
        """Makes the decorated function a rule of the same name."""

        def declare(match: Match) -> Match:
            self.add(match.__name__, roots, match, example, only)
            return match

        return declare


class CombinerPass:
    """`modules` are relative to `package`, and load on first use. `module:NAME` takes `NAME` in place of `RULES`."""

    def __init__(self, package: str, modules: Sequence[str], first: Sequence[Combine] = ()) -> None:
        self._first = first
        self._package = package
        self._modules = modules
        self._tables: dict[str, dict[Opcode, list[Combine]]] = {}

    def after(self, rules: Sequence[Combine]) -> CombinerPass:
        """Another pass, which tries those rules first."""
        return CombinerPass(self._package, self._modules, [*rules, *self._first])

    def rules(self, target_name: str) -> list[Combine]:
        found = list(self._first)
        for entry in self._modules:
            module, _, name = entry.partition(":")
            found += getattr(import_module(module, self._package), name or "RULES").rules
        return [rule for rule in found if not rule.only or target_name in rule.only]

    def run(self, function: Function, context: Context) -> None:
        from .engine import combine

        name = context.target.name
        if name not in self._tables:
            self._tables[name] = by_root(self.rules(name))
        combine(function, context, self._tables[name])


def by_root(rules: Sequence[Combine]) -> dict[Opcode, list[Combine]]:
    table: dict[Opcode, list[Combine]] = {}
    for rule in rules:
        for root in rule.roots:
            table.setdefault(root, []).append(rule)
    return table
