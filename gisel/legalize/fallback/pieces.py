"""Cuts vectors into pieces of the lengths that a target has operations for, and joins the results."""

from __future__ import annotations

from typing import NamedTuple

from ...generic import opcodes as g
from ...generic.queries import producer_of
from ...mir.operands import Imm
from ...mir.registers import Reg
from ..rewriter import Rewriter


class Cut(NamedTuple):
    """That many `lanes` from `start` on, padded to `length` with undefined ones."""

    start: int
    lanes: int
    length: int


def cuts(lanes: int, lengths: list[int], fewest: int) -> list[Cut]:
    """As many of the longest as fit. The rest is padded to the next length, if it has at least the `fewest` lanes."""
    longest = lengths[-1]
    found = [Cut(start, longest, longest) for start in range(0, lanes - longest + 1, longest)]
    if rest := lanes % longest:
        found.append(Cut(lanes - rest, rest, rest if rest < fewest else next(n for n in lengths if n >= rest)))
    return found


def pieces_of(b: Rewriter, source: Reg, plan: list[Cut]) -> list[Reg]:
    type = source.type
    if (lane := uniform_lane(source)) is not None:
        return [b.op(g.G_SPLAT_VECTOR, type.with_lanes(cut.length), lane) if cut.length > 1 else lane for cut in plan]
    if _is_even(plan, type.lanes):
        return b.unmerge(type.with_lanes(plan[0].lanes), source)
    # Unlike an unmerge, a G_EXTRACT is not combined with a cast into the shorter cast that it was padded from.
    pieces = []
    for start, count, length in plan:
        piece = source
        if count < type.lanes:
            piece = b.op(g.G_EXTRACT, type.with_lanes(count), source, Imm(start * type.lane_bits))
        if count < length:
            piece = b.op(g.G_INSERT, type.with_lanes(length), b.undef(type.with_lanes(length)), piece, Imm(0))
        pieces.append(piece)
    return pieces


def define_from_pieces(b: Rewriter, result: Reg, pieces: list[Reg], plan: list[Cut]) -> None:
    type = result.type
    if _is_even(plan, type.lanes):
        b.merge(result, pieces)
        return
    whole = None
    for piece, (start, count, length) in zip(pieces, plan, strict=True):
        to = result if start + count == type.lanes else type
        if count == type.lanes:
            b.op(g.G_EXTRACT, result, piece, Imm(0))
            continue
        if count < length:
            piece = b.op(g.G_EXTRACT, type.with_lanes(count), piece, Imm(0))
        whole = b.op(g.G_INSERT, to, whole or b.undef(type), piece, Imm(start * type.lane_bits))


def uniform_lane(vector: Reg) -> Reg | None:
    """The value of every lane, if the vector is plainly built of one."""
    producer = producer_of(vector)
    if producer is None or not (producer.opcode is g.G_BUILD_VECTOR or producer.opcode is g.G_SPLAT_VECTOR):
        return None
    lane, *others = set(producer.sources)
    return lane if not others and lane.type is vector.type.element else None


def _is_even(plan: list[Cut], lanes: int) -> bool:
    return len(plan) * plan[0].lanes == lanes and all(cut.lanes == cut.length == plan[0].lanes for cut in plan)
