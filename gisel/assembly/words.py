"""Names, strings and sums, as assembly writes them."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..mir.read.words import is_plain_name

STRING = r'"(?:[^"\\\n]|\\.)*"'
NAME = rf"(?:[A-Za-z_.$][A-Za-z0-9_.$@]*|{STRING})"
_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_.$]*|\.[A-Za-z_][A-Za-z0-9_.$]*")
_ESCAPES = {"\\": "\\", '"': '"', "\n": "n", "\t": "t", "\r": "r", "\b": "b", "\f": "f"}
_ESCAPED = {letter.encode(): character.encode() for character, letter in _ESCAPES.items()}
_TERM = re.compile(rf"\s*(?:([-+()])|([0-9]\w*)|({NAME}))")
_LONGEST_NUMBER = 80
_COMMENT_COLUMN = 40


class BadText(Exception):
    """`at` is the fault's index in the line, where that is known."""

    def __init__(self, message: str, at: int = -1) -> None:
        super().__init__(message)
        self.at = at


class Sum(NamedTuple):
    """A number, or the address of `symbol` plus a number."""

    symbol: str
    number: int


def quoted(text: str) -> str:
    return '"' + "".join(each if each.isprintable() and each not in _ESCAPES else _escape(each) for each in text) + '"'


def quoted_bytes(data: bytes) -> str:
    return quoted(data.decode("ascii", "surrogateescape"))


def _escape(character: str) -> str:
    if character in _ESCAPES:
        return "\\" + _ESCAPES[character]
    return "".join(f"\\{byte:03o}" for byte in character.encode("utf-8", "surrogateescape"))


def written_name(name: str) -> str:
    return name if _PLAIN.fullmatch(name) else quoted(name)


def shown_name(name: str) -> str:
    """For a comment, which a line break in the name would end."""
    return name if is_plain_name(name) else quoted(name)


def commented(text: str, comment: str) -> str:
    return f"{text}{' ' * max(_COMMENT_COLUMN - len(text.expandtabs()), 1)}// {comment}" if comment else text


def realigned(lines: str) -> str:
    """Moves comments back to their column where the text before them no longer reaches it."""
    return re.sub(r'(?m)^(.*\S) // ([^"\n]*)$', lambda found: commented(found[1], found[2]), lines)


def read_string(word: str) -> bytes:
    def unescape(found: re.Match[bytes]) -> bytes:
        if found[3] is None:
            return bytes([(int(found[1], 8) if found[1] else int(found[2], 16)) & 0xFF])
        if found[3] not in _ESCAPED:
            raise BadText(f"the escape '\\{found[3].decode(errors='replace')}' is unknown")
        return _ESCAPED[found[3]]

    if not re.fullmatch(STRING, word):
        raise BadText("expected a string in double quotes")
    return re.sub(rb"\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|(.))", unescape, word[1:-1].encode("utf-8", "surrogateescape"))


def read_name(word: str) -> str:
    if not re.fullmatch(NAME, word) or word == '""':
        raise BadText("expected a name")
    return read_string(word).decode("utf-8", "surrogateescape") if word[0] == '"' else word


def read_sum(text: str) -> Sum:
    symbol, number, position, signs, sign, wants_term = "", 0, 0, [1], 1, True
    while found := _TERM.match(text, position):
        mark = found[1]
        if mark in ("+", "-"):
            sign, wants_term = (sign if wants_term else signs[-1]) * (1 if mark == "+" else -1), True
        elif mark == ")" and not wants_term and len(signs) > 1:
            signs.pop()
        elif mark == ")" or not wants_term:
            break
        elif mark:
            signs.append(sign)
        elif found[2]:
            number, wants_term = number + sign * _integer(found[2]), False
        elif symbol or sign < 0 or found[3] == ".":
            break
        else:
            symbol, wants_term = read_name(found[3]), False
        position = found.end()
    if wants_term or len(signs) > 1 or text[position:].strip():
        raise BadText("expected a number, or one symbol plus a number")
    return Sum(symbol, number)


def read_number(text: str) -> int:
    symbol, number = read_sum(text)
    if symbol:
        raise BadText("expected a number")
    return number


def _integer(word: str) -> int:
    if len(word) > _LONGEST_NUMBER:
        raise BadText(f"a number is longer than the limit of {_LONGEST_NUMBER} digits")
    try:
        return int(word, 8 if word[0] == "0" and word.isdigit() else 0)
    except ValueError:
        raise BadText(f"'{word}' is not a number") from None
