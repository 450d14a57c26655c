"""What a fuzzing run found, and which rules it fired."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Iterator

import attrs

from ..reduce.reducer import Reduced
from .coverage import Key


@attrs.define
class Group:
    """The functions with one finding. `number` is the first's, which was reduced, and `path` is where its test is."""

    reduced: Reduced
    number: int
    count: int = 0
    path: str = ""

    @property
    def title(self) -> str:
        finding = self.reduced.finding
        return str(finding) if finding.rule else f"{finding}: {', '.join(self.reduced.operations)}"

    def file_name(self, target: str) -> str:
        """The same fault gets the same name in every run."""
        words = re.findall(r"[A-Za-z0-9_]+", self.title.replace(" after ", " ").replace(" in ", " ").partition("(")[0])
        return f"{target}-{'-'.join(words)[:80]}-{zlib.crc32(self.title.encode()) % 0x10000:04x}.mir"

    def as_json(self) -> dict[str, object]:
        finding = self.reduced.finding
        return {
            **{"kind": finding.kind, "pass": finding.after_pass, "rule": finding.rule, "detail": finding.detail},
            **{"functions": self.count, "first": self.number, "instructions": self.reduced.instructions},
            "test": self.path,
        }


@attrs.frozen
class PassCoverage:
    """One source line may write a family of rules. It counts as fired if any of them is."""

    rules: int
    fired: int
    lines: int
    lines_fired: int
    never_fired: list[str]

    @staticmethod
    def of(rules: dict[str, bool]) -> PassCoverage:
        sources = {rule: rule.rpartition("(")[2].partition(")")[0] for rule in rules}
        unfired = [rule for rule, has_fired in rules.items() if not has_fired]
        fired_lines = {source for rule, source in sources.items() if rules[rule]}
        return PassCoverage(
            len(rules), len(rules) - len(unfired), len(set(sources.values())), len(fired_lines), unfired
        )

    def __str__(self) -> str:
        rules = f"{self.fired:,} of {self.rules:,} ({self.fired / self.rules:.0%})"
        return f"{rules}, on {self.lines_fired:,} of {self.lines:,} source lines"


@attrs.define
class Report:
    """`listed` are the rules that were known beforehand."""

    target: str
    seed: int
    listed: list[Key]
    functions: int = 0
    vacuous: int = 0
    seconds: float = 0
    fired: set[Key] = attrs.Factory(set)
    ignored: Counter[str] = attrs.Factory(Counter)
    groups: list[Group] = attrs.Factory(list)

    def coverage(self) -> dict[str, PassCoverage]:
        by_pass: dict[str, dict[str, bool]] = {}
        for key in dict.fromkeys([*self.listed, *sorted(self.fired)]):
            by_pass.setdefault(key[0], {})[key[1]] = key in self.fired
        return {name: PassCoverage.of(rules) for name, rules in by_pass.items()}

    def as_json(self) -> dict[str, object]:
        return {
            **{"target": self.target, "seed": self.seed, "functions": self.functions, "vacuous": self.vacuous},
            **{"seconds": round(self.seconds, 2), "ignored": dict(self.ignored)},
            "findings": [group.as_json() for group in self.groups],
            "coverage": {name: attrs.asdict(each) for name, each in self.coverage().items()},
        }

    def lines(self, lists_unfired: bool) -> Iterator[str]:
        coverage = self.coverage()
        for name, each in coverage.items() if lists_unfired else ():
            yield from (f"never fired in {name}: {rule}" for rule in each.never_fired)
        for group in self.groups:
            yield group.title
            yield f"  functions: {group.count:,}; the first is number {group.number}"
            yield f"  reduced to {group.reduced.instructions} instructions: {group.path}"
        rate = self.functions / max(self.seconds, 1e-9)
        speed = f"{self.functions:,} functions in {self.seconds:.1f} s ({rate:,.0f} a second)"
        yield f"{self.target}, seed {self.seed}: {speed}"
        ignored = "".join(f"; {count:,} {kind}, ignored" for kind, count in self.ignored.items())
        found = sum(group.count for group in self.groups)
        yield f"  findings: {len(self.groups)}, in {found:,} functions; {self.vacuous:,} vacuous{ignored}"
        yield from (f"  rules fired in {name}: {each}" for name, each in coverage.items())
