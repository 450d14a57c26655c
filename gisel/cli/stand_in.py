"""gisel's default command in the place of `llc`, for words that come from a test file."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..describe.target import Target
from ..errors import Error
from ..suite.planning import Request
from ..suite.results import Skip, is_crash
from ..suite.triples import STAGE_FLAGS, stage_name
from . import llc, options
from .flags import Arguments

# Only the user may give these: they run code, start processes, or tell of gisel rather than of the test.
_WITHHELD = re.compile(r"--?(load|compiler|jobs|version|help|h)(=.*)?", re.DOTALL)


class StandIn:
    """`flags` are the user's own, and go with every command."""

    def __init__(self, flags: Sequence[str]) -> None:
        self._flags = flags

    def request(self, words: Sequence[str]) -> Request:
        for found in filter(None, map(_WITHHELD.fullmatch, words)):
            raise Skip(f"a test may not use -{found[1]}")
        try:
            arguments = _parsed(words)
            input = options.only_file(arguments)
        except Error as error:
            raise _skip(error) from None
        if arguments.text("filetype") == "obj":
            raise Skip("gisel writes no object files")
        return Request(options.triple(arguments), input, arguments.text("o", "-"))

    def stage(self, words: Sequence[str], target: Target) -> str:
        arguments = _parsed(words)
        try:
            options.build_pipeline(arguments, target)
        except Error as error:
            if is_crash(error):
                raise
            raise _skip(error) from None
        return stage_name(target, *(",".join(arguments.items(flag)) or arguments.text(flag) for flag in STAGE_FLAGS))

    def run(self, words: Sequence[str]) -> int:
        # The tests are already spread over processes, and a further one would be out of the time limit's reach.
        return llc.main(["-jobs=1", *self._flags, *words])


def _parsed(words: Sequence[str]) -> Arguments:
    return Arguments([*llc.FLAGS, *options.LLC_FLAGS], words)


def _skip(error: Error) -> Skip:
    """Without a flag's value and the guess at a spelling, lines that lack the same thing are counted together."""
    unknown = re.match(r"unknown (flag|pass) '-*([^'=]*)", error.message)
    return Skip(f"gisel has no {unknown[1]} {'-' * (unknown[1] == 'flag')}{unknown[2]}" if unknown else error.message)
