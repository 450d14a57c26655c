"""Lane-wise arithmetic and comparison of 512-bit vectors. A mask has one bit for each lane."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic

from .words import prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@prefixed
def declarations() -> Iterator[Declaration]:
    for bits, vector, mask in ((8, "v64i8", "v2i32"), (16, "v32i16", "i32"), (32, "v16i32", "i32")):
        pair, flagged = f"lhs:{vector} rhs:{vector}", f"result:{vector} mask:{mask}"
        for names, signature in (
            ("veqz", f"mask:{mask} = src:{vector}"),
            ("vge vlt", f"mask:{mask} = {pair} sign:i32"),
            ("vsel vaddsub", f"result:{vector} = {pair} mask:{mask}"),
            ("vneg.gtz vbneg.ltz", f"{flagged} = src:{vector}"),
            ("vabs.gtz", f"{flagged} = src:{vector} sign:i32"),
            ("vmax.lt vmin.ge vmaxdiff.lt vsub.ge vsub.lt", f"{flagged} = {pair} sign:i32"),
        ):
            yield from (intrinsic(f"{name}{bits}", signature) for name in names.split())


def float_comparisons(format: str, vector: str, mask: str) -> Iterator[Declaration]:
    """The cores spell `format` differently: AIE2P's `vltbf16` is AIE2PS's `vltbfloat16`."""
    compared = f"mask:{mask} = lhs:{vector} rhs:{vector}"
    yield from (intrinsic(f"{name}{format}", compared) for name in ("vge", "vlt"))
    yield from (intrinsic(f"{name}{format}", f"result:{vector} {compared}") for name in ("vmax.lt", "vmin.ge"))
