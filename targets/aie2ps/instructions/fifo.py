"""The load and store FIFOs, which stream unaligned data."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration
from gisel.describe.target import Target

from ...aie.instructions.conversion_state import TO_BLOCK_FLOAT
from ...aie.instructions.fifo import extended, fill, flushes, pops, push


def declarations(target: Target) -> Iterator[Declaration]:
    yield from _loads()
    yield from _stores()


def _loads() -> Iterator[Declaration]:
    """The pseudos count the register's bits: 640 is an mx9 block vector, 768 an mx6 one. `s` is sparse."""
    yield fill("VLD_FILL_512_pseudo", "mRF2b")
    for form, popped in (("512", "mXa"), ("640", "mEXa"), ("768", "mFEXb"), ("s", "mEXa"), ("mx4", "mFEXa")):
        yield from pops(f"VLD_POP_{form}_{{}}_pseudo", popped, "mRF2b")
    for unit in "ab":
        mnemonic, pos = f"VLD{unit.upper()}", f"mRF2{unit}"
        yield fill(f"{mnemonic}_FILL", pos)
        for form, popped in (("x", "mX"), ("ex_bfp16", "mEX"), ("fex_bfp13", "mFEX")):
            rest = f"dmx_ld{unit}_fifo_{form}"
            yield from pops(f"{mnemonic}_POP_{rest}_{{}}", popped + unit, pos, f"{mnemonic}_POP_{{}}_{rest}")
        for form, popped in (("s", "mEX"), ("mx4", "mFEX")):
            yield from pops(f"{mnemonic}_POP_{form}_{{}}", popped + unit, pos)
    yield from extended("VLDB_FILLX", "VLDB_POPX", "mRF2b")


def _stores() -> Iterator[Declaration]:
    for form, pushed in (
        ("256", "mFEWs"),
        ("384", "mFEWs"),
        ("512_dmx_sts_fifo_bare_x", "mXs"),
        ("512_dmx_sts_fifo_bare_fex_bfp11", "mFEXs"),
        ("576", "mEXs"),
        ("768", "mFEXs"),
    ):
        yield push(f"VST_PUSH_{form}", pushed)
    for bits, block in ((256, "mx4"), (384, "mx6"), (576, "mx9")):
        yield push(f"VST_PUSH_{bits}_CONV_{block}_fp32", "eDM", TO_BLOCK_FLOAT)
    yield from flushes("VST_FLUSH")
    yield from flushes("VST_FLUSH_d")
