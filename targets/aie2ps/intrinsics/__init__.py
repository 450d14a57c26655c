"""The modules that declare AIE2PS's intrinsics, in the order in which they are searched."""

TABLES: list[str] = []
