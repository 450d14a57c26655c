"""Truncations of scalars of any size. Each lies in the smallest register that holds it, past 64 bits in a vector's."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.mir.registers import Reg
from gisel.select.patterns import Condition, Pattern, cls, join, op, part, pattern, variables

from .vector_parts import in_full_vector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.select.matching import Match

whole, low = variables("whole low")


def patterns(target: Target) -> Iterator[Pattern]:
    source, accumulator = g.G_TRUNC(whole).gives(low), whole(cls.ACC2048)
    yield pattern(source, g.COPY(whole), where=Condition("scalars in registers of one size", _fit_one_register))
    yield pattern(source, part(accumulator, "sub_1024_acc_lo").gives(cls.VEC1024), where=_between(2048, 1024))
    for bits, bottom in (
        (128, in_full_vector(whole(cls.VEC128))),
        (256, join(cls.VEC512, sub_256_lo=whole(cls.VEC256))),
        (512, g.COPY(whole)),
        (1024, part(whole(cls.VEC1024), "sub_512_lo")),
        (2048, part(accumulator, "sub_512_acc_lo")),
    ):
        full = bottom.gives(cls.VEC512)
        steps = {
            **{size: g.COPY(op[f"VEXTRACT_{size}_vec_extract_imm_vaddSign0"](full, 0)) for size in (32, 64)},
            **{size: part(full, "sub_256_lo").gives(cls[f"VEC{size}"]) for size in (128, 256)},
            512: full,
        }
        yield from (pattern(source, step, where=_between(bits, size)) for size, step in steps.items() if size < bits)


def _register_bits(match: Match) -> list[int]:
    """Of the source and the result; 0 for a vector."""
    types = [reg.type for reg in (match[whole.name], match[low.name]) if isinstance(reg, Reg)]
    return [max(1 << (type.bits - 1).bit_length(), 32) if type.is_scalar else 0 for type in types]


def _fit_one_register(match: Match) -> bool:
    wide, narrow = _register_bits(match)
    return wide == narrow != 0


def _between(wide: int, narrow: int) -> Condition:
    text = f"scalars in registers of {wide} and {narrow} bits"
    return Condition(text, lambda match: _register_bits(match) == [wide, narrow])
