"""The modules that declare AIE2P's intrinsics, in the order in which they are searched."""

TABLES: list[str] = [
    "..aie.intrinsics.scalar_and_streams",
    "..aie.intrinsics.control",
    "..aie.intrinsics.convert",
    "..aie.intrinsics.lanes",
    "..aie.intrinsics.vector_alu",
    ".intrinsics.vector",
    "..aie.intrinsics.fifo",
    ".intrinsics.fifo",
    ".intrinsics.multiply",
    ".intrinsics.block_float",
]
