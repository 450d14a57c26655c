"""Reads assembly beside the module that it was made from, which knows the names, and what is only declared."""

from __future__ import annotations

from functools import cached_property

from ..describe.target import Target
from ..errors import Error, Source, did_you_mean
from ..mir.data import Global
from ..mir.function import Function, Module
from .printer import Printer
from .reader import read_assembly
from .symbols import Symbols, globals_in


class Foreign:
    """Another compiler's assembly for `origin`. `defined` has the globals that the text itself defines."""

    def __init__(self, source: Source, origin: Module, target: Target) -> None:
        symbols = Symbols(origin, target)
        module = read_assembly(source, target, symbols.all_names())
        self._source = source
        self.functions = {each.name: each for each in module.functions}
        self.defined = {name: each for name, each in module.globals.items() if each.linkage != "extern_weak"}
        module.globals = module.globals | symbols.globals | self.defined

    def function(self, name: str) -> Function:
        if name not in self.functions:
            raise Error(f"there is no function '{name}'{did_you_mean(name, self.functions)}", self._source)
        return self.functions[name]


class RoundTrip:
    """Gives what the printed text of a module's compiled functions says."""

    def __init__(self, origin: Module, target: Target) -> None:
        self._origin = origin
        self._target = target

    def code(self, function: Function) -> Function:
        """Its globals are still the origin's."""
        printer = Printer(self._origin, self._target)
        module = self._read(printer.function(function), f"'{function.name}'", printer)
        module.globals = printer.symbols.globals
        return module.functions[0]

    def code_and_data(self, function: Function) -> Function:
        read = self.code(function)
        read.module.globals = self._globals
        return read

    @cached_property
    def _globals(self) -> dict[str, Global]:
        printer = Printer(self._origin, self._target)
        read = self._read(printer.footer(), "the variables", printer).globals
        declared = {name: each for name, each in globals_in(self._origin, self._target).items() if _is_elsewhere(each)}
        return read | declared

    def _read(self, text: str, subject: str, printer: Printer) -> Module:
        return read_assembly(Source(f"<assembly of {subject}>", text), self._target, printer.symbols.names)


def _is_elsewhere(known: Global) -> bool:
    return known.linkage == "available_externally" or (known.initial is None and known.kind != "alias")
