"""AIE2P's own pools of registers."""

from gisel.describe.target import Target
from gisel.emit.allocation.pools import Pools

from ..aie.allocation import pools


def build(target: Target) -> Pools:
    return pools(target, "eE VEC576 eEY SPARSEVEC640 SPARSEVEC1280 mQEXsa eQEYs")
