"""Decides which RUN lines can be run, and confines them: a test file is data, and may not be trusted."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import Protocol

import attrs

from ..describe.target import Target
from ..errors import Error, Source
from ..inputs import read_source
from ..lit import RunLine
from ..lit.commands import CONSOLE, PIPE, Command
from . import filecheck
from .results import Result, Skip
from .triples import Targets

LLC, FILECHECK = "llc", "FileCheck"
# What `%t` stands for. It is relative, as a test runs inside its scratch folder.
SCRATCH = "scratch.tmp"
_SCRATCH_FILE = r"%t(?:[\d.-][\w.-]*|_\w[\w.-]*|mp[\w.-]*)?(?![A-Za-z])"


@attrs.frozen
class Request:
    """What the flags of one `llc` command ask for. A file is `-` for a standard stream."""

    triple: str
    input: str
    output: str


class Compiler(Protocol):
    """What stands for `llc`."""

    def request(self, words: Sequence[str]) -> Request:
        """Raises `Skip` for flags that it does not have, or does not take from a test."""

    def stage(self, words: Sequence[str], target: Target) -> str:
        """Names the pass whose output is printed. Raises `Skip` for passes that it does not have."""

    def run(self, words: Sequence[str]) -> int:
        """On the standard streams. It may raise `Error`."""


@attrs.frozen
class Plan:
    """`result` is final if there are no `commands`. `reads` and `writes` name scratch files."""

    result: Result
    commands: tuple[Command, ...] = ()
    reads: frozenset[str] = frozenset()
    writes: frozenset[str] = frozenset()


class Planner:
    """Takes the lines of one test in order."""

    def __init__(self, source: Source, compiler: Compiler, targets: Targets) -> None:
        self._source = source
        self._compiler = compiler
        self._targets = targets
        self._origins: dict[str, Result] = {}
        self._reads: set[str] = set()
        self._writes: set[str] = set()
        self._result = Result(source.name, 0)

    def plan(self, run: RunLine) -> Plan:
        self._reads, self._writes, self._result = set(), set(), Result(self._source.name, run.line)
        try:
            commands = self._commands(run)
        except Skip as skip:
            # It would have written or changed these.
            for name in re.findall(_SCRATCH_FILE, run.text):
                self._origins.pop(name.replace("%t", SCRATCH), None)
            return Plan(attrs.evolve(self._result, reason=str(skip)))
        self._origins |= dict.fromkeys(self._writes, self._result)
        return Plan(self._result, commands, frozenset(self._reads), frozenset(self._writes))

    def _commands(self, run: RunLine) -> tuple[Command, ...]:
        if not run.commands:
            raise Skip(run.problem)
        if "\0" in run.text:
            raise Skip("it holds a NUL character")
        for command in run.commands:
            if command.program not in (LLC, FILECHECK):
                raise Skip(f"it runs {command.program or 'nothing'}")
        return tuple(self._confined(command) for command in run.commands)

    def _confined(self, command: Command) -> Command:
        streams = self._readable(command.input), self._writable(command.output), self._writable(command.errors)
        command = Command(command.program, command.words, command.must_fail, *streams)
        return self._llc(command) if command.program == LLC else self._filecheck(command)

    def _llc(self, command: Command) -> Command:
        for word in command.words:
            if (found := re.search(r"%(?:\{[^}]*\}|[A-Za-z][\w-]*)", word)) and not _is_path(word[found.start() :]):
                raise Skip(f"it uses the substitution {found[0]}")
        request = self._compiler.request(command.words)
        input = command.input if request.input == "-" else self._readable(request.input)
        if request.output != "-":
            self._writable(request.output)
        # What comes from an earlier llc is for that one's target.
        is_derived = input == PIPE or input in self._reads
        triple = request.triple or (self._result.target if is_derived else "")
        target = self._targets.chosen(triple, None if is_derived or triple else self._text_of(input))
        words = [
            *[f"-mtriple={target.name}"] * (is_derived and not request.triple),
            *map(self._substituted, command.words),
        ]
        self._result = attrs.evolve(self._result, target=target.name)
        self._result = attrs.evolve(self._result, stage=self._compiler.stage(words, target))
        return attrs.evolve(command, words=tuple(words))

    def _filecheck(self, command: Command) -> Command:
        flags, files, checked = filecheck.parse(command.words)
        input = self._readable(checked) if checked else command.input
        if not self._result.target:
            raise Skip("it checks no output of llc")
        words = (*map(self._readable, files), *map(self._substituted, flags))
        return attrs.evolve(command, words=words, input=input)

    def _text_of(self, path: str) -> Source:
        try:
            return self._source if path == os.path.abspath(self._source.name) else read_source(path)
        except Error as error:
            raise Error(f"{path}: {error.message}", self._source, self._result.line) from None

    def _readable(self, word: str) -> str:
        if word == PIPE:
            return word
        path = self._substituted(word)
        if not _is_path(word):
            raise Skip("it reads a file that is not named by %s, %S or %t")
        if word.startswith("%t"):
            if path not in self._origins:
                raise Skip("it reads a file that a skipped line writes")
            self._reads.add(path)
            origin = self._origins[path]
            self._result = attrs.evolve(self._result, target=origin.target, stage=origin.stage)
        elif not os.path.isfile(path):
            raise Error(f"this RUN line reads {word}, which is not a file", self._source, self._result.line)
        return path

    def _writable(self, word: str) -> str:
        if word in (PIPE, CONSOLE, os.devnull):
            return word
        if not re.fullmatch(_SCRATCH_FILE, word):
            raise Skip("it writes a file other than %t")
        self._writes.add(path := self._substituted(word))
        return path

    def _substituted(self, word: str) -> str:
        path = os.path.abspath(self._source.name)
        values = {"%%": "%", "%s": path, "%S": os.path.dirname(path), "%p": os.path.dirname(path), "%t": SCRATCH}
        return re.sub("|".join(values), lambda found: values[found[0]], word)


def _is_path(word: str) -> bool:
    return re.fullmatch(rf"%s(?:\.[\w.-]+)?|%[Sp]/[^%]+|{_SCRATCH_FILE}", word) is not None
