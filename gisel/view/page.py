"""Puts histories, the style and the script into one HTML file. Users' text is in it only as JSON strings."""

from __future__ import annotations

import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from string import Template

from ..describe.rule import Rule
from .record import Column, History, Row

_SCRIPTS = ("lineage.js", "elements.js", "columns.js", "summary.js", "main.js")


def page(file: str, settings: str, histories: Sequence[History]) -> str:
    rules: dict[Rule, int] = {}
    functions = [
        {
            "name": history.name,
            "columns": [_column(column, rules) for column in history.columns],
            "verdict": history.verdict and history.verdict.as_json() | {"text": str(history.verdict)},
        }
        for history in histories
    ]
    data = {"file": file, "settings": settings, "functions": functions, "rules": [[r.name, r.source] for r in rules]}
    style, script = _asset("page.css"), "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        # Nothing but a `<` can end a script element, or change how its end is found.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        style=style,
        script=script,
        style_hash=_digest(style),
        script_hash=_digest(script),
    )


def _column(column: Column, rules: dict[Rule, int]) -> dict[str, object]:
    return {
        "name": column.name,
        "title": column.title,
        "rows": list(map(_row, column.rows)),
        "rewrites": [
            [rules.setdefault(each.rule, len(rules)), each.operation, each.source, each.previous]
            for each in column.rewrites
        ],
        "folds": column.folds,
        "unchanged": column.unchanged,
        "blamed": column.blamed,
        "error": column.error,
    }


def _row(row: Row) -> list[object]:
    """`lineage.js` names these fields again."""
    if not row.is_instruction:
        return [row.text]
    return [row.text, row.sources, row.rewrite, row.line, int(row.shares_bundle)]


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _digest(text: str) -> str:
    return "sha256-" + b64encode(sha256(text.encode()).digest()).decode()
