"""Finds an intrinsic by its name in IR, which may end in the types that it is overloaded on."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..describe.target import Target
    from ..mir.opcode import Opcode

_TYPE_SUFFIX = re.compile(r"(v\d+)?(p|i|f|bf)\d+")


def stems(name: str) -> list[str]:
    """The name, then the same with ever fewer type suffixes."""
    found = [name]
    while "." in found[-1] and len(found) < 16 and _TYPE_SUFFIX.fullmatch(found[-1].rpartition(".")[2]):
        found.append(found[-1].rpartition(".")[0])
    return found


def target_intrinsic(target: Target, name: str) -> Opcode | None:
    """One whose declared name does not begin with `llvm.` may be called with or without that."""
    spellings = [each for stem in stems(name) for each in (stem, stem.removeprefix("llvm.")) if "." in each]
    return next(filter(None, map(target.intrinsics.find, spellings)), None)
