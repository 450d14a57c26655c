"""Reads the RUN and CHECK lines of a lit test."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

import attrs

from .errors import Error, Source

_COMPILERS = ("llc", "gisel")
_DIRECTIVE = r"(?<![\w-])({prefixes})(-[A-Z]+(?:-\d+)?)?:"


@attrs.frozen
class RunLine:
    """A command of the form `[not] llc FLAGS | FileCheck FLAGS`. Any other has a `problem` that says why it is not.

    `flags` has neither the input nor the output.
    """

    line: int
    text: str
    problem: str = ""
    must_fail: bool = False
    joins_errors: bool = False
    flags: tuple[str, ...] = ()
    filecheck: tuple[str, ...] | None = None

    def values_of(self, *names: str) -> list[str]:
        """What the compiler's or FileCheck's flags of these names are given."""
        words = " ".join([*self.flags, *(self.filecheck or ())])
        return re.findall(rf"(?:^| )--?(?:{'|'.join(names)})[= ](\S+)", words)

    @property
    def triple(self) -> str:
        return "".join(self.values_of("march")[-1:] or self.values_of("mtriple")[-1:])

    @property
    def opt_level(self) -> int:
        return int([2, *re.findall(r"(?:^| )--?O[= ]?([0-3])(?= |$)", " ".join(self.flags))][-1])

    @property
    def prints_assembly(self) -> bool:
        return not self.values_of("run-pass", "stop-before", "stop-after")

    @property
    def prefixes(self) -> list[str]:
        return ",".join(self.values_of("check-prefix", "check-prefixes") or ["CHECK"]).split(",")

    @property
    def definitions(self) -> dict[str, str]:
        return dict(re.findall(r"(?:^| )--?D ?#?(\w+)=(\S*)", " ".join(self.filecheck or ())))


@attrs.frozen
class Check:
    """`kind` is what follows the prefix, such as `NEXT`, or ""."""

    line: int
    prefix: str
    kind: str
    pattern: str


def run_lines(source: Source) -> list[RunLine]:
    found, pending, start = [], "", 0
    for number, line in enumerate(source.text.split("\n"), 1):
        if "RUN:" in line:
            start = start if pending else number
            pending += " " + line.partition("RUN:")[2].strip()
            if pending.endswith("\\"):
                pending = pending[:-1]
            else:
                found.append(_parse(" ".join(pending.split()), start, source))
                pending = ""
    return found


def _parse(text: str, line: int, source: Source) -> RunLine:
    try:
        compiler, *rest = (shlex.split(part.replace("<%s", "< %s")) for part in text.split("|"))
    except ValueError as failure:
        raise Error(f"cannot read this RUN line: {str(failure).lower()}", source, line) from None
    must_fail = compiler[:1] == ["not"]
    words = [word for word in compiler[must_fail:] if word not in ("--crash", "<", "%s", "2>&1")]
    if not words or words[0] not in _COMPILERS:
        return RunLine(line, text, f"it runs {words[0] if words else 'nothing'}")
    if len(rest) > 1 or (rest and rest[0][:1] != ["FileCheck"]):
        return RunLine(line, text, "it pipes into another program than FileCheck")
    flags = re.sub(r"\0--?o[\0=](-|/dev/null)(?=\0|$)", "", "\0".join(words)).split("\0")[1:]
    if any(re.search(r"%[a-zA-Z{]|^[0-9&]?[<>]|^(&&|;)$|^--?o(=|$)", word) for word in flags):
        return RunLine(line, text, "it uses other files or shell features")
    filecheck = tuple(word for word in rest[0][1:] if word != "%s") if rest else None
    return RunLine(line, text, "", must_fail, "2>&1" in compiler, tuple(flags), filecheck)


def checks(source: Source, prefixes: list[str]) -> Iterator[Check]:
    directive = re.compile(
        _DIRECTIVE.format(prefixes="|".join(map(re.escape, sorted(prefixes, key=len, reverse=True))))
    )
    for number, line in enumerate(source.text.split("\n"), 1):
        if (found := directive.search(line)) and "RUN:" not in line:
            yield Check(number, found[1], (found[2] or "")[1:], line[found.end() :].strip())
