"""Writes and reads small pieces of assembly for tests."""

from gisel.assembly import read_assembly
from gisel.errors import Source
from gisel.registry import find_target

SLOTS = "nop\n" * 5
RETURN = f"ret lr\n{SLOTS}"


def read(text, core="aie2p"):
    return read_assembly(Source("k.s", text), find_target(core))
