"""AIE2PS's loads and stores of vectors."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.select.patterns import Pattern

from ...aie.patterns.vector_memory import Transfers


def _store(form: str) -> tuple[str, str]:
    return f"VST_{form}_st{{mode}}", f"VST{{dims}}_{form}"


def patterns(target: Target) -> Iterator[Pattern]:
    accumulator_load = ("VLDA_dmx_lda_bm_ld{mode}", "VLDA{dims}_dmx_lda_bm")
    for home, bits, load, store, spilled in (
        ("vec", 512, "VLD{dims}_x{mode}_pseudo", "dmx_sts_x", "X"),
        ("vec", 256, "VLD{dims}_w{mode}_pseudo", "dmw_sts_w", "W"),
        ("acc", 512, accumulator_load, "dmx_sts_bm", "BM"),
        ("vec", 128, "VLD{dims}_128{mode}_pseudo", "128_dmv_sts_w", "V"),
    ):
        yield from Transfers(
            home, bits, load, _store(store), f"VLDA_{spilled}_SPILL", f"VST_{spilled}_SPILL"
        ).patterns()
