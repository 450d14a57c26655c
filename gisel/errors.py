"""The errors that users see, in the `file:line:col: error:` form of LLVM's tools."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

_LONGEST_QUOTED_LINE = 240


class Source:
    """An input's name and text, kept so that errors can quote it."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text
        self._lines: list[str] = []

    def line(self, number: int) -> str:
        self._lines = self._lines or self.text.split("\n")
        return self._lines[number - 1].rstrip() if 0 < number <= len(self._lines) else ""


class Error(Exception):
    """Bad input, or code that a pass cannot handle.

    Lines and columns count from 1. Column 0 stands for the line's first word.
    """

    def __init__(
        self,
        message: str,
        source: Source | None = None,
        line: int = 0,
        column: int = 0,
        notes: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.message = message
        self.source = source
        self.line = line
        self.column = column
        self.notes = list(notes)

    def __str__(self) -> str:
        return "\n".join([*self._headline(), *(f"note: {note}" for note in self.notes)])

    def as_warning(self) -> str:
        return str(self).replace(" error: ", " warning: ", 1)

    def _headline(self) -> list[str]:
        if self.source is None:
            return [f"gisel: error: {self.message}"]
        text = self.source.line(self.line)
        column = self.column or len(text) - len(text.lstrip()) + 1
        headline = f"{self.source.name}:{self.line or 1}:{column}: error: {self.message}"
        if not text:
            return [headline]
        start = max(0, column - _LONGEST_QUOTED_LINE // 2) if len(text) > _LONGEST_QUOTED_LINE else 0
        return [headline, text[start : start + _LONGEST_QUOTED_LINE], " " * (column - 1 - start) + "^"]


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A clause that suggests the nearest known word, or nothing when none is near."""
    import difflib

    nearest = difflib.get_close_matches(word[:_LONGEST_QUOTED_LINE], list(known), n=1, cutoff=0.5)
    return f"; did you mean '{nearest[0]}'?" if nearest else ""
