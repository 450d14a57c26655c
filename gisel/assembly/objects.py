"""Cuts a listing's sections into routines and variables."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ..mir.data import CONSTRUCTORS, DEFAULT_PRIORITY, Global, constructor_table
from ..mir.opcode import CALLS
from ..mir.operands import Symbol
from .listing import Label, Listing, Placed, Section


class Routine(NamedTuple):
    """A function's code. Its own name is the first of `labels`."""

    labels: list[Label]
    code: list[Placed]


def routines_of(listing: Listing) -> list[Routine]:
    """A function starts with its section, and at each label that is typed as one, exported or called."""
    sections = [each for each in listing.sections.values() if each.has_functions]
    entries = listing.typed_functions | set(listing.bindings) | {name for each in sections for name in _called(each)}
    found = []
    for section in sections:
        if section.code and (not section.labels or section.labels[0].offset):
            raise listing.error("an instruction must come after the label of its function", section.code[0].line)
        groups: list[list[Label]] = []
        for label in section.labels:
            if not groups or label.name in entries:
                groups.append([])
            groups[-1].append(label)
        offsets = [each.offset for each in section.code]
        starts = [*(bisect_left(offsets, labels[0].offset) for labels in groups), len(offsets)]
        for labels, start, end in zip(groups, starts, starts[1:], strict=False):
            code = section.code[start:end]
            while code and code[-1].is_padding:
                code.pop()
            found.append(Routine(labels, code))
    return sorted(found, key=lambda each: each.labels[0].line)


def _called(section: Section) -> Iterator[str]:
    for placed in section.code:
        for opcode, operands, _ in placed.bundle.instructions:
            if opcode.has(CALLS):
                yield from (each.name for each in operands if isinstance(each, Symbol))


def variables_of(listing: Listing) -> Iterator[Global]:
    """With aliases, and the table of constructors."""
    constructors = []
    for section in listing.sections.values():
        if kind := re.fullmatch(r"\.(init_array|ctors)(?:\.(\d{1,5}))?", section.name):
            names = [each.symbol for each in section.addresses.values()]
            if kind[1] == "ctors":
                constructors += [(DEFAULT_PRIORITY - int(kind[2] or 0), name) for name in reversed(names)]
            else:
                constructors += [(int(kind[2] or DEFAULT_PRIORITY), name) for name in names]
        if not section.has_functions:
            yield from _variables_in(section, listing)
    yield from (_alias(name, *value) for name, value in listing.aliases.items())
    if constructors and CONSTRUCTORS not in listing.lines:
        yield constructor_table(constructors)


def _variables_in(section: Section, listing: Listing) -> Iterator[Global]:
    """One ends where its `.size` says, or else at the next one. A label within it is an alias."""
    labels, offsets, words = section.labels, [each.offset for each in section.labels], list(section.addresses)
    owner, end = None, 0
    for label in labels:
        if owner is not None and label.offset < end:
            yield _alias(label.name, owner.name, label.offset - owner.offset)
            continue
        following = bisect_left(offsets, label.offset + 1)
        owner, end = label, offsets[following] if following < len(offsets) else section.size
        end = label.offset + listing.sizes[label.name] if label.name in listing.sizes else end
        if end > section.size:
            raise listing.error(f"the size of '{label.name}' reaches past the end of its section", label.line)
        made = Global(label.name, end - label.offset, section.alignments.get(label.offset, 1), not section.is_writable)
        made.initial = bytes(section.data[label.offset : end])
        for at in words[bisect_left(words, label.offset) : bisect_left(words, end)]:
            made.addresses.append((at - label.offset, *section.addresses[at]))
        yield made


def _alias(name: str, symbol: str, addend: int) -> Global:
    made = Global(name, 1, 1, True)
    made.kind, made.addresses = "alias", [(0, symbol, addend)]
    return made
