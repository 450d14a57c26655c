"""The families of the multiplier's intrinsics. The word `conf` chooses the shape, the signs and the lane types."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic

from .words import READS_CONTROL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def products(shape: str, factors: str, acc: str, traits: int = 0, *, mul_factors: str = "") -> Iterator[Declaration]:
    """The product and its negation, added to no, one and two accumulators.

    `mul_factors` replaces `factors` in the forms without an accumulator, where Peano types those differently.
    """
    for names, inputs in (
        (("mul", "negmul"), mul_factors or factors),
        (("mac", "msc"), f"{factors} acc1:{acc}@acc"),
        (("addmac", "addmsc"), f"{factors} acc1:{acc}@acc acc2:{acc}@acc"),
    ):
        yield from (
            intrinsic(f"{shape}.{name}.conf", f"result:{acc}@acc = {inputs} conf:i32", traits) for name in names
        )


def sums(bits: int) -> Iterator[Declaration]:
    """Arithmetic on integer and float accumulators of this size alone."""
    for kind, acc, traits in (("", f"v{bits // 64}i64@acc", 0), (".accfloat", f"v{bits // 32}f32@acc", READS_CONTROL)):
        pair = f"acc1:{acc} acc2:{acc}"
        for name, inputs in (("add", pair), ("sub", pair), ("neg", f"acc1:{acc}")):
            yield intrinsic(f"ACC{bits}{kind}.{name}.conf", f"result:{acc} = {inputs} conf:i32", traits)
