"""`gisel support`: a table of what each generic opcode costs at each type."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Iterable, Sequence

from ..describe.target import Target
from ..errors import Error, did_you_mean
from ..generic.forms import FORMS
from ..registry import DEFAULT_TRIPLE, find_target
from ..support.cells import rows
from ..support.probe import read_type
from ..support.tables import Table, as_json, as_markdown, as_text
from .flags import LIST, NUMBER, SWITCH, TEXT, Arguments, Flag, help_text
from .options import HELP_FLAGS, LOAD_FLAG, wants_help
from .output import write_text
from .progress import Progress

_TYPES = "s8,s16,s32,s64,2xs32,64xs8,32xs16,16xs32"
_MOST_PROCESSES = 8

FLAGS = [
    Flag("mtriple", LIST, f"the targets (default: {DEFAULT_TRIPLE})"),
    LOAD_FLAG,
    Flag("types", LIST, f"the columns (default: {_TYPES})"),
    Flag("opcodes", LIST, "the rows, such as G_MUL or mul (default: all)"),
    Flag("json", SWITCH, "print one JSON object for each target"),
    Flag("markdown", SWITCH, "print a page"),
    Flag("o", TEXT, "write to this file", value="FILE"),
    Flag("jobs", NUMBER, f"how many processes (default: one for each processor, up to {_MOST_PROCESSES})"),
]


def main(words: Sequence[str]) -> int:
    arguments = Arguments([*FLAGS, *HELP_FLAGS], words)
    if wants_help(arguments):
        print(help_text("gisel support [flags]", {"flags": FLAGS}))
        return 0
    if arguments.files:
        raise Error(f"support takes no file, but got '{arguments.files[0]}'", notes=["name opcodes with -opcodes"])
    if arguments.switch("json") and arguments.switch("markdown"):
        raise Error("-json and -markdown cannot be used together")
    targets = [
        find_target(triple, arguments.items("load")) for triple in arguments.items("mtriple") or [DEFAULT_TRIPLE]
    ]
    opcodes = list(dict.fromkeys(map(_opcode, _words(arguments, "opcodes", FORMS))))
    types = _words(arguments, "types", _TYPES.split(","))
    processes = min(len(opcodes), arguments.positive("jobs", min(_MOST_PROCESSES, os.cpu_count() or 1)))
    with Progress(len(targets) * len(opcodes), "opcodes") as progress:
        tables = [_table(target, opcodes, types, processes, progress) for target in targets]
    write_text(arguments.text("o", "-"), [f"{line}\n" for line in _lines(tables, arguments)])
    return 0


def _words(arguments: Arguments, flag: str, default: Iterable[str]) -> list[str]:
    """Spaces separate them as commas do, except within `<16 x s32>`."""
    if flag not in arguments.values:
        return list(default)
    words = re.findall(r"<[^>]*>|\S+", " ".join(arguments.items(flag)))
    if not words:
        raise Error(f"-{flag} names none")
    return words


def _opcode(word: str) -> str:
    name = f"G_{word.upper().removeprefix('G_')}"
    if name not in FORMS:
        raise Error(f"there is no form of '{word}' to compile{did_you_mean(name, FORMS)}")
    return name


def _table(target: Target, opcodes: Sequence[str], written: Sequence[str], processes: int, progress: Progress) -> Table:
    types = list(dict.fromkeys(str(read_type(text, target)) for text in written))
    found = {}
    for opcode, row in zip(opcodes, rows(target.name, opcodes, types, processes, target.loaded), strict=True):
        found[opcode] = row
        progress.advance()
    return Table(target.name, types, found)


def _lines(tables: Sequence[Table], arguments: Arguments) -> Iterable[str]:
    if arguments.switch("json"):
        return map(as_json, tables)
    if arguments.switch("markdown"):
        chosen = {
            "mtriple": [table.target for table in tables],
            "types": tables[0].types if "types" in arguments.values else (),
            "opcodes": tables[0].rows if "opcodes" in arguments.values else (),
        }
        flags = [f"-{flag}={','.join(values)}" for flag, values in chosen.items() if values]
        flags += [f"-load={path}" for path in arguments.items("load")]
        return as_markdown(tables, shlex.join(["gisel", "support", *flags, "--markdown"]))
    return (line for table in tables for line in as_text(table, shutil.get_terminal_size().columns))
