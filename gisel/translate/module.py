"""A module of IR, split into its parts. A function's body is read when it is translated."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from ..errors import Error, Source
from ..mir.read.words import read_name
from .instructions import read_instruction
from .lines import SourceLines
from .loading import LAYOUT, canonical_text
from .types import VOID, DataLayout, IRType, Refusal
from .values import NAME, Attributes, Cursor, Instruction, Scope, Value

if TYPE_CHECKING:
    from ..describe.target import Target

_SYMBOL = re.compile(rf"@({NAME})")
_LABEL = re.compile(rf"({NAME}):")


class Definition:
    """A variable, alias or function. `kind` is global, constant, alias, ifunc, define or declare.

    `type` is that of a function's result. `attributes` has the linkage too; those of a result stand apart as well.
    """

    def __init__(self, name: str, kind: str, type: IRType, attributes: Attributes) -> None:
        self.name = name
        self.kind = kind
        self.type = type
        self.attributes = attributes
        self.result_attributes = dict(attributes)
        self.initializer: Value | None = None
        self.parameters: list[tuple[Value, Attributes]] = []
        self.is_variadic = False


class IRModule:
    def __init__(self, source: Source, target: Target, verify: bool = True) -> None:
        self.source = source
        self.target = target
        self.scope = Scope(DataLayout(target.data_layout), {})
        self.lines = SourceLines(source.text)
        self.headers: dict[str, str] = {}
        self.metadata: dict[str, str] = {}
        self._bodies: dict[str, list[str]] = {}
        self._groups: dict[str, str] = {}
        self._read_groups: dict[str, Attributes] = {}
        self._definitions: dict[str, Definition] = {}
        self._printed = canonical_text(source, target, verify).split("\n")
        self._split()
        if stated := LAYOUT.search(source.text):
            with self.blaming(source.text.count("\n", 0, stated.start(1)) + 1):
                self._require_same_offsets(stated[1])

    @cached_property
    def text(self) -> str:
        """Without comments, as a MIR file embeds it."""
        lines = [line for line in self._printed if not line.startswith((";", "source_filename"))]
        return re.sub(r"(?m): +; (preds = .*|No predecessors!)$", ":", "\n".join(lines)).strip("\n")

    @property
    def function_names(self) -> list[str]:
        """Those that code is generated for."""
        return [name for name in self._bodies if not self.headers[name].startswith("define available_externally")]

    @contextmanager
    def blaming(self, line: int) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            raise Error(str(refusal), self.source, line) from None
        except RecursionError:
            raise Error("types or aliases are nested too deeply", self.source, line) from None

    def definition(self, name: str) -> Definition | None:
        if name not in self._definitions and name in self.headers:
            c = Cursor(self.scope, self.headers[name])
            self._definitions[name] = self._variable(c) if c.peek().startswith("@") else self._function(c)
        return self._definitions.get(name)

    def call_attributes(self, call: Instruction) -> Attributes:
        """Its own and its callee's."""
        callee = call.operands[-1]
        declared = self.definition(callee.name) if callee.kind == "global" else None
        return {**(declared.attributes if declared else {}), **self._group(call.metadata.get("#", ""))}

    def _group(self, name: str) -> Attributes:
        if name not in self._read_groups:
            self._read_groups[name] = Cursor(self.scope, self._groups.get(name, "")[1:]).attributes()
        return self._read_groups[name]

    def body(self, name: str) -> dict[str, list[Instruction]]:
        """The instructions by the names of their blocks. An entry block without a name gets its number."""
        function = self.definition(name)
        assert function is not None
        blocks: dict[str, list[Instruction]] = {}
        current: list[Instruction] = []
        if not _LABEL.match(self._bodies[name][0]):
            blocks[str(sum(value.name.isdigit() for value, _ in function.parameters))] = current
        line_of = self.lines.follower(name)
        for text in self._bodies[name]:
            if label := _LABEL.match(text):
                current = blocks[read_name(label[1])] = []
                continue
            line = line_of(text)
            with self.blaming(line):
                current.append(read_instruction(self.scope, text, line))
        return blocks

    def _split(self) -> None:
        lines = iter(self._printed)
        for line in lines:
            if line.startswith("%"):
                name, _, body = line.rpartition(" = type ")
                self.scope.struct_lines[name] = body
            elif line.startswith(("!", "attributes ")):
                name, _, body = line.removeprefix("attributes ").partition(" = ")
                (self.metadata if line[0] == "!" else self._groups)[name] = body
            elif line.startswith(("@", "define ", "declare ")) and (symbol := _SYMBOL.search(line)):
                self.headers[read_name(symbol[1])] = line
                if line.startswith("define "):
                    self._bodies[read_name(symbol[1])] = _statements(lines)
            elif line.startswith("module asm"):
                raise Error("inline assembly is not supported", self.source, self.lines.containing("module asm"))

    def _variable(self, c: Cursor) -> Definition:
        name = c.name()
        attributes = c.after("=").attributes()
        kind = next(word for word in ("global", "constant", "alias", "ifunc") if word in attributes)
        found = Definition(name, kind, c.type(), attributes)
        if kind == "ifunc":
            raise Refusal("'ifunc' is not supported")
        if kind == "alias":
            if c.peek() == "(":
                c.skip()
            is_typed = c.after(",").peek() == "ptr"
            found.initializer = c.operand() if is_typed else c.value(self.scope.layout.pointer())
        elif c.peek() not in (",", "") and not c.peek().startswith("#"):
            found.initializer = c.value(found.type)
        while c.accept(","):
            attributes.update(c.attributes())
        return found

    def _function(self, c: Cursor) -> Definition:
        kind = c.take()
        while c.peek().startswith("!"):
            c.take()
        attributes, type = c.attributes(), c.type()
        found = Definition(c.name(), kind, type, attributes)
        attributes.pop("align", None)
        c.after("(")
        while not c.accept(")"):
            found.is_variadic = c.accept("...")
            if not found.is_variadic:
                type, of_parameter = c.type(), c.attributes()
                found.parameters.append((c.value(type) if kind == "define" else Value(VOID, "undef"), of_parameter))
            c.accept(",")
        for word, argument in c.attributes().items():
            attributes.update(self._group(word) if word in self._groups else {word: argument})
        return found

    def _require_same_offsets(self, stated: str) -> None:
        """A front end has built the offsets and sizes of its own layout into the code."""
        if stated in ("", self.target.data_layout):
            return
        try:
            theirs = Scope(DataLayout(stated), self.scope.struct_lines)
            differs = "the byte order" if theirs.layout.is_big_endian else ""
            for name in ("ptr", *self.scope.struct_lines):
                one, other = Cursor(theirs, name).type(), Cursor(self.scope, name).type()
                if (one.size, one.offsets) != (other.size, other.offsets):
                    differs = differs or f"the layout of {name}"
        except (ValueError, IndexError, ZeroDivisionError):
            raise Refusal("the data layout is malformed") from None
        if differs:
            raise Refusal(f"this data layout and that of {self.target.name} disagree on {differs}")


def _statements(lines: Iterator[str]) -> list[str]:
    """A body's labels and instructions, each on one line, without debug records."""
    found: list[list[str]] = []
    for line in lines:
        if line == "}":
            break
        if line.startswith(("   ", "  ]")):
            if not line.startswith("    #dbg_"):
                found[-1].append(line)
        elif line:
            found.append([line])
    return ["".join(pieces) for pieces in found]
