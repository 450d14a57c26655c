"""The small passes around selection that are particular to AIE."""
