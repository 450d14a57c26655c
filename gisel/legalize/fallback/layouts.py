"""Says where each bit of a value comes from, looking through every instruction that only passes bits on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...generic import opcodes as g
from ...generic.queries import HINTS
from ...mir.instruction import Instr
from ...mir.registers import Reg
from ...mir.types import NO_TYPE, Type

BITS, SIGN, ZERO, UNDEFINED = range(4)


class Run(NamedTuple):
    """`length` bits: those of `root` from `start` on, copies of that one bit (`SIGN`), zeros, or undefined ones."""

    kind: int
    length: int
    root: Reg | None = None
    start: int = 0


Layout = list[Run]
"""From the lowest bits up."""

_FILLS = {g.G_ANYEXT: UNDEFINED, g.G_ZEXT: ZERO, g.G_SEXT: SIGN, g.G_TRUNC: UNDEFINED}
_JOINS = (g.G_MERGE_VALUES, g.G_BUILD_VECTOR, g.G_CONCAT_VECTORS, g.G_BITCAST, *HINTS)
_OTHERS = (g.G_UNMERGE_VALUES, g.G_EXTRACT, g.G_INSERT, g.G_IMPLICIT_DEF)
CARRIERS = (*_FILLS, *_JOINS, *_OTHERS, g.COPY)


def carries_bits(instr: Instr) -> bool:
    if instr.opcode in _FILLS:
        return not instr.type(0).is_vector
    if instr.opcode is g.COPY:
        return instr.type(0) is not NO_TYPE and instr.type(0).bits == instr.type(1).bits
    return instr.opcode in CARRIERS


class Layouts:
    """A root is a value that is computed, or whose type a register `holds`. `known` lasts while no root is erased."""

    def __init__(self, holds: Callable[[Type], bool], known: dict[Reg, Layout]) -> None:
        self._holds = holds
        self._known = known

    def of_results(self, instr: Instr) -> list[Layout]:
        pending = instr.sources
        while pending:
            value = pending.pop()
            carrier = value.definition
            if value in self._known:
                continue
            if carrier is None or not self._looks_through(carrier, value):
                self._known[value] = [Run(BITS, value.type.bits, value)]
            elif missing := [source for source in carrier.sources if source not in self._known]:
                pending += [value, *missing]
            else:
                layouts = zip(carrier.results, self._passed_on(carrier), strict=True)
                self._known.update(
                    {result: layout for result, layout in layouts if self._looks_through(carrier, result)}
                )
        return self._passed_on(instr)

    def _looks_through(self, carrier: Instr, value: Reg) -> bool:
        return carrier.opcode is g.G_IMPLICIT_DEF or (carries_bits(carrier) and not self._holds(value.type))

    def _passed_on(self, instr: Instr) -> list[Layout]:
        opcode, bits, sources = instr.opcode, instr.type(0).bits, [self._known[each] for each in instr.sources]
        if opcode is g.G_IMPLICIT_DEF:
            return [[Run(UNDEFINED, bits)]]
        if opcode is g.G_UNMERGE_VALUES:
            return chunks(sources[0], bits)
        if opcode is g.G_TRUNC or opcode is g.G_EXTRACT:
            return [_slice(sources[0], instr.imm(2) if opcode is g.G_EXTRACT else 0, bits)]
        if opcode is g.G_INSERT:
            (whole, part), start = sources, instr.imm(3)
            end = start + instr.type(2).bits
            return [_joined([_slice(whole, 0, start), part, _slice(whole, end, bits - end)])]
        if opcode in _FILLS:
            added, top = bits - instr.type(1).bits, sources[0][-1]
            return [
                _joined(
                    [sources[0], [_copies_of_top(top, added) if opcode is g.G_SEXT else Run(_FILLS[opcode], added)]]
                )
            ]
        return [_joined(sources)]


def chunks(layout: Layout, size: int) -> list[Layout]:
    """The last may be shorter."""
    found: list[Layout] = []
    room = 0
    for run in layout:
        done = 0
        while done < run.length:
            if not room:
                found.append([])
                room = size
            length = min(room, run.length - done)
            found[-1].append(_part(run, done, length))
            done, room = done + length, room - length
    return found


def _part(run: Run, skipped: int, length: int) -> Run:
    return Run(run.kind, length, run.root, run.start + skipped if run.kind == BITS else run.start)


def _slice(layout: Layout, start: int, length: int) -> Layout:
    found, at = [], 0
    for run in layout:
        first, last = max(start, at), min(start + length, at + run.length)
        if first < last:
            found.append(_part(run, first - at, last - first))
        at += run.length
    return found


def _joined(layouts: Iterable[Layout]) -> Layout:
    runs: Layout = []
    for layout in layouts:
        for run in layout:
            if runs and _part(runs[-1], runs[-1].length, run.length) == run:
                runs[-1] = _part(runs[-1], 0, runs[-1].length + run.length)
            else:
                runs.append(run)
    return runs


def _copies_of_top(top: Run, length: int) -> Run:
    """Whatever an undefined sign is, its copies are equal; zero is one choice for both."""
    if top.kind == BITS:
        return Run(SIGN, length, top.root, top.start + top.length - 1)
    return _part(top, 0, length) if top.kind == SIGN else Run(ZERO, length)
