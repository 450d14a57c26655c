"""Reads the RUN and CHECK lines of a lit test, and writes CHECK lines. Nothing here runs them."""

from .directives import Check, checks
from .runs import RunLine, run_lines

__all__ = ["Check", "RunLine", "checks", "run_lines"]
