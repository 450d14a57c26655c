"""What lint finds on both cores because gisel follows Peano."""

from gisel.describe.target import Target
from gisel.generic import opcodes as g
from gisel.legalize.conditions import is_pointer, is_scalar, size_above, size_is
from gisel.lint.gaps import Gap, Joint

_LOOP_COUNT = ("llvm.start.loop.iterations", "llvm.loop.decrement.reg")


def build(target: Target) -> list[Gap | Joint]:
    return [
        Gap(g.G_SEXT, size_is(20, of="src"), "no instruction extends the sign of 20 bits"),
        Gap(g.G_ICMP, is_pointer("lhs"), "a signed compare would need the sign of 20 bits extended"),
        Gap(g.G_TRUNC, is_scalar() & size_above(64, "src"), "the bits lie in a vector register, out of a copy's reach"),
        Gap(g.G_CONCAT_VECTORS, size_is(128), "a 128-bit vector has no halves in general registers"),
        Joint(_LOOP_COUNT, "a loop's count starts one lower, and its branch tests it before it is lowered"),
    ]
