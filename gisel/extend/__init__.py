"""Users' own code: files of rules to add to a target, and `installed` targets. See docs/writing-a-target.md."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache

from ..describe.target import Target
from ..faults import laid_on
from .files import RuleFile, read
from .tables import TABLES


def extended(target: Target, paths: Sequence[str]) -> Target:
    """A later file outranks an earlier one."""
    distinct = {os.path.abspath(path): path for path in paths}
    return _extended(target, tuple((path, whole, read(path)) for whole, path in distinct.items()))


@lru_cache(maxsize=8)
def _extended(base: Target, texts: tuple[tuple[str, str, str], ...]) -> Target:
    files = [RuleFile(path, text, TABLES) for path, _, text in texts]
    target = base.copy()
    target.loaded = [whole for _, whole, _ in texts]
    for table, amend in TABLES.items():
        for file in files:
            if table in file.functions:
                with laid_on(file.path, file.line_of(table)):
                    amend(target, file)
    return target
