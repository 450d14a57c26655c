"""The types that AIE's registers hold."""

from gisel.mir.types import S8, S16, S32, S64, Type, pointer, scalar, vector

S20 = scalar(20)
P0 = pointer(0, 20)


def vectors(*sizes: int, of: tuple[Type, ...] = (S8, S16, S32)) -> tuple[Type, ...]:
    """The vectors of each of these sizes in bits."""
    return tuple(vector(bits // element.bits, element) for bits in sizes for element in of if element.bits < bits)


VECTORS = vectors(32, 256, 512, 1024)
"""What a scalar register or a w, x or y register holds."""

ACCUMULATORS = vectors(256, 512, 1024, 2048, of=(S32, S64))
