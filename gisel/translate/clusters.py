"""Groups the cases of a switch into ranges and jump tables."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate

MIN_TABLE_RANGES = 4
_LONGEST_SEARCH = 64


class Cluster:
    """The signed values from `low` to `high`. They all lead to `label`, unless it is a table of `ranges`."""

    def __init__(self, low: int, high: int, weight: int, label: str = "", ranges: Iterable[Cluster] = ()) -> None:
        self.low = low
        self.high = high
        self.weight = weight
        self.label = label
        self.ranges = list(ranges)


def ranges_of(cases: Iterable[tuple[int, str, int]]) -> list[Cluster]:
    """From each case's value, label and weight."""
    found: list[Cluster] = []
    for value, label, weight in sorted(cases):
        if found and found[-1].label == label and found[-1].high + 1 == value:
            found[-1].high = value
            found[-1].weight += weight
        else:
            found.append(Cluster(value, value, weight, label))
    return found


def with_tables(ranges: list[Cluster], density: int, may_split: bool) -> list[Cluster]:
    """Cases fill at least `density` percent of a table. Without `may_split` there is one table or none."""
    counts = [0, *accumulate(each.high - each.low + 1 for each in ranges)]

    def is_dense(start: int, stop: int) -> bool:
        return 100 * (counts[stop] - counts[start]) >= density * (ranges[stop - 1].high - ranges[start].low + 1)

    count = len(ranges)
    if count < MIN_TABLE_RANGES or not (may_split or is_dense(0, count)):
        return ranges
    found, start = [], 0
    while start < count:
        # Looking only so far past the last dense end keeps the time linear.
        stop = reach = count if is_dense(start, count) else start + 1
        while reach < min(count, stop + _LONGEST_SEARCH):
            reach += 1
            stop = reach if is_dense(start, reach) else stop
        run = ranges[start : stop if stop - start >= MIN_TABLE_RANGES else start + 1]
        weight = sum(each.weight for each in run)
        found.append(Cluster(run[0].low, run[-1].high, weight, ranges=run) if len(run) > 1 else run[0])
        start += len(run)
    return found
