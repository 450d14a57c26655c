"""The register tuples, which are the same in both cores."""

from ..aie.tuples import build

__all__ = ["build"]
