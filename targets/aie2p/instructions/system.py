"""Locks, streams, the cascade, tile memory, events, hardware loops, and what only scheduling and spilling use."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration
from gisel.describe.target import Target

from ...aie.instructions import system as shared


def declarations(target: Target) -> Iterator[Declaration]:
    yield from shared.tile("eR", "mR26_lock")
    yield from shared.streams("eR")
    yield from shared.cascade("lda", {"dm": "eDM"})
    yield from shared.loops("eR", "simm6")
    yield from shared.scheduling("eR")
    yield from shared.spills(
        ("V", "L", "eL"),
        ("V", "E", "EXPVEC64"),
        ("V", "EX", "VEC576"),
        ("V", "FIFO", "FIFO1024"),
        ("V", "PLFR", "ePSRFLdF"),
        ("V", "512_COMPOSED_REG", "spill_vec512_to_composite"),
    )
