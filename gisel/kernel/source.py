"""A kernel's Python source, and errors that point into it."""

from __future__ import annotations

import ast
import inspect
import linecache
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FunctionType

from ..errors import Error, Source
from .types import Numbers, Pointer, Type

_PACKAGE = __name__.partition(".")[0]


class Definition:
    """`outer` has the names that the function sees around it, as they were when it was defined."""

    def __init__(self, function: Callable[..., object]) -> None:
        if not isinstance(function, FunctionType) or function.__name__ == "<lambda>":
            raise Error(f"a kernel is a function written with 'def', not {function!r}")
        code = function.__code__
        self.function, self.file = function, code.co_filename
        try:
            lines, first = inspect.getsourcelines(code)
        except OSError:
            raise Error(f"cannot read the source of '{function.__name__}'; define the kernel in a file") from None
        # Under a header, an indented function parses with its columns unchanged.
        is_indented = lines[0][0].isspace()
        tree = ast.increment_lineno(ast.parse("if 1:\n" * is_indented + "".join(lines)), first - 1 - is_indented)
        self.node = next(each for each in ast.walk(tree) if isinstance(each, (ast.FunctionDef, ast.AsyncFunctionDef)))
        self.locals = (*code.co_varnames, *code.co_cellvars)
        self.outer = dict(function.__globals__)
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            with suppress(ValueError):
                self.outer[name] = cell.cell_contents

    def types(self) -> tuple[dict[str, Type], Type | None]:
        """Those of the parameters and of the result."""
        arguments, annotations = self.node.args, self.function.__annotations__
        for each in filter(None, (arguments.vararg, *arguments.kwonlyargs, arguments.kwarg)):
            with self.blaming(each):
                raise Error("a kernel has only positional parameters")

        def declared(name: str, what: str, node: ast.arg | ast.expr) -> Type:
            with self.blaming(node):
                type = annotations.get(name)
                if isinstance(type, str):
                    type = eval(type, {**self.outer, "__name__": __name__})
                if not isinstance(type, Type):
                    raise Error(f"{what} needs a kernel type, such as int32 or ptr[int32]")
                if not isinstance(type, (Numbers, Pointer)):
                    raise Error(f"{what} cannot be {type}; pass a ptr[{type}]")
                return type

        parameters = {x.arg: declared(x.arg, f"'{x.arg}'", x) for x in (*arguments.posonlyargs, *arguments.args)}
        if self.node.returns is None or annotations.get("return") in (None, "None"):
            return parameters, None
        return parameters, declared("return", "the result", self.node.returns)

    @contextmanager
    def blaming(self, node: ast.stmt | ast.expr | ast.arg) -> Iterator[None]:
        """Any failure becomes an error at the innermost line of the user's that was running, or else at `node`."""
        try:
            yield
        except Exception as failure:
            if isinstance(failure, Error) and failure.source is not None:
                raise
            file, line, column = self.file, node.lineno, node.col_offset
            frames = traceback.walk_tb(failure.__traceback__)
            for (frame, _), summary in zip(frames, traceback.extract_tb(failure.__traceback__), strict=True):
                package = frame.f_globals.get("__name__", "").partition(".")[0]
                if package not in (_PACKAGE, "contextlib", "llvmlite", "numpy"):
                    file, line, column = summary.filename, summary.lineno or 1, summary.colno or 0
            source = Source(file, "".join(linecache.getlines(file)))
            column = len(source.line(line).encode()[:column].decode(errors="ignore")) + 1
            message, notes = self._explained(failure)
            raise Error(message, source, line, column, notes) from None

    def _explained(self, failure: Exception) -> tuple[str, list[str]]:
        if isinstance(failure, Error):
            return failure.message, failure.notes
        if isinstance(failure, NameError) and failure.name in self.locals:
            note = "after a loop or a branch, a name must have been given one type on every path"
            return f"'{failure.name}' has no value here", [note]
        return f"{type(failure).__name__}: {failure}", []
