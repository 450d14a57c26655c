"""Splits that move ahead of a cast or a conversion."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gisel.combine.matching import made_for_one_use, sole_reader
from gisel.combine.rules import Combines
from gisel.generic import opcodes as g

from ...legality.core import own_intrinsic
from ...legality.vector_unit import FULL_BITS, sized
from .pieces import is_regular

if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.combine.rules import Rewrite
    from gisel.mir.instruction import Instr
    from gisel.mir.opcode import Opcode
    from gisel.mir.registers import Reg

RULES = Combines()


@RULES.on(g.G_UNMERGE_VALUES, example="a, b = UNMERGE_VALUES.v16s32(BITCAST.v32s32(v.v16s64))")
def split_before_cast(instr: Instr, c: Combiner) -> Rewrite:
    """The parts keep the lanes that mark an accumulator, so a loop can carry them in its registers."""
    cast = made_for_one_use(instr.reg(-1), g.G_BITCAST)
    if cast is None or instr.type(0).bits != FULL_BITS or not is_regular(cast.type(1)):
        return None

    def swap() -> None:
        parts = c.unmerge_into([c.new(sized(cast.type(1))) for _ in instr.results], cast.reg(1))
        for result, part in zip(instr.results, parts, strict=True):
            c.cast(result, part)

    return swap


def _read_only_by(reg: Reg, opcode: Opcode) -> Instr | None:
    reader = sole_reader(reg)
    return reader if reader is not None and reader.opcode is opcode else None


@RULES.on(
    g.G_INTRINSIC_W_SIDE_EFFECTS,
    example="bytes = INTRINSIC.v64s8('I512.v64.acc32.srs', v.v64s32, s32(3), s32(1));"
    "a, b = UNMERGE_VALUES.v8s32(BITCAST.v16s32(bytes)); STORE(a, p.p0); STORE(b, q.p0)",
    only=["aie2ps"],
)
def narrowing_for_each_store(instr: Instr, c: Combiner) -> Rewrite:
    """A store can do the narrowing of its own half."""
    if not instr.operation.name.endswith(".I512.v64.acc32.srs"):
        return None
    cast = _read_only_by(instr.reg(0), g.G_BITCAST)
    split = cast and _read_only_by(cast.reg(0), g.G_UNMERGE_VALUES)
    if cast is None or split is None or split.result_count != 2:
        return None
    if not all(_read_only_by(half, g.G_STORE) for half in split.results):
        return None

    def narrow_halves() -> None:
        (wide, *settings), narrow = instr.sources, own_intrinsic(c.target, "I256.v32.acc32.srs")
        lanes = wide.type.lanes // 2
        parts = c.unmerge_into([c.new(wide.type.with_lanes(lanes)) for _ in split.results], wide)
        halves = [c.intrinsic(narrow, [instr.type(0).with_lanes(lanes)], part, *settings)[0] for part in parts]
        for result, half in zip(split.results, halves, strict=True):
            c.cast(result, half)
        for replaced in (split, cast, instr):
            c.erase(replaced)

    return narrow_halves
