"""Finds the line of the user's file from which LLVM read a definition or an instruction. LLVM keeps no lines."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..mir.read.words import read_name
from .instructions import OPCODES
from .values import NAME

_DEFINITION = re.compile(rf"^[ \t]*(?:define\b[^@]*)?@({NAME})(?:\s*=|(?=\s*\())", re.MULTILINE)
_INSTRUCTION = re.compile(rf"\s*(?:{NAME}:\s*)?(?:(%{NAME})\s*=\s*)?(?:\w*tail\s+)?({'|'.join(OPCODES)})\b(?!:)")


class SourceLines:
    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._spans: dict[str, range] = {}
        starts, line, position = [], 1, 0
        for found in _DEFINITION.finditer(text):
            line += text.count("\n", position, found.start())
            position = found.start()
            if found[0].endswith("=") or "define" in found[0]:
                starts.append((read_name(found[1]), line))
        ends = [line for _, line in starts[1:]] + [len(self._lines) + 1]
        self._spans = {name: range(start, end) for (name, start), end in zip(starts, ends, strict=False)}

    def of(self, name: str) -> int:
        return self._spans.get(name, range(0)).start

    def containing(self, text: str) -> int:
        return next((number for number, line in enumerate(self._lines, 1) if text in line), 0)

    def follower(self, function: str) -> Callable[[str], int]:
        """Gives the line of each printed instruction in turn. LLVM may drop or add some, so names set it right."""
        written = [
            (number, found[1], found[2])
            for number in self._spans.get(function, ())
            if (found := _INSTRUCTION.match(self._lines[number - 1])) and "@llvm.dbg." not in found.string
        ]
        positions = {name: position for position, (_, name, _) in enumerate(written) if name}
        upcoming, line = 0, self.of(function)

        def line_of(text: str) -> int:
            nonlocal upcoming, line
            if printed := _INSTRUCTION.match(text):
                start = positions.get(printed[1], upcoming)
                for position in range(start, min(start + 3, len(written))):
                    if written[position][2] == printed[2]:
                        upcoming, line = position + 1, written[position][0]
                        break
            return line

        return line_of
