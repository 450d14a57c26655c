"""Opens an input: from a path to text, and from text to a reader and its target."""

from __future__ import annotations

import io
import os
import re

from .errors import Error, Source, did_you_mean
from .mir.read import Reader
from .registry import DEFAULT_TRIPLE, find_target

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from .describe.target import Target
    from .mir.function import Function

MAX_CHARACTERS = 256 * 2**20
_CHUNK = 2**20
_BITCODE_STARTS = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_IR_STARTS = ("define", "declare", "target", "source_filename", "attributes", "module", "@", "%", "$", "!")


def read_source(path: str) -> Source:
    """`-` is standard input. Bitcode becomes text."""
    is_stdin = path == "-"
    source = Source("<stdin>" if is_stdin else path, "")
    chunks: list[bytes] = []
    try:
        with open(0 if is_stdin else path, "rb", closefd=not is_stdin) as file:
            if os.fstat(file.fileno()).st_size > MAX_CHARACTERS:
                raise _too_large(source)
            while chunk := file.read(_CHUNK):
                chunks.append(chunk)
                if len(chunks) * _CHUNK > MAX_CHARACTERS:
                    raise _too_large(source)
    except OSError as failure:
        raise Error(f"cannot read the input: {failure.strerror}", source) from None
    data = b"".join(chunks)
    del chunks
    if data.startswith(_BITCODE_STARTS):
        from .translate.loading import disassembled

        source.text = disassembled(data, source.name)
    else:
        source.text = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace").read()
    return source


def is_assembly(path: str) -> bool:
    return path.endswith((".s", ".S", ".asm"))


def _too_large(source: Source) -> Error:
    return Error(f"the input is larger than the limit of {MAX_CHARACTERS // 2**20} MiB", source)


class Input:
    """A file of MIR or LLVM IR, and its target: that of `triple`, else of the file's own triple, else the default.

    IR is translated as it is read, as for `opt_level`. `language` is "mir" or "ir", where the file is not to decide.
    `load` names files of rules for the target. A `Target` in place of the triple is taken as it is.
    """

    def __init__(
        self,
        source: Source,
        triple: str | Target = "",
        language: str = "",
        opt_level: int = 2,
        load: Sequence[str] = (),
    ) -> None:
        if is_assembly(source.name) and not language:
            usage = "name the IR first, as in 'gisel run kernel.ll kernel.s' or 'gisel check kernel.ll kernel.s'"
            raise Error("assembly does not say what its functions take and give", source, notes=[usage])
        self.is_ir = language == "ir" if language else is_ir(source)
        self.opt_level = opt_level
        if self.is_ir:
            from .translate.reader import IRReader, stated_triple

            own = stated_triple(source)
            self.target = _target(source, triple, own, load)
            translator = IRReader(source, own, self.target)
            self.module, self.function_names = translator.module, translator.function_names
            self.function_at: Callable[[int], Function] = lambda index: translator.function(index, self.opt_level)
        else:
            reader = Reader(source)
            self.target = _target(source, triple, reader.module.triple, load)
            self.module, self.function_names = reader.module, reader.function_names
            self.function_at = lambda index: reader.function(index, self.target)
        self._indices = {name: index for index, name in enumerate(self.function_names)}

    def functions(self) -> Iterator[Function]:
        """Parses one function at a time, so that the caller can drop each before the next."""
        return map(self.function_at, range(len(self.function_names)))

    def unknown_function(self, name: str) -> Error:
        return Error(f"there is no function '{name}'{did_you_mean(name, self.function_names)}", self.module.source)

    def function(self, name: str) -> Function | None:
        """A fresh copy each time."""
        index = self._indices.get(name)
        return None if index is None else self.function_at(index)


def is_ir(source: Source) -> bool:
    """By its name, else by its first line that is no comment."""
    if source.name.endswith((".ll", ".bc", ".mir")):
        return not source.name.endswith(".mir")
    first = re.search(r"(?m)^[ \t]*([^\s;#].{0,20})", source.text)
    return first[1].startswith(_IR_STARTS) if first else source.text.lstrip().startswith(";")


def _target(source: Source, triple: str | Target, own_triple: str, load: Sequence[str]) -> Target:
    if not isinstance(triple, str):
        return triple
    try:
        return find_target(triple or own_triple or DEFAULT_TRIPLE, load)
    except Error as error:
        if not triple and error.source is None:
            error.source = source
            error.line = source.text.count("\n", 0, max(0, source.text.find("target triple"))) + 1
        raise
