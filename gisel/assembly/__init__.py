"""Prints scheduled code as assembly, and reads assembly back. Both go by the target's `syntax` table."""

from .printer import Printer
from .reader import read_assembly

__all__ = ["Printer", "read_assembly"]
