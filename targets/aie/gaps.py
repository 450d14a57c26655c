"""Types that are legal on both cores, as in Peano, but that nothing selects."""

from gisel.describe.target import Target
from gisel.generic import opcodes as g
from gisel.legalize.conditions import is_pointer, is_scalar, size_above, size_is
from gisel.lint.gaps import Gap


def build(target: Target) -> list[Gap]:
    return [
        Gap(g.G_SEXT, size_is(20, of="src"), "no instruction extends the sign of 20 bits"),
        Gap(g.G_ICMP, is_pointer("lhs"), "a signed compare would need the sign of 20 bits extended"),
        Gap(g.G_TRUNC, is_scalar() & size_above(64, "src"), "the bits lie in a vector register, out of a copy's reach"),
        Gap(g.G_CONCAT_VECTORS, size_is(128), "a 128-bit vector has no halves in general registers"),
    ]
