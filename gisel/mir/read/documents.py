"""Cuts a MIR file into documents, and those into top-level sections.

This is not left to a YAML parser, because LLVM's accepts more: stray `...` lines and unevenly indented bodies.
"""

from __future__ import annotations

import re
from typing import Final

from ...errors import Error, Source
from .words import quoted

_UNINDENTED_LINE: Final = re.compile(r"\n[^\s#][^\n]*")
_CONTENT: Final = re.compile(r"^[ \t]*[^\s#]", re.MULTILINE)


class Section:
    """`key: value` and the indented lines below it, which are `source.text[start:end]`, from a line break on."""

    def __init__(self, source: Source, key: str, value: str, line: int, start: int) -> None:
        self.source = source
        self.key = key
        self.value = value
        self.line = line
        self.start = start
        self.end = start

    def below(self) -> str:
        return self.source.text[self.start : self.end]

    def has_nothing_below(self) -> bool:
        return _CONTENT.search(self.source.text, self.start, self.end) is None

    def error(self, message: str) -> Error:
        return Error(message, self.source, self.line)


def split_documents(source: Source) -> tuple[Section | None, list[dict[str, Section]]]:
    """The embedded IR module, if there is one, and the sections of each function by key."""
    module: Section | None = None
    documents: list[dict[str, Section]] = [{}]
    for section in _sections(source):
        if section.key == "---" and section.value.startswith("|"):
            if module is not None or any(documents):
                raise section.error("only the first document can be an IR module")
            module = section
        elif section.key in ("---", "...", ""):
            _expect_nothing(section)
            documents.append({})
        elif section.key in documents[-1]:
            raise section.error(f"duplicate key {quoted(section.key)}; is a '---' missing before it?")
        else:
            documents[-1][section.key] = section
    return module, [document for document in documents if document]


def _sections(source: Source) -> list[Section]:
    text = source.text
    sections = [Section(source, "", "", 1, 0)]
    spans = [(match.start() + 1, match.end()) for match in _UNINDENTED_LINE.finditer(text)]
    if text[:1].strip() not in ("", "#"):
        spans.insert(0, (0, text.index("\n") if "\n" in text else len(text)))
    line, counted = 1, 0
    for start, end in spans:
        line += text.count("\n", counted, start)
        counted = sections[-1].end = start
        content = text[start:end]
        if content.startswith("---") or content.startswith("..."):
            key, value = content[:3], content[3:]
        else:
            key, colon, value = content.partition(":")
            if not colon or not key.rstrip().isidentifier():
                raise Error(f"expected 'key: value' or '---', not {quoted(content.rstrip())}", source, line)
        if value.strip()[:1] not in ("'", '"', "[", "{"):
            value = value.replace("\t", " ").partition(" #")[0]
        sections.append(Section(source, key.rstrip(), value.strip(), line, end))
    sections[-1].end = len(text)
    return sections


def _expect_nothing(marker: Section) -> None:
    if marker.value and not marker.value.startswith("#") and marker.value.strip("-."):
        raise marker.error(f"unexpected text after '{marker.key}'")
    stray = _CONTENT.search(marker.source.text, marker.start, marker.end)
    if stray is not None:
        line = marker.line + marker.source.text.count("\n", marker.start, stray.end())
        raise Error("expected a key such as 'name:' at the start of the line", marker.source, line)
