"""RV32IM's legality. Where `llc` has no rule, as for vectors, none is given here: the fallback tier takes over."""

from gisel.describe.target import Target
from gisel.legalize.rules import Legality
from gisel.mir.types import pointer

P0 = pointer(0, 32)


def build(target: Target) -> Legality:
    return Legality(target, [f".legality.{topic}" for topic in ("integers", "memory", "floats")], adds_flags=True)
