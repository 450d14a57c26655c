"""What the rules of all passes have in common: a name and a source line.

This module and the rule vocabularies stay uncompiled, as compiled code has no frames to read a line from.
"""

from __future__ import annotations

import os
import sys

_FRAMEWORK = os.path.dirname(os.path.dirname(__file__))
_vocabulary_files = {__file__}
RULE_NAMES: set[str] = set()
"""Those of the rules made so far."""


def vocabulary(path: str) -> None:
    """Say that this file makes rules for its callers, whose lines the rules then take. Pass `__file__`."""
    _vocabulary_files.add(path)


class Rule:
    def __init__(self, name: str) -> None:
        self.name = name
        RULE_NAMES.add(name)
        frame = sys._getframe(1)
        while frame.f_back is not None and (
            frame.f_code.co_filename in _vocabulary_files or frame.f_code.co_name == "__init__"
        ):
            frame = frame.f_back
        self.file = frame.f_code.co_filename
        self.line = frame.f_lineno

    @property
    def source(self) -> str:
        """`file:line`; gisel's own files are named as in its repository."""
        root = os.path.dirname(_FRAMEWORK)
        for base, folder in ((_FRAMEWORK, "targets"), (root, "targets"), (root, "gisel")):
            if self.file.startswith(os.path.join(base, folder, "")):
                return f"{os.path.relpath(self.file, base)}:{self.line}"
        return f"{self.file}:{self.line}"

    def __repr__(self) -> str:
        return f"{self.name} ({self.source})"
