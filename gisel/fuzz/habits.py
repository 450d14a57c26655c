"""What a target tells the fuzzer about its programs. Its optional `fuzzing.build` returns one. See docs/fuzzing.md."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import attrs

from ..describe.target import Target

if TYPE_CHECKING:
    from .draft import Draft

Shape = Callable[["Draft"], object]
"""Adds a few instructions to a function."""


@attrs.frozen
class Habits:
    """`vector_bits` are the sizes of the target's vectors; one that is listed twice is drawn twice as often.

    `operands` has the values that make sense for intrinsics' operands, by their declared names. Patterns whose source
    has an operation that matches `not_alone` are not drawn on their own. `barriers` name the intrinsics that order
    accesses, and `shapes` are the target's own, each with its weight. An intrinsic whose name holds a key of
    `followers` is often followed by one that holds the value, whose input `x` is the first one's result `next_x`.
    `calls` write calls of intrinsics without effects, by name: one for each legalizer rule of `G_INTRINSIC`.
    """

    vector_bits: Sequence[int] = ()
    operands: Mapping[str, Sequence[int]] = attrs.Factory(dict)
    not_alone: str = ""
    barriers: Sequence[str] = ()
    followers: Mapping[str, str] = attrs.Factory(dict)
    calls: Mapping[str, Shape] = attrs.Factory(dict)
    has_counted_loops: bool = False
    shapes: Mapping[Shape, float] = attrs.Factory(dict)


def habits_of(target: Target) -> Habits:
    return target.table("fuzzing", Habits) if target.find_module("fuzzing") else Habits()
