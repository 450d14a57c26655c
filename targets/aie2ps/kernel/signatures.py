"""AIE2PS's builtins."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.kernel.builtins import Builtins

from ...aie.kernel.signatures import FIFO_STATE, LETTERS, Row, products, shared


def _rows() -> Iterator[Row]:
    yield from shared("LLn")
    yield "fifo_ld_pop_512_unaligned", f"V64c{FIFO_STATE}"
    yield "fifo_st_push_512", "vv*&V16iV32i&i&"
    yield from products("I512_I512_ACC1024", "V32sV32s", "V32n")
    yield from products("I512_I1024_ACC2048", "V64cV128c", "V64n")
    yield from products("I1024_I512_ACC2048", "V64sV32s", "V32LLn")
    yield from products("I1024_I1024_ACC2048", "V64sV64s", "V64n")
    for lanes, rhs_lanes in ((32, 32), (32, 64), (64, 64)):
        shape = f"bf16_I{16 * lanes}_bf16_I{16 * rhs_lanes}_ACC{32 * lanes}_bf"
        yield from products(shape, f"V{lanes}yV{rhs_lanes}y", f"V{lanes}g")


BUILTINS = Builtins("aie2ps", LETTERS, _rows())


def build(target: Target) -> Builtins:
    return BUILTINS
