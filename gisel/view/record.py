"""What a page shows of one function. Rows are named by their positions in a column."""

from __future__ import annotations

import attrs

from ..check.verdicts import Verdict
from ..describe.rule import Rule


@attrs.define
class Row:
    """An instruction, or else a label, a directive or the like. `line` is the input line that it goes back to.

    `sources` are rows of the column before, and `rewrite` is the last of those that made it from them.
    """

    text: str
    is_instruction: bool = True
    shares_bundle: bool = False
    line: int = 0
    sources: list[int] = attrs.Factory(list)
    rewrite: int | None = None


@attrs.frozen
class Rewrite:
    """One use of a rule, on an `operation` that `source` was or had become by the rewrite `previous`."""

    rule: Rule
    operation: str
    source: int
    previous: int | None


@attrs.define
class Column:
    """The function after a pass, or the pass's `error`. `unchanged` names the passes after it that left it so.

    Each of `folds` has two rows of the column before: this pass took the first into what it made of the second.
    """

    name: str
    title: str
    rows: list[Row] = attrs.Factory(list)
    rewrites: list[Rewrite] = attrs.Factory(list)
    folds: list[tuple[int, int]] = attrs.Factory(list)
    unchanged: list[str] = attrs.Factory(list)
    blamed: list[int] = attrs.Factory(list)
    error: str = ""


@attrs.define
class History:
    name: str
    columns: list[Column] = attrs.Factory(list)
    verdict: Verdict | None = None

    @property
    def error(self) -> str:
        return self.columns[-1].error

    def mark_blamed(self, verdict: Verdict) -> None:
        """A verdict names a rule and an input line. This marks what that rule was given there, and what it made."""
        for before, after in zip(self.columns, self.columns[1:], strict=False):
            uses = {index: each for index, each in enumerate(after.rewrites) if each.rule.name == verdict.rule}
            if after.name != verdict.after_pass or not uses:
                continue
            guilty = {index for index, each in uses.items() if before.rows[each.source].line == verdict.line}
            before.blamed = sorted({uses[index].source for index in guilty})
            for index, each in enumerate(after.rewrites):
                if each.previous in guilty:
                    guilty.add(index)
            after.blamed = [index for index, row in enumerate(after.rows) if row.rewrite in guilty]
            return
