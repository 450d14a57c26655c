"""What a RUN line asks of the compiler and of FileCheck."""

from __future__ import annotations

import re

import attrs

from ..errors import Error, Source
from .commands import CONSOLE, PIPE, Command, NeedsShell, commands_of
from .directives import directives

_COMPILERS = ("llc", "gisel")


@attrs.frozen
class RunLine:
    """A command of the form `[not] llc FLAGS | FileCheck FLAGS`. Any other has a `problem` that says why it is not.

    `flags` has neither the input nor the output. `commands` is any pipeline, and is empty only if a shell is needed.
    """

    line: int
    text: str
    problem: str = ""
    must_fail: bool = False
    flags: tuple[str, ...] = ()
    filecheck: tuple[str, ...] | None = None
    commands: tuple[Command, ...] = ()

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


def run_lines(source: Source) -> list[RunLine]:
    return [_parse(each.text, each.line, source) for each in directives(source) if each.keyword == "RUN"]


def _parse(text: str, line: int, source: Source) -> RunLine:
    try:
        compiler, *rest = commands = tuple(commands_of(text))
    except NeedsShell as feature:
        return RunLine(line, text, str(feature))
    except ValueError as failure:
        raise Error(f"cannot read this RUN line: {str(failure).lower()}", source, line) from None
    run = RunLine(line, text, commands=commands)
    if compiler.program not in _COMPILERS:
        return attrs.evolve(run, problem=f"it runs {compiler.program or 'nothing'}")
    if [(each.program, each.must_fail) for each in rest] not in ([], [("FileCheck", False)]):
        return attrs.evolve(run, problem="it pipes into another program than FileCheck")
    words = "".join(f"\0{word}" for word in compiler.words if word != "%s")
    words = re.sub(r"\0--?o[\0=](-|/dev/null)(?=\0|$)", "", words)
    is_redirected = not {compiler.input, compiler.output, compiler.errors} <= {PIPE, CONSOLE, "%s"}
    # Rules that are loaded may lie beside the test.
    if is_redirected or re.search(r"%[a-zA-Z{]|\0--?o[\0=]", re.sub(r"\0--?load[\0=]%S", "", words)):
        return attrs.evolve(run, problem="it uses other files or substitutions")
    flags = tuple(words.split("\0")[1:])
    filecheck = tuple(word for word in rest[0].words if word != "%s") if rest else None
    return RunLine(line, text, "", compiler.must_fail, flags, filecheck, commands)
