"""Finds the lines of a test that speak to lit, and those that speak to FileCheck."""

from __future__ import annotations

import re
from collections.abc import Iterator

import attrs

from ..errors import Error, Source

MAX_EXPANSION = 100_000
_FOR_LIT = re.compile(r"(?<![\w-])(?:(RUN|DEFINE|REDEFINE|REQUIRES|UNSUPPORTED|XFAIL):(.*)|END\.[ \t]*$)")
_FOR_FILECHECK = r"(?<![\w-])({prefixes})(-[A-Z]+(?:-\d+)?)?:"


@attrs.frozen
class Directive:
    line: int
    keyword: str
    text: str


@attrs.frozen
class Check:
    """`kind` is what follows the prefix, such as `NEXT`, or ""."""

    line: int
    prefix: str
    kind: str
    pattern: str


def directives(source: Source) -> Iterator[Directive]:
    """Lines that end in a backslash are joined, and what DEFINE lines name is put in its place."""
    defined: dict[str, str] = {}
    for each in _joined(source):
        if each.keyword == "RUN":
            yield attrs.evolve(each, text=_expanded(each, defined, source))
        elif each.keyword.endswith("DEFINE"):
            name, _, value = each.text.partition("=")
            defined[name.strip()] = value.strip()
        else:
            yield each


def _joined(source: Source) -> Iterator[Directive]:
    pieces: list[Directive] = []
    for number, line in enumerate(source.text.split("\n"), 1):
        if not (found := _FOR_LIT.search(line)):
            continue
        if not found[1] or (pieces and found[1] != pieces[0].keyword):
            break
        text = found[2].strip()
        pieces.append(Directive(number, found[1], text.removesuffix("\\").rstrip()))
        if not text.endswith("\\"):
            yield attrs.evolve(pieces[0], text=" ".join(piece.text for piece in pieces))
            pieces = []
    if pieces:
        raise Error(f"this {pieces[-1].keyword} line ends in '\\', but none continues it", source, pieces[-1].line)


def _expanded(run: Directive, defined: dict[str, str], source: Source) -> str:
    """As in lit, a definition may use those before it."""
    text = run.text
    for name, value in reversed(defined.items()):
        if len(text) + text.count(name) * len(value) > MAX_EXPANSION:
            raise Error(f"DEFINE lines make this RUN line longer than {MAX_EXPANSION:,} characters", source, run.line)
        text = text.replace(name, value)
    return text


def checks(source: Source, prefixes: list[str]) -> Iterator[Check]:
    directive = re.compile(
        _FOR_FILECHECK.format(prefixes="|".join(map(re.escape, sorted(prefixes, key=len, reverse=True))))
    )
    for number, line in enumerate(source.text.split("\n"), 1):
        if (found := directive.search(line)) and "RUN:" not in line:
            yield Check(number, found[1], (found[2] or "")[1:], line[found.end() :].strip())
