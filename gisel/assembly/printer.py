"""Prints a module as assembly, one function at a time."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping

from ..describe.syntax import syntax_of
from ..describe.target import Target
from ..mir.bundles import SCHEDULED
from ..mir.data import ADDRESS_BYTES, Global
from ..mir.function import Function, Module
from .code import Code
from .symbols import Symbols, aligning, section
from .variables import variable_lines
from .words import commented, quoted, realigned, shown_name

_TEXT = section(".text", "ax")

# A function's text in parts, each after the directive of the section that it goes in.
Draft = list[tuple[str, str]]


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
        self._count += 1
        return self.placed(self.draft(function, self._count - 1))

    def footer(self) -> str:
        variables = variable_lines(self.symbols, apart=bool(self._options.get("data-sections")))
        return _text([*variables, section(".note.GNU-stack", "")])

    def draft(self, function: Function, number: int) -> Draft:
        """All that follows from the function and its position in the file, whatever stands before it."""
        if "failedISel" in function.properties:
            raise function.error(f"'{function.name}' is marked failedISel, so there is no assembly for it")
        if SCHEDULED not in function.properties:
            raise function.error(f"'{function.name}' is not scheduled, so there is no assembly for it")
        symbols, shown = self.symbols, shown_name(function.name)
        known = symbols.globals.get(function.name) or Global(function.name, 1, 1)
        symbol, group = symbols.written(function.name), symbols.group(known)
        suffix = f".{function.name}" if group or self._options.get("function-sections") else ""
        code, end = Code(function, number, symbols, self._target), symbols.new_label(f".Lfunc_end{number}")
        alignment = max(function.alignment, known.alignment, syntax_of(self._target).alignment)
        heading = [*symbols.binding(known), aligning(alignment), f"\t.type\t{symbol},@function"]
        lines = [commented(heading[0], f"-- Begin function {shown}"), *heading[1:]]
        lines += [commented(f"{symbol}:", f"@{shown}"), *code.lines(), f"{end}:", f"\t.size\t{symbol}, {end}-{symbol}"]
        parts = [(section(known.attributes.get("section") or f".text{suffix}", "ax", group=group), lines)]
        for label, table in zip(code.tables, function.jump_tables, strict=True):
            lines = [aligning(ADDRESS_BYTES), f"{label}:", *(f"\t.word\t{code.labels[block]}" for block in table)]
            parts.append((section(f".rodata{suffix}", "a", group=group), lines))
        lines.append(commented("", "-- End function"))
        return [(directive, _text(part)) for directive, part in parts]

    def label(self, name: str) -> str:
        return self.symbols.new_label(name)

    def placed(self, draft: Draft, relabelled: bool = False) -> str:
        """As the next text of the file. A draft is `relabelled` if shorter labels have replaced long ones in it."""
        pieces = []
        for directive, text in draft:
            if directive != self._section:
                self._section = directive
                pieces.append(f"{directive}\n")
            pieces.append(realigned(text) if relabelled else text)
        return "".join(pieces)


def _text(lines: Iterable[str]) -> str:
    return "\n".join(lines) + "\n"
