"""Vectors and accumulators. The number in a name counts lanes."""

from gisel.kernel import types as t

int4, uint4 = t.Numbers("int4", t.SIGNED, 4), t.Numbers("uint4", t.UNSIGNED, 4)
acc32, acc64 = (t.Numbers(f"acc{bits}", t.SIGNED, bits, is_accumulator=True) for bits in (32, 64))
accfloat = t.Numbers("accfloat", t.FLOAT, 32, is_accumulator=True)

_LANES = (int4, uint4, t.int8, t.uint8, t.int16, t.uint16, t.int32, t.uint32, t.bfloat16, t.float32)
VECTORS = {
    lane.vector(bits // lane.bits).name: lane.vector(bits // lane.bits)
    for lanes, sizes in ((_LANES, (64, 128, 256, 512, 1024)), ((acc32, acc64, accfloat), (256, 512, 1024, 2048)))
    for lane in lanes
    for bits in sizes
}
