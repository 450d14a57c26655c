"""What became of one RUN line."""

from __future__ import annotations

import attrs

from ..check.verdicts import DIFFERS, Verdict
from ..errors import Error

PASSED, MISMATCHED, FAILED, CRASHED, XFAILED, XPASSED = RAN = (
    *("passed", "mismatched", "failed", "crashed"),
    *("xfailed", "xpassed"),
)
FAULTS = (MISMATCHED, FAILED, CRASHED)
AUDITED, SKIPPED = "audited", "skipped"


class Skip(Exception):
    """The line cannot be run as its author meant. The message says why, in words that many lines can share."""


def is_crash(error: Error) -> bool:
    """Whether it stands for an exception in gisel or in loaded rules, and so says nothing of the input."""
    return error.__cause__ is not None or error.message.startswith("internal error")


def crash_reason(failure: Exception) -> str:
    return f"internal error: {type(failure).__name__}: {failure}"


@attrs.frozen
class Result:
    """`stage` is the pass whose output is tested. `message` is all that the step at fault printed."""

    file: str
    line: int
    status: str = SKIPPED
    target: str = ""
    stage: str = ""
    reason: str = ""
    message: str = ""
    command: str = ""
    verdicts: tuple[Verdict, ...] = ()

    def ended(self, status: str, reason: str = "", message: str = "") -> Result:
        return attrs.evolve(self, status=status, reason=reason, message=message)

    @property
    def wrong_code(self) -> list[Verdict]:
        return [each for each in self.verdicts if each.verdict == DIFFERS]

    @property
    def is_miss(self) -> bool:
        return self.status in (*FAULTS, XPASSED) or bool(self.wrong_code)

    def as_json(self) -> dict[str, object]:
        fields = attrs.asdict(self, recurse=False) | {"verdicts": [each.as_json() for each in self.verdicts]}
        return {"pass" if name == "stage" else name: value for name, value in fields.items() if value}
