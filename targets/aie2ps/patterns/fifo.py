"""AIE2PS's load and store FIFOs."""

from __future__ import annotations

from gisel.select.patterns import Pattern, Var, cls, intrinsic, op

from ...aie.patterns import fifo as shared
from ...aie.patterns.fifo import STATE, data, fifo, pos, ptr
from .blocks import Mx6, Mx6Pair, Mx9

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

floats = Var("floats")


def patterns(target: Target) -> Iterator[Pattern]:
    mx6, pair, mx9 = Mx6("block"), Mx6Pair("block"), Mx9("block")
    yield from shared.vector_loads("VLDB_{}", plain=".512")
    yield from shared.block_pops("fifo.ld.pop{}.BFP640", 640, mx9.parts, mx9.split(), *mx9.rejoined())
    yield from shared.block_pops("fifo.ld.pop{}.BFP768", 768, pair.parts, pair.split(cls.mFEXs))

    yield shared.push(intrinsic["fifo.st.push.512"](ptr, data, fifo, pos), op.VST_PUSH_512_dmx_sts_fifo_bare_x, data)
    # An intrinsic's name counts the bits in the register, and an instruction's those in memory.
    for bits, parts, selected, pushed in (
        (384, shared.converted(intrinsic["v64accfloat.to.v64mx6"](floats), mx6.parts), "384_CONV_mx6_fp32", floats),
        (384, mx6.parts, "384", mx6.assembled(cls.mFEWm)),
        (640, mx9.parts, "576", mx9.assembled()),
        (768, pair.parts, "768", pair.assembled()),
    ):
        yield shared.push(intrinsic[f"fifo.st.push.BFP{bits}"](*STATE, *parts), op[f"VST_PUSH_{selected}"], pushed)
    yield from shared.flushes("VST_FLUSH", "VST_FLUSH_d")
