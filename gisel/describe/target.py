"""A target: its registers, opcodes and pipeline, and where to find the tables that each pass reads."""

from __future__ import annotations

import os
from importlib import import_module

from ..errors import Error
from ..mir.types import pointer
from .opcodes import OpcodeTable, range_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from types import ModuleType
    from typing import TypeVar

    from .passes import Pass
    from .registers import RegisterFile
    from .rule import Rule

    Table = TypeVar("Table")


class Target:
    """Module names are relative to `package`. A table that it lacks comes from the package `family`.

    `words` gives signatures their short names for banks and types. `pipelines` lists pass names for -O0 and for the
    higher levels. `intrinsic_accesses` says, by a part of their names, which intrinsics get a memory operand for
    their first pointer: a "load" or a "store" of unknown size. `passes` are its own, and `other_pass_names` maps
    further names to those or to the framework's. Its flags are in its modules `flags` and `tuning`.

    `s16_float` is the IR type that an `s16` stands for in a float instruction: "half" or "bfloat".

    Its code uses all its `features`. Without the `optional_features` among them in `-mattr`, the `llc` command refuses
    to compile. IR for another `abi` is refused.

    `loaded` has the paths of the files whose rules were added to it.
    """

    def __init__(
        self,
        name: str,
        package: str,
        *,
        data_layout: str,
        pointer_bits: int,
        function_alignment: int,
        registers: RegisterFile,
        words: Mapping[str, object],
        opcodes: Sequence[str],
        intrinsics: Sequence[str],
        pipelines: tuple[Sequence[str], Sequence[str]],
        intrinsic_accesses: Mapping[str, str] | None = None,
        family: str = "",
        s16_float: str = "half",
        passes: Sequence[Pass] = (),
        other_pass_names: Mapping[str, str] | None = None,
        features: Sequence[str] = (),
        optional_features: Sequence[str] = (),
        abi: str = "",
    ) -> None:
        self.name = name
        self.package = package
        self.family = family
        self.s16_float = s16_float
        self.data_layout = data_layout
        self.pointer_bits = pointer_bits
        self.function_alignment = function_alignment
        self.registers = registers
        self.words = {"ptr": pointer(0, pointer_bits), **words}
        self.opcodes = OpcodeTable(self, ["gisel.generic.opcodes", *opcodes])
        self.intrinsics = OpcodeTable(self, [*intrinsics, "gisel.generic.intrinsics"])
        self.pipelines = pipelines
        self.intrinsic_accesses = intrinsic_accesses or {}
        self.passes = {each.name: each for each in passes}
        self.other_pass_names = other_pass_names or {}
        self.features = features
        self.optional_features = optional_features
        self.abi = abi
        self.loaded: Sequence[str] = ()
        self._tables: dict[str, object] = {}

    def copy(self) -> Target:
        """One with tables of its own, all still unread. The registers are shared."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), passes=dict(self.passes), _tables={})
        twin.opcodes, twin.intrinsics = self.opcodes.unread_copy(twin), self.intrinsics.unread_copy(twin)
        return twin

    def meaning_of(self, word: str) -> object:
        """The type, bank, range or register class that a signature means by this word, if any."""
        return self.words.get(word) or self.registers.find_class(word.lower()) or range_named(word)

    def overrides(self, rule: Rule, other: Rule) -> bool:
        """Whether `rule` was loaded in order to come before rules such as `other`."""
        return rule.file != other.file and os.path.abspath(rule.file) in self.loaded

    def find_module(self, name: str) -> ModuleType | None:
        """Its own of that name, or its family's."""
        for package in filter(None, (self.package, self.family)):
            try:
                return import_module(f"{package}.{name}")
            except ModuleNotFoundError as missing:
                if not f"{package}.{name}.".startswith(f"{missing.name}."):
                    raise
        return None

    def table(self, module: str, kind: type[Table]) -> Table:
        """What `build(target)` in the target's module of that name returns. It is imported and built on first use."""
        if module not in self._tables:
            found = self.find_module(module)
            if found is None or not hasattr(found, "build"):
                wanted = f"{self.package}.{module}.build(target) would return a {kind.__name__}"
                raise Error(f"the target {self.name} has no '{module}' table", notes=[wanted])
            self._tables[module] = found.build(self)
        table = self._tables[module]
        if not isinstance(table, kind):
            raise Error(f"{self.package}.{module}.build must return a {kind.__name__}, not a {type(table).__name__}")
        return table

    def __repr__(self) -> str:
        return f"<Target {self.name}>"
