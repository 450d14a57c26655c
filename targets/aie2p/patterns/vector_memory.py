"""AIE2P's loads and stores of vectors."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.select.patterns import Pattern

from ...aie.patterns.vector_memory import Transfers


def _transfers(home: str, bits: int, load: str, form: str) -> Transfers:
    lda, sts = form.format("lda"), form.format("sts")
    load = load or f"VLDA{{dims}}_{lda}{{mode}}"
    return Transfers(home, bits, load, f"VST{{dims}}_{sts}{{mode}}", f"VLDA_{lda}_spill", f"VST_{sts}_spill")


def patterns(target: Target) -> Iterator[Pattern]:
    narrow_store = ("VST_128_dmv_sts_w{mode}", "VST{dims}_128")
    for transfers in (
        _transfers("vec", 512, "VLD{dims}_x{mode}_pseudo", "dmx_{}_x"),
        _transfers("vec", 256, "VLD{dims}_w{mode}_pseudo", "dmw_{}_w"),
        _transfers("acc", 512, "", "dmx_{}_bm"),
        _transfers("fifo", 512, "", "dmx_{}_fifohl"),
        Transfers(
            "vec",
            128,
            "VLD{dims}_128{mode}_pseudo",
            narrow_store,
            "VLDA_128_dmv_lda_w_spill",
            "VST_128_dmv_sts_w_spill",
        ),
    ):
        yield from transfers.patterns()
