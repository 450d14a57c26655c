"""Spells an instruction from its declaration: the name gives the mnemonic, and the signature gives the operands."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from gisel.describe.opcodes import Declaration
from gisel.describe.syntax import Spelling

from .layouts import Operands, listed

_PSEUDO_ENDINGS = ("_pseudo", "_SPILL", "_split")
_LOWER_CASE_MODIFIERS = ("f", "hi", "lo", "nb", "tlast")
_CONDITIONS = ("GE", "GTZ", "LT", "LTZ")


class Family(NamedTuple):
    """`layout` arranges the operands. In a text, `*` stands for all of them in their declared order."""

    slot: str
    layout: Callable[[Operands], str] | str = listed
    mnemonic: str = ""


def spellings(declarations: Iterable[Declaration], *tables: Mapping[str, Family]) -> Iterator[Spelling]:
    """A table's key lists the first words of its family's names. The longest start wins, and then the last table.

    A name that no start fits is that of a pseudo.
    """
    families = {start: family for table in tables for starts, family in table.items() for start in starts.split()}
    for declared in declarations:
        name = start = declared.name
        while start and start not in families:
            start = start.rpartition("_")[0]
        if start and not name.endswith(_PSEUDO_ENDINGS):
            slot, layout, mnemonic = families[start]
            sign = name.rpartition("_")[2].lower() if name.endswith(("Sign0", "Sign1")) else ""
            text = f"{mnemonic or _mnemonic(name)} {_arranged(layout, declared.signature, sign)}"
            yield Spelling(name, slot, text.rstrip())


def _mnemonic(name: str) -> str:
    """A name goes on to tell its encoding apart: `VLDA_2D_UPS_2x_dmw_lda_ups_w2b_upsSign0` is a `vlda.2d.ups.2x`."""
    return "".join(map(_joined, takewhile(_is_spoken, name.split("_"))))[1:]


@cache
def _is_spoken(word: str) -> bool:
    gives_a_size = word == word.lower() and not word.isalpha()
    return word.isupper() or gives_a_size or word in _LOWER_CASE_MODIFIERS


@cache
def _joined(word: str) -> str:
    """The comparison that a result comes with is set off by an underscore, as in `vmax_lt.16`."""
    return ("_" if word in _CONDITIONS else ".") + word.lower()


@cache
def _arranged(layout: Callable[[Operands], str] | str, signature: str, sign: str) -> str:
    operands = Operands(signature, sign)
    return layout.replace("*", listed(operands)) if isinstance(layout, str) else layout(operands)
