"""Random functions look the same on both cores."""

from ..aie.fuzzing import build

__all__ = ["build"]
