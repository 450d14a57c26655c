"""Finds a family of a core's instructions or registers, whichever way the core spells them."""

import re
from importlib import import_module

from gisel.describe.target import Target


def named(target: Target, pattern: str) -> str:
    """The names of the instructions that match this regular expression. A `_split` twin follows its original."""
    return " ".join(filter(re.compile(rf"(?:{pattern})(?<!_split)").fullmatch, target.opcodes.names()))


def numbered_registers(target: Target) -> tuple[str, ...]:
    """The control and status registers, in the order in which intrinsics number them."""
    return tuple(import_module(".control", target.package).NUMBERED_REGISTERS)
