"""The legality that both cores share. Modules that scalar code needs come first, as they are loaded in turn."""

_TOPICS = ("integers", "pointers", "control", "memory", "arithmetic", "vectors", "floats", "intrinsics")
SHARED = tuple(f"..aie.legality.{name}" for name in _TOPICS)
FALLBACK = ("..aie.legality.fallback",)
