"""Finds a family of a core's instructions, whichever way the core spells them."""

import re

from gisel.describe.target import Target


def named(target: Target, pattern: str) -> str:
    """The names of the instructions that match this regular expression."""
    return " ".join(filter(re.compile(pattern).fullmatch, target.opcodes.names()))
