"""Gives the functions of a file of IR as generic MIR, as `gisel.mir.read.Reader` gives those of a MIR file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..errors import Error, Source
from ..faults import internal_error
from ..mir.function import Function, Module
from .data import globals_of
from .functions import translate
from .module import IRModule

if TYPE_CHECKING:
    from ..describe.target import Target


def stated_triple(source: Source) -> str:
    stated = re.search(r'(?m)^[ \t]*target\s+triple\s*=\s*"([^"]*)"', source.text)
    return stated[1] if stated else ""


class IRReader:
    def __init__(self, source: Source, triple: str, target: Target) -> None:
        self._ir = IRModule(source, target)
        self.module = Module(source, triple, self._ir.text)
        self.module.globals = globals_of(self._ir)
        self.function_names = self._ir.function_names

    def function(self, index: int, opt_level: int) -> Function:
        """Each call gives a fresh copy."""
        name = self.function_names[index]
        function = Function(self.module, name, self._ir.lines.of(name))
        try:
            translate(self._ir, function, opt_level)
        except Error:
            raise
        except Exception as failure:
            error = internal_error(failure, f"in the pass 'irtranslator' on function '{name}'")
            raise function.error(error.message, notes=error.notes) from failure
        return function
