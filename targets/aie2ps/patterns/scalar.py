"""The scalar instructions that AIE2PS adds."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.select.patterns import Pattern, accesses, op, pattern, width

from ...aie.patterns.addressing import REGISTER_MODES, indexed, ptr, value
from ...aie.patterns.scalar import WORD, a, b

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target


def patterns(target: Target) -> Iterator[Pattern]:
    for generic, selected in ((g.G_SMAX, op.MAX), (g.G_SMIN, op.MIN), (g.G_UMAX, op.MAXU), (g.G_UMIN, op.MINU)):
        yield pattern(generic(a, b), selected(a, b), on=WORD)

    pair, size = width(64), accesses(64)
    yield pattern(g.G_LOAD(ptr), op.LDA_dml_lda_scalar_L_ld_idx_imm(ptr, 0), on=pair, where=size)
    yield pattern(g.G_STORE(value, ptr), op.ST_dml_sts_scalar_st_idx_imm(value, ptr, 0), on=pair, where=size)
    # Peano keeps the offset of a 64-bit access in a register, even where it would fit the instruction.
    for access, name, infix in (
        ("LOAD", "LDA{dims}_dml_lda_scalar_L", "_ld"),
        ("STORE", "ST{dims}_dml_sts_scalar", "_st"),
    ):
        for mode in REGISTER_MODES:
            yield from indexed(access, name if mode.dims else f"{name}{infix}{{mode}}", pair, size, [mode])
