"""Prints scheduled code as assembly, and reads assembly back. Both go by the target's `syntax` table."""

from .reader import read_assembly

__all__ = ["read_assembly"]
