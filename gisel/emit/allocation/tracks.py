"""What occupies one lane or one unit, and when."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import Final

NOBODY: Final = -1
_ENDLESS: Final = 1 << 61


class Track:
    """Spans of positions [start, end) that do not overlap, in order, each with the number of its owner."""

    __slots__ = ("ends", "owners", "starts")

    def __init__(self) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.owners: list[int] = []

    def owner_at(self, position: int) -> int:
        at = bisect_right(self.ends, position)
        return self.owners[at] if at < len(self.starts) and self.starts[at] <= position else NOBODY

    def overlapping(self, start: int, end: int) -> range:
        """As places in the three lists."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def room(self, start: int, end: int) -> int:
        """The distance to the nearest span, which is negative if one overlaps."""
        at = bisect_right(self.ends, start)
        after = self.starts[at] - end if at < len(self.starts) else _ENDLESS
        return after if at == 0 or after < 0 else min(after, start - self.ends[at - 1])

    def add(self, start: int, end: int, owner: int) -> None:
        """The spans that it overlaps become part of it."""
        first, stop = bisect_right(self.ends, start), bisect_left(self.starts, end)
        if first < stop:
            start, end = min(start, self.starts[first]), max(end, self.ends[stop - 1])
        self.starts[first:stop] = [start]
        self.ends[first:stop] = [end]
        self.owners[first:stop] = [owner]

    def remove(self, start: int) -> None:
        at = bisect_left(self.starts, start)
        del self.starts[at], self.ends[at], self.owners[at]

    def agrees_with(self, other: Track) -> bool:
        """Whether the two have the same owner wherever both have one."""
        short, long = (self, other) if len(self.starts) < len(other.starts) else (other, self)
        for at, owner in enumerate(short.owners):
            for place in long.overlapping(short.starts[at], short.ends[at]):
                if long.owners[place] != owner:
                    return False
        return True

    def joined(self, other: Track) -> Track:
        """The longer of the two, with the spans of the shorter added."""
        short, long = (self, other) if len(self.starts) < len(other.starts) else (other, self)
        for at, owner in enumerate(short.owners):
            long.add(short.starts[at], short.ends[at], owner)
        return long
