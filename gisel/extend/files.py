"""Runs a file of rules, and calls its functions."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from types import FunctionType, GeneratorType, ModuleType
from typing import TypeVar

from ..describe.rule import Rule
from ..describe.target import Target
from ..errors import Error, Source, did_you_mean
from ..faults import error_at, laid_on, note_users_code, text_of

MAX_BYTES = 16 * 2**20
Entry = TypeVar("Entry")


def read(path: str) -> str:
    try:
        if os.path.getsize(path) > MAX_BYTES:
            raise Error(f"the rules are larger than the limit of {MAX_BYTES // 2**20} MiB", Source(path, ""))
        return text_of(path)
    except OSError as failure:
        raise Error(f"cannot read the rules: {failure.strerror}", Source(path, "")) from None


class RuleFile:
    """`functions` has those that are named after one of `tables`."""

    def __init__(self, path: str, text: str, tables: Collection[str]) -> None:
        self.path = path
        self.stem = os.path.splitext(os.path.basename(path))[0]
        if "\0" in text:
            raise Error("this is no Python source", Source(path, ""), notes=["LLVM's plugins cannot be loaded"])
        # Dataclasses look for their module by its name.
        module = sys.modules[f"<rules of {path}>"] = ModuleType(f"<rules of {path}>")
        module.__file__ = path
        note_users_code(path)
        with laid_on(path, 1):
            exec(compile(text, path, "exec", dont_inherit=True), vars(module))
        members = vars(module)
        self.functions: dict[str, Callable[..., object]] = {
            name: members[name] for name in tables if callable(members.get(name))
        }
        notes = [f"a file of rules defines some of these functions: {', '.join(tables)}"]
        for name, member in members.items():
            if name not in tables and self._is_stray(name, member, text):
                message = f"there is no table '{name}'{did_you_mean(name, tables)}"
                raise Error(message, Source(path, text), member.__code__.co_firstlineno, notes=notes)
        if not self.functions:
            raise Error("the file defines no rules", Source(path, ""), notes=notes)

    def _is_stray(self, name: str, member: object, text: str) -> bool:
        """A function that looks like a table's and that nothing calls. Its rules would be lost in silence."""
        if not isinstance(member, FunctionType) or member.__code__.co_filename != self.path or name[0] == "_":
            return False
        is_unused = len(re.findall(rf"(?m)^[^#\n]*\b{name}\b", text)) == 1
        return is_unused and member.__code__.co_varnames[:1] in (("target",), ("rules",))

    def line_of(self, table: str) -> int:
        function = self.functions[table]
        is_here = isinstance(function, FunctionType) and function.__code__.co_filename == self.path
        return function.__code__.co_firstlineno if is_here else 1

    def entries(self, table: str, target: Target, kind: type[Entry], accept: Callable[[Entry], object]) -> list[Entry]:
        """What the table's function yields or returns. What `accept` raises is an error at the entry's line."""
        given = self.functions[table](target)
        if not isinstance(given, Iterable) or isinstance(given, kind):
            raise Error(f"'{table}' must yield its entries, or return a list of them")
        found = []
        for entry, line in _with_lines(given, self.path, self.line_of(table)):
            if not isinstance(entry, kind):
                message = f"'{table}' must give a {kind.__name__}, not a {type(entry).__name__}"
                raise error_at(self.path, line, message)
            with laid_on(entry.file, entry.line) if isinstance(entry, Rule) else laid_on(self.path, line):
                accept(entry)
            found.append(entry)
        return found


def _with_lines(entries: Iterable[object], path: str, default: int) -> Iterator[tuple[object, int]]:
    """Not every entry keeps its line, but a generator stands at it."""
    for entry in entries:
        frame = entries.gi_frame if isinstance(entries, GeneratorType) else None
        yield entry, frame.f_lineno if frame and frame.f_code.co_filename == path else default
