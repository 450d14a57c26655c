"""A target's patterns: read lazily, indexed by root, and turned into matchers and steps on first use."""

from __future__ import annotations

from importlib import import_module

from .classes import Classes
from .rows import Row
from .translation import Translator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from ..describe.target import Target
    from ..mir.opcode import Opcode
    from .patterns import Name, Pattern, Preparation


class PatternTable:
    """Each of `modules` has a function `patterns(target)`. The first pattern that matches is applied.

    A module is imported only when all before it have failed to match, so put the common ones first. `spellings` maps
    the names that patterns use to this target's own, and `intrinsic_prefix` completes the names of intrinsics.
    """

    def __init__(
        self,
        target: Target,
        modules: Sequence[str],
        intrinsic_prefix: str = "llvm.",
        spellings: Mapping[str, str] | None = None,
        preparations: Sequence[Preparation] = (),
    ) -> None:
        self.target = target
        self.classes = Classes(target.registers)
        self.preparations = preparations
        self.rows: dict[Opcode, list[Row]] = {}
        self._intrinsic_prefix = intrinsic_prefix
        self._spellings = spellings or {}
        self._unread = list(modules)
        self._by_root: dict[str, list[Pattern]] = {}
        self._translated: dict[Opcode, int] = {}

    def add(self, patterns: Iterable[Pattern], first: bool = False) -> None:
        """With `first`, these outrank all other patterns."""
        added: dict[str, list[Pattern]] = {}
        for pattern in patterns:
            added.setdefault(self._full_name(pattern.root.operation), []).append(pattern)
        for root, group in added.items():
            present = self._by_root.get(root, [])
            self._by_root[root] = group + present if first else present + group
        if first:
            self.rows.clear()
            self._translated.clear()

    def extend_rows(self, operation: Opcode) -> bool:
        """Append to `rows[operation]`, reading modules until one has more for it. False when none is left."""
        rows = self.rows.setdefault(operation, [])
        done = self._translated.get(operation, 0)
        while len(self._by_root.get(operation.own_name, ())) == done:
            if not self._read_next():
                return False
        fresh = self._by_root[operation.own_name][done:]
        rows += [row for pattern in fresh for row in Translator(pattern, self).rows()]
        self._translated[operation] = done + len(fresh)
        return True

    def all_patterns(self) -> list[Pattern]:
        """Those of one root stand in the order in which they are tried."""
        while self._read_next():
            pass
        return [pattern for group in self._by_root.values() for pattern in group]

    def operation(self, written: Opcode | str) -> Opcode:
        if not isinstance(written, str):
            return written
        name = self._full_name(written)
        return self.target.intrinsics[name] if name.startswith("llvm.") else self.target.opcodes[name]

    def resolve(self, name: Name) -> object:
        registers = self.target.registers
        finders: Mapping[str, Callable[[str], object]] = {
            "class": registers.find_class,
            "register": registers.physical.get,
            "sub-register index": registers.sub_indices.get,
            "bank": self.target.words.get,
        }
        found = finders[name.kind](self._spellings.get(name.name, name.name).lower())
        if found is None:
            raise KeyError(f"{self.target.name} has no {name.kind} named {name.name}")
        return found

    def _full_name(self, written: Opcode | str) -> str:
        if not isinstance(written, str):
            return written.name
        name = self._spellings.get(written, written)
        return self._intrinsic_prefix + name[1:] if name.startswith(".") else name

    def _read_next(self) -> bool:
        if not self._unread:
            return False
        self.add(import_module(self._unread.pop(0), self.target.package).patterns(self.target))
        return True
