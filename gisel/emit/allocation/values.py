"""Which lanes are known to hold the same bits, because copies lead from one write to both."""

from __future__ import annotations

from ...mir.block import Block
from ...mir.instruction import Instr
from ...mir.registers import Reg, index_in
from .liveness import Mention, lane_groups, lanes_in, live_spans
from .pools import Pool
from .timeline import Timeline
from .tracks import NOBODY, Track


class Values:
    """`tracks` has a track for each lane of each register added. After `settle`, its owners are numbers of values."""

    def __init__(self, timeline: Timeline) -> None:
        self.tracks: dict[Reg, list[Track]] = {}
        self._timeline = timeline
        self._pools: dict[Reg, Pool] = {}
        self._origins: list[int] = []
        self._opened_at = {start: timeline.function.blocks[number] for number, start in enumerate(timeline.starts)}

    def add(self, reg: Reg, pool: Pool, naming: list[Instr]) -> None:
        mentions = [Mention(instr, reg, pool) for instr in naming]
        tracks = self.tracks[reg] = [Track() for _ in range(pool.lane_count)]
        self._pools[reg] = pool
        for group in lane_groups(mentions, pool):
            spans = live_spans(mentions, group, self._timeline)
            writers = {mention.instr.parent for mention in mentions if mention.writes & group}
            for lane in lanes_in(group):
                track = tracks[lane]
                track.starts = [start for start, _ in spans]
                track.ends = [end for _, end in spans]
                track.owners = list(range(len(self._origins), len(self._origins) + len(spans)))
                self._origins += track.owners
                if len(writers) == 1 and len(spans) > 1:
                    self._carry_from(next(iter(writers)), track)

    def _carry_from(self, writer: Block, track: Track) -> None:
        """What the only writing block leaves is what the blocks under it start with."""
        timeline = self._timeline
        left = track.owner_at(timeline.ends[writer.number] - 1)
        for at, start in enumerate(track.starts):
            block = self._opened_at.get(start)
            if block is None or block is writer or block not in timeline.reachable or left == NOBODY:
                continue
            if timeline.dominance.dominates(writer, block):
                self._origins[track.owners[at]] = left

    def note_copy(self, copy: Instr) -> None:
        """Of one pool, between registers that have been added."""
        for to, source in zip(self._tracks_in(copy, 0), self._tracks_in(copy, 1), strict=True):
            read = source.owner_at(copy.order)
            if read != NOBODY:
                self._origins[to.owner_at(copy.order + 1)] = read

    def _tracks_in(self, copy: Instr, position: int) -> list[Track]:
        reg = copy.reg(position)
        return [self.tracks[reg][lane] for lane in lanes_in(self._pools[reg].lanes[index_in(copy.operands[position])])]

    def settle(self) -> None:
        for tracks in self.tracks.values():
            for track in tracks:
                track.owners = [self._first_origin(owner) for owner in track.owners]

    def _first_origin(self, value: int) -> int:
        origins = self._origins
        while origins[value] != value:
            origins[value] = origins[origins[value]]
            value = origins[value]
        return value
