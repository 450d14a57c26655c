"""AIE2P's builtins."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.kernel.builtins import Builtins

from ...aie.kernel.signatures import FIFO_STATE, FIFO_STEPS, LETTERS, Row, products, shared

_BLOCK, _BLOCK_OUT = "V64cV8c", "V64c&V8c&"


def _rows() -> Iterator[Row]:
    yield from shared("m")

    yield "fifo_ld_pop_512_unaligned", f"V64c{FIFO_STATE}", "fifo.ld.pop.unaligned"
    yield "fifo_ld_pop_640_unaligned_sparse", "vv*&V32i&i&V64c&V16c&"
    yield "fifo_st_push_512_bfp16", "vv*&V16iV32i&i&"
    for bits in (544, 576):
        yield f"fifo_st_push_{bits}_bfp16", f"vv*&{_BLOCK}V32i&i&"
        for mode, step in FIFO_STEPS.items():
            intrinsic = f"fifo.ld.pop.{bits}{mode.replace('_', '.')}.bfp16"
            yield f"fifo_ld_pop{mode}_{bits}_bfp16", f"v{FIFO_STATE}{step}{_BLOCK_OUT}", intrinsic

    yield from ((f"v64accfloat_to_v64bfp16ebs{lanes}", f"v{_BLOCK_OUT}V64g") for lanes in (8, 16))
    yield "v64bfp16ebs8_to_v64bfp16ebs16", f"v{_BLOCK_OUT}{_BLOCK}"
    yield "vshuffle_576_bfp16", f"v{_BLOCK * 2}i{_BLOCK_OUT}"

    yield from products("BFP576_BFP576_ACC2048", _BLOCK * 2, "V64g")
    yield from products("I512_I512_ACC1024", "V32sV32s", "V16m")
    yield from products("I512_I512_ACC2048", "V16iV32s", "V32m")
    yield from products("I512_I1024_ACC2048", "V16iV64s", "V32m")
    yield from products("I1024_I512_ACC2048", "V32iV32s", "V32m")
    for bits, acc in ((512, 512), (512, 1024), (512, 2048), (1024, 2048)):
        yield from products(f"I{bits}_I{bits}_ACC{acc}_bf", f"V{bits // 16}y" * 2, f"V{acc // 32}g")


BUILTINS = Builtins("aie2p", LETTERS, _rows())


def build(target: Target) -> Builtins:
    return BUILTINS
