"""Splits the text of a RUN line into the commands of one pipeline."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence

import attrs

# Where output goes unless it is sent to a file. No file's name can be either.
PIPE, CONSOLE = "\0pipe", "\0console"

_TOKEN = re.compile(
    r"""(?P<operator>\d?>&\d|&>>?|\d?>>?|<<?|\|[|&]?|&&?|[;()`$])"""
    r"""|(?P<word>(?:[^\s'"\\|&;<>()`$]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+)"""
    r"""|(?P<stray>\S)"""
)


class NeedsShell(Exception):
    """The line is more than a pipeline with redirections."""


@attrs.frozen
class Command:
    """`words` follow the program's name. `input` is a file or `PIPE`; `output` and `errors` may also be `CONSOLE`."""

    program: str
    words: tuple[str, ...] = ()
    must_fail: bool = False
    input: str = PIPE
    output: str = PIPE
    errors: str = CONSOLE

    def __str__(self) -> str:
        """For a shell, and without `not`, which few users have."""
        words = [shlex.join([self.program, *self.words])]
        words += [f"< {shlex.quote(self.input)}"] * (self.input != PIPE)
        words += ["2>&1"] * (self.errors == PIPE)
        words += [f"> {shlex.quote(self.output)}"] * (self.output != PIPE)
        if self.errors not in (PIPE, CONSOLE):
            words.append("2>&1" if self.errors == self.output else f"2> {shlex.quote(self.errors)}")
        return " ".join(words)


def commands_of(text: str) -> list[Command]:
    """Raises `NeedsShell`, or `ValueError` where no shell could read it either."""
    stages: list[list[re.Match[str]]] = [[]]
    for token in _TOKEN.finditer(text):
        if token["stray"]:
            raise ValueError("no closing quotation")
        if token[0] == "|":
            stages.append([])
        else:
            stages[-1].append(token)
    return [_command(tokens) for tokens in stages]


def _command(tokens: Sequence[re.Match[str]]) -> Command:
    words: list[str] = []
    streams = {"<": PIPE, ">": PIPE, "2>": CONSOLE}
    remaining = iter(tokens)
    for token in remaining:
        operator = ">" if token[0] == "1>" else token[0]
        if token["word"]:
            words += shlex.split(token[0])
        elif operator == "2>&1":
            streams["2>"] = streams[">"]
        elif operator in streams and (file := next(remaining, None)) and file["word"]:
            [streams[operator]] = shlex.split(file[0])
        else:
            raise NeedsShell(f"it needs a shell for '{operator}'")
    must_fail = words[:1] == ["not"]
    program, *rest = words[2 if words[:2] == ["not", "--crash"] else must_fail :] or [""]
    return Command(program, tuple(rest), must_fail, *streams.values())
