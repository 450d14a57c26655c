"""Reads MIR text. `docs/mir.md` lists what is accepted, and the limits."""

from .reader import Reader

__all__ = ["Reader"]
