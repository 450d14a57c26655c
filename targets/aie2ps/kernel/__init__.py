"""What kernels for AIE2PS are written with. docs/kernels.md lists the names."""

from typing import Any

from gisel.errors import did_you_mean

from ...aie.kernel.names import shared_names
from .signatures import BUILTINS

_NAMES = {**shared_names("aie2ps"), "builtins": BUILTINS}
__all__ = list(_NAMES)
globals().update(_NAMES)


def __getattr__(name: str) -> Any:
    raise AttributeError(f"kernels for aie2ps have no '{name}'{did_you_mean(name, _NAMES)}")
