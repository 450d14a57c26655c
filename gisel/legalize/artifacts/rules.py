"""The artifact combines. For each opcode they are tried from the top, and the first that applies wins."""

from __future__ import annotations

from ...describe.rule import Rule
from ...generic import opcodes as g
from . import casts, parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...mir.instruction import Instr
    from ...mir.opcode import Opcode
    from .combiner import Combiner

    Action = Callable[[Combiner, Instr, Instr], bool]


class Combine(Rule):
    """It is tried on one of `roots` whose first input one of `producers` computes. `action` says whether it applied."""

    def __init__(self, action: Action, roots: Sequence[Opcode], producers: Sequence[Opcode]) -> None:
        super().__init__(f"artifact.{action.__name__}")
        self.action = action
        self.roots = roots
        self.producers = producers


_EXTENSIONS = (g.G_ANYEXT, g.G_ZEXT, g.G_SEXT)
_CASTS = (*_EXTENSIONS, g.G_TRUNC)
_MERGES = (g.G_MERGE_VALUES, g.G_BUILD_VECTOR, g.G_CONCAT_VECTORS)
_CARRIERS = (*_CASTS, g.G_UNMERGE_VALUES, g.G_BUILD_VECTOR, g.G_CONCAT_VECTORS, g.G_INSERT)

COMBINES = [
    Combine(casts.anyext_of_trunc, [g.G_ANYEXT], [g.G_TRUNC]),
    Combine(casts.anyext_of_extension, [g.G_ANYEXT], _EXTENSIONS),
    Combine(casts.zext_as_mask, [g.G_ZEXT], [g.G_TRUNC, g.G_SEXT]),
    Combine(casts.zext_of_zext, [g.G_ZEXT], [g.G_ZEXT]),
    Combine(casts.sext_of_trunc, [g.G_SEXT], [g.G_TRUNC]),
    Combine(casts.sext_of_extension, [g.G_SEXT], [g.G_ZEXT, g.G_SEXT]),
    Combine(casts.cast_of_constant, _CASTS, [g.G_CONSTANT]),
    Combine(casts.extension_of_undef, _EXTENSIONS, [g.G_IMPLICIT_DEF]),
    Combine(casts.trunc_of_merge, [g.G_TRUNC], [g.G_MERGE_VALUES]),
    Combine(casts.trunc_of_trunc, [g.G_TRUNC], [g.G_TRUNC]),
    Combine(casts.trunc_to_earlier_value, [g.G_TRUNC], _CARRIERS),
    Combine(parts.unmerge_of_undef, [g.G_UNMERGE_VALUES], [g.G_IMPLICIT_DEF]),
    Combine(parts.unmerge_to_earlier_values, [g.G_UNMERGE_VALUES], _CARRIERS),
    Combine(parts.unmerge_of_unmerge, [g.G_UNMERGE_VALUES], [g.G_UNMERGE_VALUES]),
    Combine(parts.unmerge_of_merge, [g.G_UNMERGE_VALUES], _MERGES),
    Combine(parts.unmerge_of_cast_merge, [g.G_UNMERGE_VALUES], _CASTS),
    Combine(parts.unmerge_of_trunc, [g.G_UNMERGE_VALUES], [g.G_TRUNC]),
    Combine(parts.merge_of_unmerge, _MERGES, _CARRIERS),
    Combine(parts.extract_of_merge, [g.G_EXTRACT], _MERGES),
]
