"""The Python API: parse MIR, run passes, print."""

from __future__ import annotations

import os
from collections.abc import Mapping

from .describe.context import Context
from .errors import Error, Source
from .inputs import Input, read_source
from .mir.write import print_function, print_module_header
from .pipeline import Pipeline, named_passes, standard_passes
from .verify import verify

__all__ = ["Error", "Program", "load", "parse"]


class Program:
    """The functions of one MIR file, for one target. `parse` and `load` make one."""

    def __init__(self, opened: Input) -> None:
        self._module = opened.module
        self._target = opened.target
        self._functions = list(opened.functions())
        for function in self._functions:
            if "failedISel" not in function.properties:
                verify(function, self._target, "")

    @property
    def target(self) -> str:
        return self._target.name

    @property
    def function_names(self) -> list[str]:
        return [function.name for function in self._functions]

    def run(
        self, *passes: str, opt_level: int = 2, verify: bool = True, options: Mapping[str, object] | None = None
    ) -> Program:
        """Runs the named passes in place, or the target's whole pipeline when none is named. Returns the program.

        `options` holds flags that steer passes, such as `{"regbankselect-greedy": True}`.
        """
        context = Context(self._target, opt_level, options)
        chosen = named_passes(passes, self._target) if passes else standard_passes(context)
        pipeline = Pipeline(context, chosen, verify_each=verify)
        for function in self._functions:
            for each in chosen:
                pipeline.run_pass(each, function)
        return self

    def to_mir(self, *, simplify: bool = False) -> str:
        """The text that the command line writes; `simplify` is its `-simplify-mir`."""
        header = print_module_header(self._module, self._target, self.function_names)
        return "".join([header, *(print_function(function, simplify) for function in self._functions)])

    def __str__(self) -> str:
        return self.to_mir()


def parse(text: str, triple: str = "", *, name: str = "<string>") -> Program:
    """Reads and verifies MIR text. `name` stands for the file in errors."""
    return Program(Input(Source(name, text.removeprefix("\ufeff").replace("\r\n", "\n")), triple))


def load(path: str | os.PathLike[str], triple: str = "") -> Program:
    """Reads and verifies a MIR file."""
    return Program(Input(read_source(os.fspath(path)), triple))
