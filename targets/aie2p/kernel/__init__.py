"""What kernels for AIE2P are written with. docs/kernels.md lists the names."""

from typing import Any

from gisel.errors import did_you_mean

from ...aie.kernel.names import shared_names
from . import block_float, sparse
from .signatures import BUILTINS

_NAMES = {**shared_names("aie2p"), "builtins": BUILTINS, **dict(sparse.names()), **dict(block_float.names())}
__all__ = list(_NAMES)
globals().update(_NAMES)


def __getattr__(name: str) -> Any:
    raise AttributeError(f"kernels for aie2p have no '{name}'{did_you_mean(name, _NAMES)}")
