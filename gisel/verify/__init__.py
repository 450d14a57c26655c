"""The machine verifier: it holds a function to its opcodes' declarations and to the invariants of its stage."""

from .engine import run, verify

__all__ = ["run", "verify"]
