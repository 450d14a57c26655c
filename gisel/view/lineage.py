"""Links the rows after a pass to those before it.

Tags tell what was made from what. They miss an instruction that gives way to another or is folded into its reader,
as nothing is made from it. The registers that are read and written before and after tell of those.
"""

from __future__ import annotations

from collections import defaultdict

from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.registers import Reg, register_in
from .listings import Listing
from .record import Column
from .tags import Tags


class _Flow:
    """The virtual registers that each row reads, by operand, and the row that writes each, where only one does."""

    def __init__(self, listing: Listing) -> None:
        self.reads: dict[int, dict[int, Reg]] = {row: {} for row in listing.places.values()}
        self.operand_counts = {row: len(instr.operands) for instr, row in listing.places.items()}
        writers: dict[Reg, set[int]] = defaultdict(set)
        for instr, row in listing.places.items():
            for index, reg in enumerate(map(register_in, instr.operands)):
                if reg is not None and reg.is_virtual and instr.writes(index):
                    writers[reg].add(row)
                elif reg is not None and reg.is_virtual:
                    self.reads[row][index] = reg
        self.writer = {reg: min(rows) for reg, rows in writers.items() if len(rows) == 1}

    def producers(self, row: int) -> list[int]:
        return list(dict.fromkeys(self.writer[reg] for reg in self.reads[row].values() if reg in self.writer))


class Lineage:
    """It is made before the pass runs with `tags` as its tracer."""

    def __init__(self, before: Listing, function: Function) -> None:
        self.tags = Tags(before, function)
        self._before = before
        self._flow = _Flow(before)
        self._heirs: dict[int, set[int]] = defaultdict(set)

    def link(self, after: Listing, column: Column) -> None:
        """Fills in the column, whose rows are those of `after`."""
        column.rewrites = self.tags.finish()
        flow, rewritten = _Flow(after), {each.source for each in column.rewrites}
        for instr, row in after.places.items():
            self._follow_tag(instr, row, column)
        lost = {row for row in self._before.places.values() if row not in self._heirs}
        for source, heir in self._replacements(after, flow, rewritten):
            if source in lost and heir not in self._heirs[source]:
                self._heirs[source].add(heir)
                column.rows[heir].sources.append(source)
        column.folds = self._folds(flow, rewritten)

    def _follow_tag(self, instr: Instr, row: int, column: Column) -> None:
        source = self._before.places.get(instr, self.tags.source_of(instr.line))
        if source is not None:
            made = column.rows[row]
            made.sources, made.line = [source], self._before.rows[source].line
            made.rewrite = self.tags.rewrite_of(instr.line)
            self._heirs[source].add(row)

    def _replacements(self, after: Listing, flow: _Flow, rewritten: set[int]) -> list[tuple[int, int]]:
        """Pairs of an old and a new row that write one register, or that give an untouched reader the same operand."""
        was = self._flow
        pairs = [(row, flow.writer[reg]) for reg, row in was.writer.items() if reg in flow.writer]
        for instr, row in after.places.items():
            old = self._before.places.get(instr)
            if old is None or old in rewritten or was.operand_counts[old] != flow.operand_counts[row]:
                continue
            for index, reg in was.reads[old].items():
                if reg in was.writer and (now := flow.reads[row].get(index)) is not None and now in flow.writer:
                    pairs.append((was.writer[reg], flow.writer[now]))
        return pairs

    def _folds(self, flow: _Flow, rewritten: set[int]) -> list[tuple[int, int]]:
        """A rule has folded a producer if what it made no longer reads anything that the producer became."""
        folds = []
        readers = sorted(row for row in rewritten if self._heirs[row])
        reached = set(readers)
        for reader in readers:
            heirs = self._heirs[reader]
            still_read = heirs.union(*(flow.producers(heir) for heir in heirs))
            for producer in self._flow.producers(reader):
                is_gone = not self._heirs[producer]
                if producer != reader and (is_gone or (heirs and still_read.isdisjoint(self._heirs[producer]))):
                    folds.append((producer, reader))
                    if is_gone and producer not in reached:
                        reached.add(producer)
                        readers.append(producer)
        return folds
