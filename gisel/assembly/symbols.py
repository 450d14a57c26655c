"""The assembler's symbols for a module's names, and the directives that give them a section and a binding."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from ..describe.target import Target
from ..errors import Error
from ..mir.data import Global
from ..mir.function import Module
from ..mir.read.words import read_name
from .words import quoted, written_name

LOCAL_PREFIX = ".L"
_VERBATIM_PREFIX = "\1"
_WEAK = ("weak", "weak_odr", "linkonce", "linkonce_odr", "extern_weak")


def globals_in(module: Module, target: Target) -> dict[str, Global]:
    """With those of a MIR file's embedded IR."""
    if module.globals or not module.ir:
        return module.globals
    from ..translate.data import read_embedded

    return read_embedded(module, target)[1]


class Symbols:
    """A name of the module keeps its symbol, and a generated label gives way to it.

    `names` has the name of each symbol that was asked for.
    """

    def __init__(self, module: Module, target: Target) -> None:
        self.globals = globals_in(module, target)
        self.names: dict[str, str] = {}
        self._module = module
        self._labels: set[str] = set()

    def of(self, name: str) -> str:
        """Without quotes."""
        known = self.globals.get(name)
        symbol = name.removeprefix(_VERBATIM_PREFIX) or name
        if known is None and symbol.startswith(LOCAL_PREFIX):
            raise Error(f"{quoted(name)} is not declared, and assembly keeps such names for its own labels")
        if known and known.linkage == "private" and symbol == name and not self._is_named(LOCAL_PREFIX + name):
            symbol = LOCAL_PREFIX + name
        self.names[symbol] = name
        return symbol

    def written(self, name: str, addend: int = 0) -> str:
        return written_name(self.of(name)) + (f"{addend:+}" if addend else "")

    def all_names(self) -> dict[str, str]:
        return {self.of(name): name for name in self.globals}

    def new_label(self, wanted: str) -> str:
        while wanted in self._labels or self._is_named(wanted) or self._is_private(wanted.removeprefix(LOCAL_PREFIX)):
            wanted += "_"
        self._labels.add(wanted)
        return written_name(wanted)

    def _is_named(self, symbol: str) -> bool:
        return symbol in self.globals or _VERBATIM_PREFIX + symbol in self.globals

    def _is_private(self, name: str) -> bool:
        return name in self.globals and self.globals[name].linkage == "private"

    def binding(self, known: Global) -> Iterator[str]:
        symbol = self.written(known.name)
        if known.linkage in _WEAK:
            yield f"\t.weak\t{symbol}"
        elif known.linkage not in ("private", "internal"):
            yield f"\t.globl\t{symbol}"
        yield from (f"\t.{word}\t{symbol}" for word in ("hidden", "protected") if word in known.attributes)

    def group(self, known: Global | None) -> str:
        """The name of its comdat, where the linker is to keep only one copy of that."""
        if known is None or "comdat" not in known.attributes:
            return ""
        stated = known.attributes["comdat"].lstrip("$ ")
        name = read_name(stated) if stated else known.name
        return "" if name in self._kept_comdats else name

    @cached_property
    def _kept_comdats(self) -> set[str]:
        return set(map(read_name, re.findall(r"(?m)^\s*\$(.+) = comdat nodeduplicate$", self._module.ir)))


def section(name: str, flags: str, kind: str = "progbits", group: str = "") -> str:
    if group:
        return f'\t.section\t{written_name(name)},"{flags}G",@{kind},{written_name(group)},comdat'
    return "\t.text" if (name, flags) == (".text", "ax") else f'\t.section\t{written_name(name)},"{flags}",@{kind}'


def aligning(alignment: int) -> str:
    return f"\t.p2align\t{alignment.bit_length() - 1}"
