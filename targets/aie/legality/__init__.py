"""The legality that both cores share. Modules that scalar code needs come first, as they are loaded in turn."""

SHARED = tuple(f"..aie.legality.{name}" for name in ("integers", "pointers", "control", "memory", "vectors", "floats"))
