"""What a check says of one function."""

from __future__ import annotations

import attrs

EQUAL, DIFFERS, VACUOUS, UNSUPPORTED, FAILS = VERDICTS = ("equal", "differs", "vacuous", "unsupported", "fails")


@attrs.frozen
class Difference:
    """`words` has the expected and the actual word around the wrong lane, which may be addresses."""

    sample: int
    place: str
    expected: str
    actual: str
    words: tuple[int, int] | None = None


@attrs.define
class Verdict:
    """`samples` counts those that were run, and `defined` those in which something defined was observed."""

    function: str
    verdict: str
    samples: int = 0
    defined: int = 0
    reason: str = ""
    after_pass: str = ""
    rule: str = ""
    rule_source: str = ""
    line: int = 0
    place: str = ""
    expected: str = ""
    actual: str = ""
    input: dict[str, str] = attrs.Factory(dict)
    unreached: list[str] = attrs.Factory(list)
    left_out: dict[str, int] = attrs.Factory(dict)
    rests_on: list[str] = attrs.Factory(list)

    @property
    def is_good(self) -> bool:
        return self.verdict in (EQUAL, VACUOUS)

    def as_json(self) -> dict[str, object]:
        fields = {"pass" if name == "after_pass" else name: value for name, value in attrs.asdict(self).items()}
        return {name: value for name, value in fields.items() if value or name == "samples"}

    def __str__(self) -> str:
        details = [
            *self._evidence(),
            *(f"left out {count:,} samples: {reason}" for reason, count in self.left_out.items()),
            *([f"never reached: {', '.join(self.unreached)}"] if self.unreached else []),
            *(f"rests on: {caveat}" for caveat in self.rests_on),
        ]
        return "\n  ".join([f"{self.function}: {self._headline()}", *details])

    def _headline(self) -> str:
        if self.verdict == EQUAL:
            return f"equal in {self.defined:,} defined samples of {self.samples:,}"
        if self.verdict == VACUOUS:
            return f"vacuous: nothing defined was observed in {self.samples:,} samples"
        where = f" {'after' if self.verdict == DIFFERS else 'in'} {self.after_pass}" if self.after_pass else ""
        return self.verdict + where

    def _evidence(self) -> list[str]:
        lines = self.reason.splitlines()
        if self.rule:
            lines.append(f"rule: {self.rule} ({self.rule_source})" + (f", on line {self.line}" if self.line else ""))
        if self.input:
            lines.append("input: " + ", ".join(f"{name} = {value}" for name, value in self.input.items()))
        if self.place:
            lines.append(f"{self.place}: expected {self.expected}, actual {self.actual}")
        return lines
