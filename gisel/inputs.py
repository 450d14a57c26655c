"""Opens an input: from a path to text, and from text to a reader and its target."""

from __future__ import annotations

import os

from .errors import Error, Source, did_you_mean
from .mir.read import Reader
from .registry import DEFAULT_TRIPLE, find_target

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .mir.function import Function

MAX_CHARACTERS = 256 * 2**20
_CHUNK = 2**20


def read_source(path: str) -> Source:
    """`-` is standard input."""
    is_stdin = path == "-"
    source = Source("<stdin>" if is_stdin else path, "")
    chunks: list[str] = []
    try:
        with open(0 if is_stdin else path, encoding="utf-8-sig", errors="replace", closefd=not is_stdin) as file:
            if os.fstat(file.fileno()).st_size > MAX_CHARACTERS:
                raise _too_large(source)
            while chunk := file.read(_CHUNK):
                chunks.append(chunk)
                if len(chunks) * _CHUNK > MAX_CHARACTERS:
                    raise _too_large(source)
    except OSError as failure:
        raise Error(f"cannot read the input: {failure.strerror}", source) from None
    source.text = "".join(chunks)
    return source


def _too_large(source: Source) -> Error:
    return Error(f"the input is larger than the limit of {MAX_CHARACTERS // 2**20} MiB", source)


class Input:
    """A MIR file and its target: that of `triple`, else of the file's own triple, else the default."""

    def __init__(self, source: Source, triple: str = "") -> None:
        if source.name.endswith((".ll", ".bc")):
            raise Error("LLVM IR input is not supported; give a .mir file", Source(source.name, ""))
        self._reader = Reader(source)
        self.module = self._reader.module
        self.function_names = self._reader.function_names
        self._indices = {name: index for index, name in enumerate(self.function_names)}
        try:
            self.target = find_target(triple or self.module.triple or DEFAULT_TRIPLE)
        except Error as error:
            if not triple:
                error.source = source
                error.line = source.text.count("\n", 0, max(0, source.text.find("target triple"))) + 1
            raise

    def functions(self) -> Iterator[Function]:
        """Parses one function at a time, so that the caller can drop each before the next."""
        return iter(self._reader.functions(self.target))

    def unknown_function(self, name: str) -> Error:
        return Error(f"there is no function '{name}'{did_you_mean(name, self.function_names)}", self.module.source)

    def function(self, name: str) -> Function | None:
        """A fresh copy each time."""
        index = self._indices.get(name)
        return None if index is None else self._reader.function(index, self.target)
