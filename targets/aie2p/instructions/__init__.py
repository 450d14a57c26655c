"""The modules that declare AIE2P's instructions, under Peano's names, in the order in which they are searched."""

TABLES = [f".instructions.{name}" for name in ("scalar", "memory", "vector", "fifo", "convert", "system", "multiply")]
