"""Conversions between vectors and accumulators, and between lane widths."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, intrinsic

from .words import READS_CONTROL, prefixed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


# The vector's bits, its lanes, and the bits of an accumulator lane.
_SHIFTED = (
    (256, 8, 64),
    (256, 16, 32),
    (256, 16, 64),
    (256, 32, 32),
    (512, 16, 64),
    (512, 32, 32),
    (512, 32, 64),
    (512, 64, 32),
)


@prefixed
def declarations() -> Iterator[Declaration]:
    for bits, lanes, wide in _SHIFTED:
        vector, acc, how = f"v{lanes}i{bits // lanes}", f"v{lanes}i{wide}@acc", "shift:i32 sign:i32"
        yield intrinsic(f"I{bits}.v{lanes}.acc{wide}.srs", f"result:{vector} = src:{acc} {how}", READS_CONTROL)
        yield intrinsic(f"acc{wide}.v{lanes}.I{bits}.ups", f"result:{acc} = src:{vector} {how}", READS_CONTROL)

    # The name gives the unpacked size. Two 4-bit lanes are typed as one byte.
    for bits in (512, 1024):
        packed = f"v{bits // 16}i8"
        for narrow, wide in ((4, 8), (8, 16)):
            unpacked = f"v{bits // wide}i{wide}"
            yield intrinsic(
                f"pack.I{bits}.I{narrow}.I{wide}", f"result:{packed} = src:{unpacked} sign:i32", READS_CONTROL
            )
            yield intrinsic(f"unpack.I{bits}.I{wide}.I{narrow}", f"result:{unpacked} = src:{packed} sign:i32")

    for lanes in (16, 32):
        yield from float_conversions(lanes, f"v{lanes}bf16", f"v{lanes}bf16")
    yield intrinsic("v16bf16.to.v16i32", "result:v16i32 = src:v16bf16 shift:i32", READS_CONTROL)
    yield from (intrinsic(name, "result:v16bf16 = src:v16f32@acc") for name in ("exp2", "tanh"))


def float_conversions(acc_lanes: int, name: str, vector: str) -> Iterator[Declaration]:
    """From a float accumulator to the vector called `name`, and back. Only the first rounds."""
    acc_name, acc = f"v{acc_lanes}accfloat", f"v{acc_lanes}f32@acc"
    yield intrinsic(f"{acc_name}.to.{name}", f"result:{vector} = src:{acc}", READS_CONTROL)
    yield intrinsic(f"{name}.to.{acc_name}", f"result:{acc} = src:{vector}")
