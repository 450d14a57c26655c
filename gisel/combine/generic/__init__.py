"""The combines that suit any target, by topic."""

MODULES = [f"{__name__}.{topic}" for topic in ("undefined", "constants", "arithmetic", "shifts", "casts")]
MODULES += [f"{__name__}.{topic}" for topic in ("choices", "vectors", "memory", "division")]
