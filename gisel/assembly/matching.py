"""Finds the instructions that a line of assembly spells, and the format of their bundle."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from ..describe.syntax import Spelling, syntax_of
from ..describe.target import Target
from ..describe.tuples import tuples_of
from ..errors import did_you_mean
from ..mir.opcode import Opcode, Slot
from ..mir.operands import Imm, Operand, Symbol
from ..mir.registers import PhysReg, RegClass
from .words import STRING, BadText, read_sum

_PIECE = re.compile(rf'(?:[^;"]|{STRING}|".*)+')
_TOKEN = re.compile(rf'#(?:[^,\]"]|{STRING})*|\w+(?::\w+)?|\S')
_PATTERN_TOKEN = re.compile(r"#?\{\w+\}|#-?\w+|\w+(?::\w+)?|\S")
_WORD_VALUES = range(-(2**31), 2**32)


class Matched(NamedTuple):
    """Its operands are the declared ones. Each name among them is still a `Symbol`."""

    opcode: Opcode
    operands: tuple[Operand, ...]
    slot: str


class Bundle(NamedTuple):
    size: int
    instructions: list[Matched]


class Matcher:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._syntax = syntax_of(target)
        self._tuples = tuples_of(target)
        self._by_mnemonic: dict[str, list[Spelling]] = {}
        # A spelling that writes an operand out is more exact than one that has a field for it.
        for spelling in sorted(self._syntax.spellings.values(), key=lambda each: each.text.count("{")):
            self._by_mnemonic.setdefault(spelling.text.split()[0].lower(), []).append(spelling)
        self._members = cache(self._members_by_name)
        self._most_slots = max(len(each.slots) for each in self._syntax.formats)
        self._bundles: dict[str, Bundle] = {}

    def bundle(self, line: str, start: int) -> Bundle:
        """As the assembler does, it takes the smallest format that has the slots, and fills that format's others."""
        if line[start:] not in self._bundles:
            pieces = [piece for piece in _PIECE.finditer(line, start) if piece[0].strip()]
            if not 0 < len(pieces) <= self._most_slots:
                raise BadText(f"a bundle has 1 to {self._most_slots} instructions", start)
            choices = [self._first_for_each_slot(line, *piece.span()) for piece in pieces]
            self._bundles[line[start:]] = self._formatted(choices, start)
        return self._bundles[line[start:]]

    def idle(self) -> Bundle:
        return self.bundle(self._syntax.spellings[self._syntax.idle].text, 0)

    def _first_for_each_slot(self, line: str, start: int, end: int) -> list[Matched]:
        by_slot: dict[str, Matched] = {}
        for matched in self.readings(line, start, end):
            by_slot.setdefault(matched.slot, matched)
        return list(by_slot.values())

    def _formatted(self, choices: Sequence[Sequence[Matched]], start: int) -> Bundle:
        for format in self._syntax.formats:
            for chosen in product(*([each for each in row if each.slot in format.slots] for row in choices)):
                taken = {each.slot: each for each in chosen}
                if len(taken) == len(chosen):
                    return Bundle(format.size, [taken.get(slot) or self._filler(slot) for slot in format.slots])
        slots = ", ".join("/".join(each.slot for each in row) for row in choices)
        raise BadText(f"no bundle format of {self._target.name} has the slots {slots}", start)

    def _filler(self, slot: str) -> Matched:
        return Matched(self._target.opcodes[self._syntax.fillers[slot]], (), slot)

    def readings(self, line: str, start: int, end: int) -> list[Matched]:
        """Every instruction that this part of the line spells. If none does, the error is that of the nearest."""
        mnemonic = line[start:end].split()[0]
        start = line.index(mnemonic, start)
        if mnemonic.lower() not in self._by_mnemonic:
            hint = did_you_mean(mnemonic, self._by_mnemonic)
            raise BadText(f"{self._target.name} has no instruction '{mnemonic[:40]}'{hint}", start)
        tokens = [(each[0].strip(), each.start()) for each in _TOKEN.finditer(line, start + len(mnemonic), end)]
        tokens.append(("", len(line[:end].rstrip())))
        found, faults = [], []
        for spelling in self._by_mnemonic[mnemonic.lower()]:
            try:
                found.append(self._match(spelling, tokens))
            except BadText as fault:
                faults.append(fault)
        if not found:
            raise max(faults, key=lambda fault: fault.at)
        return found

    def _match(self, spelling: Spelling, tokens: Sequence[tuple[str, int]]) -> Matched:
        opcode = self._target.opcodes[spelling.opcode]
        slots = {slot.name: slot for slot in (*opcode.inputs, *opcode.results)}
        known: dict[str, Operand] = {}
        for wanted, (word, at) in zip(_pattern_of(spelling.text), tokens, strict=False):
            if wanted.endswith("}"):
                name = wanted.strip("#{}")
                if whole := self._tuples.named(opcode, name):
                    known[name] = self._register(whole.regclass, word, at)
                else:
                    _settle(known, name, self._operand(slots[name], wanted.startswith("#"), word, at), at)
            elif word.lower() != wanted:
                raise BadText(f"expected '{wanted}'" if wanted else "expected the end of the instruction", at)
        self._complete(opcode, known, tokens[-1][1])
        return Matched(opcode, tuple(known[slot.name] for slot in (*opcode.results, *opcode.inputs)), spelling.slot)

    def _operand(self, slot: Slot, has_hash: bool, word: str, at: int) -> Operand:
        if slot.regclass is not None:
            return self._register(slot.regclass, word, at)
        if word.startswith("#") != has_hash:
            raise BadText("expected '#' and a value" if has_hash else "expected a number without '#'", at)
        # From here on it is the right kind of operand, which makes its fault the nearer one.
        try:
            symbol, number = read_sum(word.removeprefix("#").removeprefix("#"))
        except BadText as fault:
            raise BadText(str(fault), at + 1) from None
        if slot.range is not None and (symbol or not slot.range.contains(number)):
            kind = f"a multiple of {slot.range.step}" if slot.range.step > 1 else "a number"
            raise BadText(f"expected {kind} from {slot.range.low} to {slot.range.high}", at + 1)
        if number not in _WORD_VALUES:
            raise BadText("the number does not fit in 32 bits", at + 1)
        return Symbol(symbol, offset=number) if symbol else Imm(number)

    def _register(self, regclass: RegClass, word: str, at: int) -> PhysReg:
        members = self._members(regclass)
        if word.lower() not in members:
            listed = ", ".join(list(members)[:4]) + (", ..." if len(members) > 4 else "")
            raise BadText(f"expected a register of {regclass.name} ({listed})", at)
        return members[word.lower()]

    def _members_by_name(self, regclass: RegClass) -> dict[str, PhysReg]:
        return {self._syntax.register_names.get(reg.name, reg.name).lower(): reg for reg in regclass.members}

    def _complete(self, opcode: Opcode, known: dict[str, Operand], at: int) -> None:
        """Adds the operands that the text leaves out."""
        for slot in (*opcode.results, *opcode.inputs):
            if slot.regclass is not None and len(slot.regclass.members) == 1:
                known.setdefault(slot.name, slot.regclass.members[0])
        _settle_ties(opcode, known, at)
        for each in self._tuples.of(opcode):
            if (pieces := each.holding(known)) is None:
                raise BadText(f"the registers must be the parts of one register of {each.regclass.name}", at)
            known.update(pieces)
        _settle_ties(opcode, known, at)


@cache
def matcher_of(target: Target) -> Matcher:
    return Matcher(target)


@cache
def _pattern_of(text: str) -> list[str]:
    tokens = _PATTERN_TOKEN.findall(text.partition(" ")[2])
    return [*(token if token.endswith("}") else token.lower() for token in tokens), ""]


def _settle_ties(opcode: Opcode, known: dict[str, Operand], at: int) -> None:
    for slot in opcode.inputs:
        if slot.tied_to >= 0:
            result = opcode.results[slot.tied_to].name
            if operand := known.get(slot.name) or known.get(result):
                _settle(known, slot.name, operand, at)
                _settle(known, result, operand, at)


def _settle(known: dict[str, Operand], name: str, operand: Operand, at: int) -> None:
    if known.setdefault(name, operand) is not operand:
        raise BadText("a result must be the same register as the input that it replaces", at)
