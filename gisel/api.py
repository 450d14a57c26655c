"""The Python API: parse MIR or LLVM IR, run passes, print, execute and check."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from .describe.context import Context
from .errors import Error, Source
from .inputs import Input, read_source
from .mir.function import Function
from .mir.write import print_function, print_module_header
from .pipeline import Pipeline, named_passes, standard_passes
from .registry import ends_in_assembly
from .verify import verify

if TYPE_CHECKING:
    from .check.verdicts import Verdict
    from .emulate.plain import Argument, Outcome

__all__ = ["Error", "Program", "load", "parse"]

Path = str | os.PathLike[str]


class Program:
    """The functions of one file, for one target. `parse` and `load` make one."""

    def __init__(self, opened: Input) -> None:
        self._opened = opened
        self._history: list[Pipeline] = []
        self._read_back: dict[str, Function] = {}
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
        pipeline = self._pipeline(passes, opt_level, verify, options)
        self._translate_for(opt_level)
        for function in self._functions:
            for each in pipeline.passes:
                pipeline.run_pass(each, function)
        self._history.append(pipeline)
        self._read_back.clear()
        return self

    def check(
        self,
        *passes: str,
        samples: int = 1024,
        seed: int = 0,
        opt_level: int = 2,
        options: Mapping[str, object] | None = None,
    ) -> list[Verdict]:
        """What `gisel check` says of each function, from its present form through these passes. Nothing is changed."""
        from .check.checker import check_passes
        from .check.trial import Sampling

        pipeline = self._pipeline(passes, opt_level, True, options)
        return [check_passes(name, self._copy, pipeline, Sampling(samples, seed)) for name in self.function_names]

    def call(self, function: str, *arguments: Argument) -> Outcome:
        """Runs a function, in its present form, in the emulator. The arrays that are passed stay as they are.

        After the pipeline's last pass, what runs is the text of `to_assembly`.
        """
        return self.call_each(function, [arguments])[0]

    def call_each(self, function: str, samples: Iterable[Sequence[Argument]]) -> list[Outcome]:
        """The same for many lists of arguments at once."""
        from .emulate.plain import Runner

        functions = {each.name: each for each in self._functions}
        if function not in functions:
            raise self._opened.unknown_function(function)
        if self._is_compiled:
            functions = self._assembled()
        stated = self._opened.function(function) if self._history else None
        return Runner(functions[function], self._target, functions.get, interface_from=stated).run(list(samples))

    @property
    def _is_compiled(self) -> bool:
        return any(pipeline.emits_assembly for pipeline in self._history)

    def _assembled(self) -> dict[str, Function]:
        from .assembly.linking import Foreign

        if not self._read_back:
            source = Source(f"<assembly of {self._module.source.name}>", self.to_assembly())
            self._read_back = Foreign(source, self._module, self._target).functions
        return self._read_back

    def _pipeline(
        self, passes: Sequence[str], opt_level: int, verify: bool, options: Mapping[str, object] | None
    ) -> Pipeline:
        context = Context(self._target, opt_level, options)
        chosen = named_passes(passes, self._target) if passes else standard_passes(context)
        is_last = [each.name for each in chosen[-1:]] == [self._target.pipelines[0][-1]]
        return Pipeline(context, chosen, verify_each=verify, emits_assembly=is_last and ends_in_assembly(self._target))

    def _translate_for(self, opt_level: int) -> None:
        """The first run's level is also the translator's."""
        if self._opened.is_ir and not self._history and opt_level != self._opened.opt_level:
            self._opened.opt_level = opt_level
            self._functions = list(self._opened.functions())

    def _copy(self, name: str) -> Function | None:
        if function := self._opened.function(name):
            for pipeline in self._history:
                pipeline.run(function)
        return function

    def to_mir(self, *, simplify: bool = False) -> str:
        """The text that the command line writes where it stops at a pass; `simplify` is its `-simplify-mir`."""
        header = print_module_header(self._module, self._target, self.function_names)
        return "".join([header, *(print_function(function, simplify) for function in self._functions)])

    def to_assembly(self) -> str:
        """The text that the command line writes after the whole pipeline, which must have been run."""
        from .assembly import Printer

        if not ends_in_assembly(self._target):
            raise Error(f"the pipeline of {self.target} ends in MIR", notes=["to_mir() gives it"])
        if not self._is_compiled:
            raise Error("there is no assembly before the pipeline's last pass", notes=["call run() first"])
        printer = Printer(self._module, self._target, self._history[-1].context.options)
        return "".join([printer.header(), *map(printer.function, self._functions), printer.footer()])

    def __str__(self) -> str:
        return self.to_mir()


def parse(text: str, triple: str = "", *, name: str = "<string>", rules: Path | Sequence[Path] = ()) -> Program:
    """Reads and verifies the text of MIR or LLVM IR. `name` stands for the file in errors.

    `rules` names Python files, as `-load` does. They hold for this program only.
    """
    return Program(Input(Source(name, text.removeprefix("\ufeff").replace("\r\n", "\n")), triple, load=_paths(rules)))


def load(path: Path, triple: str = "", *, rules: Path | Sequence[Path] = ()) -> Program:
    """Reads and verifies a file of MIR, LLVM IR or bitcode."""
    return Program(Input(read_source(os.fspath(path)), triple, load=_paths(rules)))


def _paths(given: Path | Sequence[Path]) -> list[str]:
    return [os.fspath(each) for each in ([given] if isinstance(given, str | os.PathLike) else given)]
