"""gisel's default command in the place of `llc`, for words that come from a test file."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..errors import Error
from ..registry import find_target
from ..suite.jobs import STAGE_FLAGS, stage_name
from ..suite.planning import Request
from ..suite.results import Skip
from . import llc, options
from .flags import Arguments

# Only the user may give these: the first two run code, and the others tell of gisel, not of the test.
_WITHHELD = re.compile(r"--?(load|compiler|version|help|h)(=.*)?", re.DOTALL)


class StandIn:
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

    def stage(self, words: Sequence[str], triple: str) -> str:
        arguments = _parsed(words)
        try:
            options.build_pipeline(arguments, find_target(triple))
        except Error as error:
            raise _skip(error) from None
        return stage_name(triple, *(",".join(arguments.items(flag)) or arguments.text(flag) for flag in STAGE_FLAGS))

    def run(self, words: Sequence[str]) -> int:
        return llc.main(words)


def _parsed(words: Sequence[str]) -> Arguments:
    return Arguments([*llc.FLAGS, *options.LLC_FLAGS], words)


def _skip(error: Error) -> Skip:
    """Without a flag's value and the guess at a spelling, lines that lack the same thing are counted together."""
    unknown = re.match(r"unknown (flag|pass) '-*([^'=]*)", error.message)
    return Skip(f"gisel has no {unknown[1]} {'-' * (unknown[1] == 'flag')}{unknown[2]}" if unknown else error.message)
