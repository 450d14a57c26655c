"""The scalar instructions that AIE2PS adds."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.generic import opcodes as g
from gisel.select.patterns import Pattern, op, pattern

from ...aie.patterns.scalar import WORD, a, b


def patterns(target: Target) -> Iterator[Pattern]:
    for generic, selected in ((g.G_SMAX, op.MAX), (g.G_SMIN, op.MIN), (g.G_UMAX, op.MAXU), (g.G_UMIN, op.MINU)):
        yield pattern(generic(a, b), selected(a, b), on=WORD)
