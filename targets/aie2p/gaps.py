"""AIE2P admits to the findings of lint that both cores share."""

from ..aie.gaps import build

__all__ = ["build"]
