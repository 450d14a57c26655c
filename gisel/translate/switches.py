"""Switches, as a search tree whose leaves are comparisons and jump tables."""

from __future__ import annotations

from ..generic import opcodes as g
from ..mir.block import Block
from ..mir.operands import TableRef
from ..mir.registers import Reg
from .branches import connect, jump, jump_if, place
from .clusters import Cluster, ranges_of, with_tables
from .state import Translation
from .values import Instruction

_DENSITY, _DENSITY_FOR_SIZE = 10, 40
_LONGEST_CHAIN = 3


def translate_switch(t: Translation, instr: Instruction) -> None:
    subject, *values = instr.operands
    default_weight, *weights = t.odds.of(t.label)
    default, *labels = instr.labels
    clusters = ranges_of(zip((each.number for each in values), labels, weights, strict=True))
    attributes = t.definition.attributes
    if attributes.get("no-jump-tables") != "true":
        is_small = "optsize" in attributes or "minsize" in attributes
        clusters = with_tables(clusters, _DENSITY_FOR_SIZE if is_small else _DENSITY, t.optimizes)
    is_exhaustive = t.body[default][0].opcode == "unreachable"
    _Switch(t, t.reg(subject), default, is_exhaustive).search(clusters, default_weight)


def translate_indirect_branch(t: Translation, instr: Instruction) -> None:
    """A block's address is a number that stands for it, so this is a switch too."""
    if not instr.labels:
        return
    [address], scope = instr.operands, t.ir.scope
    cases = [(scope.block_number(t.function.name, label), label, 1) for label in dict.fromkeys(instr.labels)]
    number = t.b.cast(t.offset_type, t.reg(address))
    clusters = with_tables(ranges_of(cases), _DENSITY, t.optimizes)
    _Switch(t, number, instr.labels[0], True).search(clusters, 0)


class _Switch:
    """With `is_exhaustive`, the default is never taken."""

    def __init__(self, t: Translation, reg: Reg, default: str, is_exhaustive: bool) -> None:
        self._t = t
        self._reg = reg
        self._default = t.blocks[default]
        self._is_exhaustive = is_exhaustive

    def search(self, clusters: list[Cluster], default_weight: int) -> None:
        t = self._t
        if len(clusters) <= _LONGEST_CHAIN or not t.optimizes:
            self._chain(clusters, default_weight)
            return
        middle, share = len(clusters) // 2, default_weight // 2
        lower, upper = clusters[:middle], clusters[middle:]
        below = self._block_after(t.block)
        above = self._block_after(below)
        jump_if(t, t.b.icmp("slt", self._reg, self._constant(upper[0].low)), below, _weight(lower) + share)
        jump(t, above, _weight(upper) + share)
        for block, half in ((below, lower), (above, upper)):
            t.b.at(block, None)
            self.search(half, share)

    def _chain(self, clusters: list[Cluster], default_weight: int) -> None:
        """Tests one after another, the likeliest first."""
        t, left = self._t, _weight(clusters) + default_weight
        if not clusters:
            jump(t, self._default)
        for position, cluster in enumerate(sorted(clusters, key=lambda each: -each.weight * t.optimizes), 1):
            left -= cluster.weight
            is_last = position == len(clusters)
            otherwise = None if is_last and self._is_exhaustive else self._default
            if not is_last:
                otherwise = self._block_after(t.block)
            (self._table if cluster.ranges else self._range)(cluster, otherwise, left)
            if not is_last:
                assert otherwise is not None
                t.b.at(otherwise, None)

    def _range(self, cluster: Cluster, otherwise: Block | None, weight: int) -> None:
        t, destination = self._t, self._t.blocks[cluster.label]
        if otherwise is None:
            jump(t, destination)
            return
        if cluster.low == cluster.high:
            inside = t.b.icmp("eq", self._reg, self._constant(cluster.low))
        else:
            inside = t.b.icmp("ule", self._index(cluster), self._constant(cluster.high - cluster.low))
        jump_if(t, inside, destination, cluster.weight)
        jump(t, otherwise, weight, may_fall_through=False)

    def _table(self, cluster: Cluster, otherwise: Block | None, weight: int) -> None:
        t, index = self._t, self._index(cluster)
        if otherwise is not None:
            # The bound is tested at the full width: an index cut down to a pointer's would wrap into the table.
            inside = self._block_after(t.block)
            jump_if(t, t.b.icmp("ugt", index, self._constant(cluster.high - cluster.low)), otherwise, weight)
            jump(t, inside, cluster.weight)
            t.b.at(inside, None)
        entries = [self._default] * (cluster.high - cluster.low + 1)
        weights: dict[Block, int] = {}
        for each in cluster.ranges:
            block = t.blocks[each.label]
            entries[each.low - cluster.low : each.high - cluster.low + 1] = [block] * (each.high - each.low + 1)
            weights[block] = weights.get(block, 0) + each.weight
        for block in dict.fromkeys(entries):
            connect(t, block, weights.get(block, 0))
        table = TableRef("jump-table", len(t.function.jump_tables))
        t.function.jump_tables.append(entries)
        index = t.resized(g.G_ZEXT, t.offset_type, index)
        t.b.insert(g.G_BRJT, [], [t.b.op(g.G_JUMP_TABLE, t.ir.scope.layout.pointer().low, table), table, index])

    def _index(self, cluster: Cluster) -> Reg:
        return self._t.b.sub(self._reg, self._constant(cluster.low)) if cluster.low else self._reg

    def _constant(self, number: int) -> Reg:
        return self._t.integer(self._reg.type.bits, number)

    def _block_after(self, earlier: Block) -> Block:
        block = self._t.new_block(self._t.label)
        place(self._t, block, earlier)
        return block


def _weight(clusters: list[Cluster]) -> int:
    return sum(each.weight for each in clusters)
