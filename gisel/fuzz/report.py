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

    def coverage(self) -> dict[str, tuple[int, list[str]]]:
        """For each pass, how many rules fired and which did not."""
        by_pass: dict[str, list[Key]] = {}
        for key in dict.fromkeys([*self.listed, *sorted(self.fired)]):
            by_pass.setdefault(key[0], []).append(key)
        return {
            name: (len(self.fired.intersection(keys)), [key[1] for key in keys if key not in self.fired])
            for name, keys in by_pass.items()
        }

    def as_json(self) -> dict[str, object]:
        return {
            **{"target": self.target, "seed": self.seed, "functions": self.functions, "vacuous": self.vacuous},
            **{"seconds": round(self.seconds, 2), "ignored": dict(self.ignored)},
            "findings": [group.as_json() for group in self.groups],
            "coverage": {
                name: {"rules": fired + len(unfired), "fired": fired, "never_fired": unfired}
                for name, (fired, unfired) in self.coverage().items()
            },
        }

    def lines(self, lists_unfired: bool) -> Iterator[str]:
        coverage = self.coverage()
        for name, (_, unfired) in coverage.items() if lists_unfired else ():
            yield from (f"never fired in {name}: {rule}" for rule in unfired)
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
        for name, (fired, unfired) in coverage.items():
            total = fired + len(unfired)
            yield f"  rules fired in {name}: {fired:,} of {total:,} ({fired / total:.0%})"
