"""The rows of a function as LLVM IR, as MIR and as assembly."""

from __future__ import annotations

import re

from ..mir.block import Block
from ..mir.bundles import BUNDLE, bundles_of
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.write import print_instr, print_operand
from ..mir.write.instructions import print_name
from .record import Row

_NEXT_IN_MODULE = re.compile(r"\s*(define\s|declare\s|attributes\s|[@!])")
_NO_INSTRUCTION = re.compile(r'\s*(}|("[^"]*"|[-\w$.]+):\s*(;|$))')
_BETWEEN_SLOTS = ";\t"


class Listing:
    """A function's rows at one moment. `places` has the row of each instruction."""

    def __init__(self, function: Function) -> None:
        self.rows = [
            Row(f"{print_operand(each)}: {each.size} bytes at {each.offset}, align {each.alignment}", False)
            for each in function.fixed_stack + function.stack
        ]
        self.places: dict[Instr, int] = {}
        for block in function.blocks:
            self.rows += [Row(text, False) for text in _heading(block)]
            follows_member = False
            for instr in block.instructions():
                if instr.opcode is not BUNDLE:
                    self.places[instr] = len(self.rows)
                    self.rows.append(Row(print_instr(instr), shares_bundle=instr.in_bundle and follows_member))
                follows_member = instr.opcode is not BUNDLE

    def reads_like(self, other: Listing) -> bool:
        mine, theirs = ([(row.text, row.shares_bundle) for row in each.rows] for each in (self, other))
        return mine == theirs


def _heading(block: Block) -> list[str]:
    lists = {"successors": map(repr, block.successors), "liveins": map(repr, block.live_ins)}
    label = f"bb.{block.shown_number}" + (f".{print_name(block.name)}" if block.name else "")
    return [f"{label}:", *(f"  {name}: {text}" for name, items in lists.items() if (text := ", ".join(items)))]


def ir_rows(lines: list[str], start: int) -> list[Row]:
    """The definition that begins on line `start`, without empty lines and those that are only a comment."""
    rows: list[Row] = []
    for number in range(max(start, 1), len(lines) + 1):
        text = lines[number - 1].strip()
        if rows and _NEXT_IN_MODULE.match(text):
            break
        if text and not text.startswith(";"):
            rows.append(Row(text, not _NO_INSTRUCTION.match(text), line=number))
        if text.startswith("}"):
            break
    return rows


def assembly_rows(text: str, function: Function, listing: Listing) -> list[Row]:
    """`text` was printed from `function`, so it has one indented line for each bundle, in their order."""
    bundles = (bundle for block in function.blocks for bundle in bundles_of(block))
    rows = []
    for line in text.removesuffix("\n").split("\n"):
        if not line.startswith("\t") or line.startswith("\t."):
            rows.append(Row(" " * line[:1].isspace() + _tidied(line), False))
            continue
        bundle = next(bundles)
        for instr, piece in zip(bundle, line.split(_BETWEEN_SLOTS, len(bundle) - 1), strict=True):
            source = listing.places[instr]
            shown = _tidied(piece) + ";" * (instr is not bundle[-1])
            rows.append(Row(shown, True, instr is not bundle[0], listing.rows[source].line, [source]))
    return rows


def _tidied(text: str) -> str:
    """A column has no room for the padding that lines comments up."""
    code, marker, comment = text.rpartition(" // ")
    return (code.rstrip() + marker + comment).strip().replace("\t", " ")
