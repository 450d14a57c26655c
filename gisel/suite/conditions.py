"""Decides a test's REQUIRES, UNSUPPORTED and XFAIL lines."""

from __future__ import annotations

import platform
import re
from collections import deque
from collections.abc import Collection

from ..errors import Error, Source
from ..lit.directives import Directive, directives

MAX_TOKENS = 200
_NAME = r"(?:[-+=.\w]|\{\{.+?\}\})+"


def features(target_names: Collection[str]) -> set[str]:
    """LLVM registers a family, whose name its members' names start with."""
    families = {name[:length] for name in target_names for length in range(3, len(name) + 1)}
    return {"true", f"system-{platform.system().lower()}", *(f"{family}-registered-target" for family in families)}


class Conditions:
    """`obstacle` says why the test is not to be run, if it is not."""

    def __init__(self, source: Source, available: Collection[str]) -> None:
        self.obstacle = ""
        self.expects_failure = False
        for directive in directives(source):
            for term in filter(None, map(str.strip, directive.text.split(",") if directive.keyword != "RUN" else [])):
                holds = term == "*" or _holds(term, available, directive, source)
                if directive.keyword == "XFAIL":
                    self.expects_failure |= holds
                elif holds != (directive.keyword == "REQUIRES"):
                    self.obstacle = self.obstacle or f"{directive.keyword}: {term}"


def _holds(term: str, available: Collection[str], directive: Directive, source: Source) -> bool:
    tokens = deque(re.findall(rf"{_NAME}|&&|\|\||\S", term))
    unreadable = Error(f"cannot read the condition of this {directive.keyword} line", source, directive.line)
    if len(tokens) > MAX_TOKENS:
        raise Error(f"this condition has more than {MAX_TOKENS} parts", source, directive.line)

    def takes(token: str) -> bool:
        return bool(tokens) and tokens[0] == token and bool(tokens.popleft())

    def either() -> bool:
        return both() | (takes("||") and either())

    def both() -> bool:
        return operand() & (not takes("&&") or both())

    def operand() -> bool:
        if takes("!"):
            return not operand()
        if takes("("):
            value = either()
            if takes(")"):
                return value
        elif tokens and re.fullmatch(_NAME, tokens[0]):
            pieces = re.split(r"\{\{(.+?)\}\}", tokens.popleft())
            regex = "".join(f"(?:{piece})" if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))
            return any(re.fullmatch(regex, feature) for feature in available)
        raise unreadable

    try:
        value = either()
    except re.error:
        raise unreadable from None
    if tokens:
        raise unreadable
    return value
