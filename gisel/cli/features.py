"""Holds what the flags and the IR ask for against the one set of features and the one ABI that a target has."""

from __future__ import annotations

import re

from ..errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..describe.target import Target
    from ..inputs import Input


def refuse_other_features(target: Target, mattr: Sequence[str]) -> None:
    """A target that lists no features has nothing that they could change."""
    for word in mattr if target.features else ():
        name = word.lstrip("+-")
        if word.startswith("-") and name in target.features:
            raise Error(f"{target.name} cannot do without the feature '{name}'")
        if not word.startswith("-") and name not in target.features:
            raise Error(f"{target.name} lacks the feature '{name}'", notes=[f"it has {', '.join(target.features)}"])


def require_features(opened: Input, mattr: Sequence[str]) -> None:
    """For `llc`, a feature that is not named is absent, and code that used it would not run."""
    target, ir = opened.target, opened.module.ir
    for name in target.optional_features:
        if name in (word.lstrip("+") for word in mattr):
            continue
        stated = re.findall(r'"target-features"="([^"]*)"', ir)
        if not stated or not all(f"+{name}" in each.split(",") for each in stated):
            raise Error(f"{target.name} is supported only with the feature '{name}'", notes=[f"add -mattr=+{name}"])


def refuse_other_abi(opened: Input) -> None:
    target, ir = opened.target, opened.module.ir
    stated = re.search(r'!"target-abi", *!"(\w+)"', ir) if target.abi and "target-abi" in ir else None
    if stated and stated[1] != target.abi:
        raise Error(f"the IR is for the ABI {stated[1]}, but {target.name} has only {target.abi}", opened.module.source)
