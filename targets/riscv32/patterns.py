"""Selection patterns. The first that matches is applied."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.select.patterns import REST, const, op, pattern, reg, transform, variables
from gisel.select.table import PatternTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.select.patterns import Pattern

a, b, k = variables("a b k")
upper = transform("upper", lambda value: (value + 0x800) >> 12 & 0xFFFFF)
lower = transform("lower", lambda value: (value + 0x800 & 0xFFF) - 0x800)


def build(target: Target) -> PatternTable:
    return PatternTable(target, [".patterns"])


def patterns(target: Target) -> Iterator[Pattern]:
    yield pattern(g.G_PHI(REST), g.PHI(REST))
    yield pattern(g.G_CONSTANT(0), g.COPY(reg.x0))
    yield pattern(g.G_CONSTANT(k), op.ADDI(reg.x0, k))
    yield pattern(g.G_CONSTANT(k), op.ADDI(op.LUI(upper(k)), lower(k)))
    for name in ("ADD", "AND", "OR", "XOR"):
        yield pattern(getattr(g, f"G_{name}")(a, const(k)), op[f"{name}I"](a, k))
    for name in ("ADD", "SUB", "MUL", "AND", "OR", "XOR"):
        yield pattern(getattr(g, f"G_{name}")(a, b), op[name](a, b))
