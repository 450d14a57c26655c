"""AIE2P's load and store FIFOs."""

from __future__ import annotations

from gisel.select.patterns import Pattern, Split, Var, cls, intrinsic, join, op

from ...aie.patterns import fifo as shared
from ...aie.patterns.fifo import data, fifo, pos, ptr
from .block_float import CONVERSIONS, RESULT, split

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

mask = Var("mask")


def patterns(target: Target) -> Iterator[Pattern]:
    yield from shared.vector_loads("VLDB_{}_512")
    for bits in (544, 576):
        yield from shared.block_pops(f"fifo.ld.pop.{bits}{{}}.bfp16", bits, RESULT, split(cls.VEC576))
    sparse = Split(cls.mQXsa, sub_sparse_x=data(cls.VEC512), sub_sparse_q=mask(cls.VEC128))
    yield from shared.block_pops("fifo.ld.pop.640.unaligned.sparse", 640, (data, mask), sparse)

    yield shared.push(intrinsic["fifo.st.push.512.bfp16"](ptr, data, fifo, pos), op.VST_PUSH_512, data)
    for bits, conversion, formats in CONVERSIONS:
        source = intrinsic[f"fifo.st.push.{bits}.bfp16"](ptr, *shared.converted(conversion, RESULT), fifo, pos)
        yield shared.push(source, op[f"VST_PUSH_{bits}_CONV_{formats}"], _pushed(*conversion.inputs))
    for bits in (544, 576):
        source = intrinsic[f"fifo.st.push.{bits}.bfp16"](ptr, *RESULT, fifo, pos)
        yield shared.push(source, op[f"VST_PUSH_{bits}"], _pushed(*RESULT))
    yield from shared.flushes("VST_FLUSH_512", "VST_FLUSH_512_CONV")


def _pushed(first: object, exponents: object = None) -> object:
    """One value, or the pair of a bfp16 vector. Here Peano leaves the classes of its parts as they are."""
    return first if exponents is None else join(cls.mEXa, sub_bfp16_x=first, sub_bfp16_e=exponents)
