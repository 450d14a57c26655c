"""The modules that declare AIE2PS's instructions, under Peano's names, in the order in which they are searched."""

_MODULES = ("scalar", "memory", "vector", "fifo", "convert", "system", "multiply", "split")
TABLES = [f".instructions.{name}" for name in _MODULES]
