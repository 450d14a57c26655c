"""Decides which target a RUN line is for."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ..describe.target import Target
from ..errors import Error, Source
from ..registry import find_pass, find_target, target_names
from .results import Skip

STAGE_FLAGS = ("run-pass", "stop-after", "stop-before")


class Targets:
    """Those that lines may be run for: all of gisel's, or that of the triple `only`, with the rules in `load`."""

    def __init__(self, only: str, load: Sequence[str]) -> None:
        self.names = target_names()
        self._only = find_target(only, load).name if only else ""
        self._load = load

    def chosen(self, triple: str, source: Source | None) -> Target:
        """As by `llc`: without a triple, the input's own counts, and then the host's."""
        if not triple and source is not None:
            from ..translate.reader import stated_triple

            triple = stated_triple(source)
        name = triple.partition("-")[0]
        if name not in self.names:
            raise Skip(f"gisel has no target {name}" if name else "it names no triple, so it is for the host")
        if self._only and name != self._only:
            raise Skip(f"it is for {name}, not {self._only}")
        return find_target(name, self._load)


def stage_name(target: Target, passes: str, stop_after: str, stop_before: str) -> str:
    """Names the pass whose output is printed, given the values of `STAGE_FLAGS`."""
    name = passes.rpartition(",")[2] or stop_after or stop_before
    with suppress(Error):
        name = find_pass(name, target).name
    return f"before {name}" if stop_before else name or "assembly"
