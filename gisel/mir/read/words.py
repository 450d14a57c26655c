"""The smallest pieces of MIR: numbers, names, types and comma-separated lists."""

from __future__ import annotations

import re
from typing import Final

from ..types import Type, pointer, scalar, vector

MAX_SCALAR_BITS: Final = 8192
MAX_VECTOR_BITS: Final = 65536
MAX_LANES: Final = 4096
MAX_NESTING: Final = 32
_MAX_DIGITS: Final = 2500
"""Enough for the widest scalar."""

_BRACKETS: Final = re.compile(r'"[^"]*"?|[(){}\[\],]')
_COMMENT: Final = re.compile(r'("[^"]*")|;.*|/\*.*?(?:\*/|$)')
_ESCAPE: Final = re.compile(rb"\\([0-9a-fA-F]{2}|\\)")


class Malformed(Exception):
    """`fragment` is the text at fault; whoever knows the line turns this into an `Error`."""

    def __init__(self, message: str, fragment: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.fragment = fragment


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= 80 else f"'{text[:77]}...'"


def is_number(text: str) -> bool:
    return text.isdigit() and text.isascii()


def integer(text: str, what: str = "an integer") -> int:
    if len(text) > _MAX_DIGITS:
        raise Malformed(f"a number is longer than the limit of {_MAX_DIGITS} digits", text)
    if is_number(text) or (text.startswith("-") and is_number(text[1:])):
        return int(text)
    if text.startswith("0x") and text[2:] and not text[2:].strip("0123456789abcdefABCDEF"):
        return int(text, 16)
    raise Malformed(f"expected {what}, not {quoted(text)}", text)


def natural(text: str, what: str) -> int:
    value = integer(text, what)
    if value < 0 or value >> 64:
        raise Malformed(f"expected {what}, not {quoted(text)}", text)
    return value


def alignment(text: str) -> int:
    value = natural(text, "an alignment")
    if value == 0 or value & (value - 1):
        raise Malformed(f"an alignment must be a power of two, not {value}", text)
    return value


def scalar_bits(text: str) -> int:
    bits = natural(text, "a width in bits")
    if bits == 0:
        raise Malformed("a scalar has at least one bit", text)
    if bits > MAX_SCALAR_BITS:
        raise Malformed(f"a scalar of {bits} bits is past the limit of {MAX_SCALAR_BITS}", text)
    return bits


def read_type(text: str, pointer_bits: int) -> Type:
    if not (text.startswith("<") and text.endswith(">")):
        return _element(text, pointer_bits)
    words = text[1:-1].split()
    if words[:1] == ["vscale"]:
        raise Malformed("scalable vectors are not supported", text)
    if len(words) != 3 or words[1] != "x" or not is_number(words[0]) or integer(words[0]) == 0:
        raise Malformed(f"expected a vector type such as <4 x s32>, not {quoted(text)}", text)
    lanes, element = integer(words[0]), _element(words[2], pointer_bits)
    if lanes > MAX_LANES or lanes * element.bits > MAX_VECTOR_BITS:
        raise Malformed(f"{quoted(text)} is past the limit of {MAX_LANES} lanes and {MAX_VECTOR_BITS} bits", text)
    return vector(lanes, element)


def _element(text: str, pointer_bits: int) -> Type:
    if text.startswith("s") and is_number(text[1:]):
        return scalar(scalar_bits(text[1:]))
    if text.startswith("p") and is_number(text[1:]):
        return pointer(natural(text[1:], "an address space"), pointer_bits)
    raise Malformed(f"expected a type such as s32, p0 or <4 x s32>, not {quoted(text)}", text)


def has_comments(text: str) -> bool:
    return ";" in text or ("*" in text and "/*" in text)


def without_comments(line: str) -> str:
    return _COMMENT.sub(r"\1", line) if has_comments(line) else line


def split_list(text: str) -> list[str]:
    """Splits at the commas that stand outside brackets and quotes."""
    pieces = []
    start = depth = 0
    for match in _BRACKETS.finditer(text):
        mark = match.group()
        if mark == "," and depth == 0:
            pieces.append(text[start : match.start()].strip())
            start = match.end()
        elif mark in "({[":
            depth += 1
            if depth > MAX_NESTING:
                raise Malformed(f"brackets nest deeper than the limit of {MAX_NESTING}", text[start:].strip())
        elif mark in ")}]":
            depth -= 1
    if depth or text.count('"') % 2:
        raise Malformed("unbalanced brackets or quotes", text[start:].strip())
    pieces.append(text[start:].strip())
    return pieces


def inside(text: str) -> str:
    """What stands in the parentheses that end `word(...)`."""
    if not text.endswith(")") or "(" not in text:
        raise Malformed(f"expected parentheses in {quoted(text)}", text)
    return text[text.index("(") + 1 : -1].strip()


def split_offset(text: str) -> tuple[str, int]:
    """`@table + 4` as its base and its offset."""
    words = text.rsplit(None, 2)
    if len(words) == 3 and words[1] in ("+", "-") and not text.endswith('"'):
        return words[0], integer(words[1].replace("+", "") + words[2], "an offset")
    return text, 0


def read_name(text: str) -> str:
    """An IR name without its sigil, which may be quoted and hold `\\XX` escapes."""
    if len(text) >= 2 and text.startswith('"') and text.endswith('"'):
        return _ESCAPE.sub(_unescaped, text[1:-1].encode()).decode(errors="replace")
    if not is_plain_name(text):
        raise Malformed(f"expected a name, not {quoted(text)}", text)
    return text


def is_plain_name(text: str) -> bool:
    return text.isascii() and text.replace("_", "a").replace(".", "a").replace("-", "a").replace("$", "a").isalnum()


def _unescaped(match: re.Match[bytes]) -> bytes:
    return b"\\" if match.group(1) == b"\\" else bytes([int(match.group(1), 16)])
