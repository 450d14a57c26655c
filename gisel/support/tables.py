"""A target's cells as text for a terminal, as JSON and as a Markdown page."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import attrs

from ..generic.forms import FORMS
from .cells import CALL, EXPANDED, FAILS, FALLBACK, NATIVE, Cell, Row

# A kind's mark, its name in the terminal's legend, and what it means.
_KINDS = {
    NATIVE: ("N", "native", "Legal as it stands."),
    EXPANDED: ("E", "expanded", "The target's own legalizer rules rewrite it."),
    FALLBACK: ("F", "fallback", "It needs the framework's fallback tier, which `-gisel-no-fallback` turns off."),
    CALL: ("R", "runtime call", "It calls the runtime library, by either tier. The count leaves out the callee."),
    FAILS: ("!", "fails", "It does not compile. `gisel explain` says why."),
}

_INTRODUCTION = """\
# Support by opcode and type

`{command}` prints this page, by compiling each cell.

A cell has a mark and the number of machine instructions after selection, without copies. An empty cell means that the
opcode has no form at that type.

| Mark | Kind | Meaning |
|---|---|---|"""

_FORMS = """
The type is that of the result, or of the operand for a compare, store, reduction, extraction or float-to-integer
conversion. An extension starts from half as many bits, and a truncation from twice as many. A conversion's integer side
has 32 bits. Compares are `slt` and `olt`, shift amounts and lane indices are variables, and accesses are aligned.
Operands are loaded and results stored, so a cast that merges with one of those accesses counts as 0."""


@attrs.frozen
class Table:
    target: str
    types: Sequence[str]
    rows: Mapping[str, Row]


def as_json(table: Table) -> str:
    cells = {opcode: {type: attrs.asdict(cell) for type, cell in row.items()} for opcode, row in table.rows.items()}
    return json.dumps({"target": table.target, "types": table.types, "opcodes": cells})


def as_text(table: Table, columns: int) -> Iterator[str]:
    """Types that do not fit in `columns` go to further blocks."""
    name_width = max(map(len, [table.target, *table.rows]))
    widths = {
        type: 2 + max(map(len, [_short(type), *(_shown(row.get(type)) for row in table.rows.values())]))
        for type in table.types
    }

    def line(name: str, cells: Mapping[str, str]) -> str:
        return (name.ljust(name_width) + "".join(cell.rjust(widths[type]) for type, cell in cells.items())).rstrip()

    blocks: list[list[str]] = []
    for type in table.types:
        if not blocks or name_width + sum(widths[each] for each in (*blocks[-1], type)) > columns:
            blocks.append([])
        blocks[-1].append(type)
    for block in blocks:
        yield line(table.target, {type: _short(type) for type in block})
        for opcode, row in table.rows.items():
            if any(type in row for type in block):
                yield line(opcode, {type: _shown(row.get(type)) for type in block})
        yield ""
    yield ", ".join(f"{mark} {name}" for mark, name, _ in _KINDS.values())
    yield "Numbers count machine instructions, without copies."


def as_markdown(tables: Sequence[Table], command: str) -> Iterator[str]:
    yield _INTRODUCTION.format(command=command)
    yield from (_markdown_row(kind) for kind in _KINDS.values())
    yield _FORMS
    for table in tables:
        yield f"\n## {table.target}"
        for topic, opcodes in groupby(table.rows, key=lambda opcode: FORMS[opcode].topic):
            rows = {opcode: table.rows[opcode] for opcode in opcodes if table.rows[opcode]}
            types = [type for type in table.types if any(type in row for row in rows.values())]
            if rows:
                yield f"\n### {topic.capitalize()} opcodes\n"
                yield _markdown_row(["Opcode", *(f"`{type}`" for type in types)])
                yield "|---" + "|--:" * len(types) + "|"
            for opcode, row in rows.items():
                yield _markdown_row([f"`{opcode}`", *(_shown(row.get(type)) for type in types)])


def _markdown_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _shown(cell: Cell | None) -> str:
    if cell is None:
        return ""
    mark = _KINDS[cell.kind][0]
    return mark if cell.kind == FAILS else f"{mark} {cell.instructions}"


def _short(type: str) -> str:
    return type.strip("<>").replace(" ", "")
