"""A target: its registers, opcodes and pipeline, and where to find the tables that each pass reads."""

from __future__ import annotations

from importlib import import_module
from importlib.util import find_spec

from ..mir.types import pointer
from .opcodes import OpcodeTable, range_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import TypeVar

    from .registers import RegisterFile

    Table = TypeVar("Table")


class Target:
    """Module names are relative to `package`. A table that it lacks comes from the package `family`.

    `words` gives signatures their short names for banks and types. `pipelines` lists pass names for -O0 and for the
    higher levels. `intrinsic_accesses` says, by a part of their names, which intrinsics get a memory operand for
    their first pointer: a "load" or a "store" of unknown size.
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
    ) -> None:
        self.name = name
        self.package = package
        self.family = family
        self.data_layout = data_layout
        self.pointer_bits = pointer_bits
        self.function_alignment = function_alignment
        self.registers = registers
        self.words = {"ptr": pointer(0, pointer_bits), **words}
        self.opcodes = OpcodeTable(self, ["gisel.generic.opcodes", *opcodes])
        self.intrinsics = OpcodeTable(self, [*intrinsics, "gisel.generic.intrinsics"])
        self.pipelines = pipelines
        self.intrinsic_accesses = intrinsic_accesses or {}
        self._tables: dict[str, object] = {}

    def meaning_of(self, word: str) -> object:
        """The type, bank, range or register class that a signature means by this word, if any."""
        return self.words.get(word) or self.registers.find_class(word.lower()) or range_named(word)

    def table(self, module: str, kind: type[Table]) -> Table:
        """What `build(target)` in the target's module of that name returns. It is imported and built on first use."""
        if module not in self._tables:
            is_own = not self.family or find_spec(f".{module}", self.package)
            self._tables[module] = import_module(f".{module}", self.package if is_own else self.family).build(self)
        table = self._tables[module]
        assert isinstance(table, kind), f"{self.package}.{module}.build must return a {kind.__name__}"
        return table

    def __repr__(self) -> str:
        return f"<Target {self.name}>"
