"""What lint reports."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import attrs

HIDDEN, AMBIGUOUS, MISFIT, MEANINGLESS = "hidden", "ambiguous", "misfit", "meaningless"
UNMATCHED, BROKEN, WRONG, UNSELECTABLE = "unmatched", "broken", "wrong", "unselectable"

_MOST_NAMED = 8


@attrs.frozen
class Finding:
    """`source` is a rule's `file:line`."""

    kind: str
    source: str
    message: str
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        notes = [f"  {line}" for note in self.notes for line in note.splitlines()]
        return "\n".join([f"{self.source}: error: {self.message} [{self.kind}]", *notes])


def listed(items: Sequence[object], separator: str = ", ") -> str:
    more = f" and {len(items) - _MOST_NAMED} more" if len(items) > _MOST_NAMED else ""
    return separator.join(map(str, items[:_MOST_NAMED])) + more


def condensed(findings: Iterable[Finding]) -> Iterator[Finding]:
    """One line writes a whole family of rules, so it gets one finding of each kind."""
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.source, finding.kind), []).append(finding)
    for first, *others in groups.values():
        more = (f"and {len(others)} more of this kind from this line",) if others else ()
        yield attrs.evolve(first, notes=first.notes + more)
