"""The names that each core's `kernel` package offers."""

from collections.abc import Callable

import gisel.kernel
from gisel.kernel import Kernel

from . import fifo, vectors
from .types import VECTORS

_FUNCTIONS = (
    *(vectors.mul_elem, vectors.concat, vectors.ups, vectors.srs, vectors.set_rnd, vectors.set_satmode),
    *(fifo.fifo_state_t, fifo.fifo_ld_reset, fifo.fifo_ld_fill, fifo.fifo_ld_pop),
)


def shared_names(target: str) -> dict[str, object]:
    def kernel(function: Callable[..., object]) -> Kernel:
        """Makes a kernel of a function with typed parameters."""
        return Kernel(function, target)

    framework = {name: getattr(gisel.kernel, name) for name in gisel.kernel.__all__}
    return {**framework, **VECTORS, **{function.__name__: function for function in (kernel, *_FUNCTIONS)}}
