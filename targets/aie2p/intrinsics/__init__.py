"""The modules that declare AIE2P's intrinsics, in the order in which they are searched."""

TABLES: list[str] = [".intrinsics.fifo", ".intrinsics.block_float", ".intrinsics.scalar_and_streams"]
