"""The load and store FIFOs, which stream unaligned data."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration
from gisel.describe.target import Target

from ...aie.instructions.conversion_state import TO_BLOCK_FLOAT
from ...aie.instructions.fifo import extended, fill, flushes, pops, push

# A class's name ends in the letter of the load unit that writes it.
_POPPED = {512: "mX", 544: "mEX", 576: "mEX", 640: "mQXs", 704: "mQEXs"}


def declarations(target: Target) -> Iterator[Declaration]:
    for name, unit in (("VLD_{}_pseudo", "a"), ("VLDA_{}", "a"), ("VLDB_{}", "b")):
        yield fill(name.format("FILL_512"), "eRF2")
        for bits, popped in _POPPED.items():
            yield from pops(name.format(f"POP_{bits}_{{}}"), popped + unit, "eRF2")
    yield from extended("VLDB_FILLX_512", "VLDB_POPX_512", "eRF2")
    yield from (push(f"VST_PUSH_{bits}", pushed) for bits, pushed in ((512, "mXs"), (544, "mEXs"), (576, "mEXs")))
    yield push("VST_PUSH_544_CONV_bfp16ebs16_ebs8", "mEXs", TO_BLOCK_FLOAT)
    yield push("VST_PUSH_544_CONV_bfp16ebs16_fp32", "eDM", TO_BLOCK_FLOAT)
    yield push("VST_PUSH_576_CONV_bfp16ebs8_fp32", "eDM", TO_BLOCK_FLOAT)
    yield from flushes("VST_FLUSH_512")
    yield from flushes("VST_FLUSH_512_CONV")
