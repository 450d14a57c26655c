"""Loads and stores of scalars."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.generic import opcodes as g
from gisel.select.patterns import Pattern, accesses, op, pattern, variables, width

value, ptr = variables("value ptr")
_SCALAR = width(20, 32)


def patterns(target: Target) -> Iterator[Pattern]:
    yield pattern(g.G_LOAD(ptr), op.LDA_dms_lda_idx_imm(ptr, 0), on=_SCALAR, where=accesses(20, 32))
    yield pattern(g.G_STORE(value, ptr), op.ST_dms_sts_idx_imm(value, ptr, 0), on=_SCALAR, where=accesses(20, 32))
    for bits in (8, 16):
        for load, sign in ((g.G_LOAD, "s"), (g.G_SEXTLOAD, "s"), (g.G_ZEXTLOAD, "u")):
            yield pattern(load(ptr), op[f"LDA_{sign}{bits}_idx_imm"](ptr, 0), on=_SCALAR, where=accesses(bits))
        yield pattern(g.G_STORE(value, ptr), op[f"ST_s{bits}_idx_imm"](value, ptr, 0), on=_SCALAR, where=accesses(bits))
