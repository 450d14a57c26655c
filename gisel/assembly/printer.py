"""Prints a module as assembly, one function at a time."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping

from ..describe.syntax import syntax_of
from ..describe.target import Target
from ..mir.bundles import SCHEDULED
from ..mir.data import ADDRESS_BYTES, Global
from ..mir.function import Function, Module
from .code import Code
from .symbols import Symbols, aligning, section
from .variables import variable_lines
from .words import commented, quoted, shown_name

_TEXT = section(".text", "ax")


class Printer:
    """A file is the `header`, each `function`, and the `footer`. `options` has the flags that choose sections."""

    def __init__(self, module: Module, target: Target, options: Mapping[str, object] | None = None) -> None:
        self._options = options or {}
        self.symbols = Symbols(module, target)
        self._file = os.path.basename(module.source.name)
        self._target = target
        self._count = 0
        self._section = _TEXT

    def header(self) -> str:
        return _text([f"\t.file\t{quoted(self._file)}", _TEXT])

    def function(self, function: Function) -> str:
        if "failedISel" in function.properties:
            raise function.error(f"'{function.name}' is marked failedISel, so there is no assembly for it")
        if SCHEDULED not in function.properties:
            raise function.error(f"'{function.name}' is not scheduled, so there is no assembly for it")
        self._count += 1
        return _text(self._function(function, self._count - 1))

    def footer(self) -> str:
        variables = variable_lines(self.symbols, apart=bool(self._options.get("data-sections")))
        return _text([*variables, section(".note.GNU-stack", "")])

    def _function(self, function: Function, number: int) -> Iterator[str]:
        symbols, shown = self.symbols, shown_name(function.name)
        known = symbols.globals.get(function.name) or Global(function.name, 1, 1)
        symbol, group = symbols.written(function.name), symbols.group(known)
        suffix = f".{function.name}" if group or self._options.get("function-sections") else ""
        code, end = Code(function, number, symbols, self._target), symbols.new_label(f".Lfunc_end{number}")
        alignment = max(function.alignment, known.alignment, syntax_of(self._target).alignment)
        heading = [*symbols.binding(known), aligning(alignment), f"\t.type\t{symbol},@function"]
        yield from self._entering(section(known.attributes.get("section") or f".text{suffix}", "ax", group=group))
        yield commented(heading[0], f"-- Begin function {shown}")
        yield from (*heading[1:], commented(f"{symbol}:", f"@{shown}"))
        yield from code.lines()
        yield from (f"{end}:", f"\t.size\t{symbol}, {end}-{symbol}")
        for label, table in zip(code.tables, function.jump_tables, strict=True):
            yield from self._entering(section(f".rodata{suffix}", "a", group=group))
            yield from (aligning(ADDRESS_BYTES), f"{label}:", *(f"\t.word\t{code.labels[block]}" for block in table))
        yield commented("", "-- End function")

    def _entering(self, directive: str) -> Iterator[str]:
        if directive != self._section:
            self._section = directive
            yield directive


def _text(lines: Iterable[str]) -> str:
    return "\n".join(lines) + "\n"
