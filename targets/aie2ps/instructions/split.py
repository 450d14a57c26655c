"""The twins of the 2D and 3D instructions that take each field of the dimensions as an operand of its own.

Peano uses them while it allocates registers. Selection never produces one.
"""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target

from . import fifo, memory, scalar, system

_FIRST = "offset:eM size1:eDN inc1:eDJ count1:eDC"
_FIELDS = {"dims:eD": _FIRST, "dims:eDS": f"{_FIRST} unused:eM size2:eDN inc2:eDJ count2:eDC"}


def declarations(target: Target) -> Iterator[Declaration]:
    for table in (scalar, memory, fifo, system):
        for whole in table.declarations(target):
            others, _, last = whole.signature.rstrip().rpartition(" ")
            if last in _FIELDS:
                name, signature = f"{whole.name}_split", f"{others} {_FIELDS[last]}"
                yield instruction(name, signature, whole.traits, defs=whole.defs, uses=whole.uses, ties=whole.ties)
