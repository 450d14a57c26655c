"""Words the results: a paragraph for each miss, and tables at the end."""

from __future__ import annotations

from collections import Counter, defaultdict
from textwrap import indent, shorten

from ..check.verdicts import VERDICTS
from .results import CRASHED, FAILED, MISMATCHED, PASSED, RAN, SKIPPED, XFAILED, XPASSED, Result

_WIDTH = 200
_REASONS_SHOWN = 12
_HEADLINES = {
    MISMATCHED: "the output differs from the CHECK lines",
    FAILED: "gisel failed",
    CRASHED: "gisel crashed or hung",
    XPASSED: "unexpected pass",
}


def paragraph(result: Result, is_verbose: bool) -> str:
    """Empty where there is nothing to tell."""
    about = ", ".join(filter(None, [result.target, result.stage]))
    place = f"{result.file}:{result.line}:" + (f" [{about}]" if about else "")
    if not result.is_miss:
        notes = [f"{place} {result.status}: {result.reason}"] * (result.status in (SKIPPED, XFAILED))
        notes += [f"{place} {each}" for each in result.verdicts if not each.is_good]
        return "\n".join(notes) if is_verbose else ""
    if result.wrong_code:
        headline, details = "the CHECK lines spell wrong code", [str(each) for each in result.wrong_code]
    elif is_verbose and result.message:
        headline, details = _HEADLINES[result.status], [result.message.rstrip()]
    else:
        headline, details = _HEADLINES[result.status], [shorten(line, _WIDTH) for line in result.reason.splitlines()]
    details += [f"repeat: {result.command}"] * bool(result.command)
    return f"{place} {headline}\n" + indent("\n".join(details), "  ")


class Summary:
    """It counts RUN lines by status or, in an audit, functions by verdict."""

    def __init__(self, is_audit: bool) -> None:
        self.misses = 0
        self._is_audit = is_audit
        self._rows: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self._skips: Counter[str] = Counter()
        self._statuses: Counter[str] = Counter()
        self._files: set[str] = set()

    def add(self, result: Result) -> None:
        self.misses += result.is_miss
        self._statuses[result.status] += 1
        self._files.add(result.file)
        if result.status == SKIPPED:
            self._skips[result.reason] += 1
        elif result.target:
            counted = [each.verdict for each in result.verdicts] if self._is_audit else [result.status]
            self._rows[result.stage, result.target].update(counted)

    def text(self, seconds: float, is_verbose: bool) -> str:
        statuses = ", ".join(f"{count:,} {status}" for status, count in self._statuses.most_common())
        lines, files = self._statuses.total(), len(self._files)
        last = f"{_counted(lines, 'RUN line')} in {_counted(files, 'file')}, {seconds:.1f} s: {statuses or 'none ran'}"
        return "\n\n".join(filter(None, [self._table(), self._skipped(is_verbose), last]))

    def _table(self) -> str:
        if not self._rows:
            return ""
        total = sum(self._rows.values(), Counter[str]())
        columns = VERDICTS if self._is_audit else [s for s in RAN if total[s] or s in (PASSED, MISMATCHED, FAILED)]
        rows = [("pass", "target", "functions" if self._is_audit else "RUN lines", *columns)]
        for names, counts in [*sorted(self._rows.items()), (("total", ""), total)]:
            rows.append((*names, f"{counts.total():,}", *(f"{counts[column]:,}" for column in columns)))
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join(
            "  ".join(f"{cell:{'<' if index < 2 else '>'}{widths[index]}}" for index, cell in enumerate(row))
            for row in rows
        )

    def _skipped(self, is_verbose: bool) -> str:
        shown = self._skips.most_common(None if is_verbose else _REASONS_SHOWN)
        lines = [f"{count:7,}  {reason}" for reason, count in shown]
        if others := self._skips.total() - sum(count for _, count in shown):
            lines.append(f"{others:7,}  for other reasons, which -v lists")
        return "\n".join(["skipped:", *lines]) if lines else ""


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
