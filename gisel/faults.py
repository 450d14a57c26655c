"""Turns an exception into an error: at the user's Python code that it came from, or else as a bug in gisel."""

from __future__ import annotations

import os
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from .errors import Error, Source

TRACEBACK_VARIABLE = "GISEL_TRACEBACK"
_users_paths: set[str] = set()


def note_users_code(path: str) -> None:
    """A file, or a folder with all that it holds."""
    _users_paths.add(os.path.join(path, ""))


def text_of(path: str) -> str:
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        return file.read()


def error_at(file: str, line: int, message: str) -> Error:
    return Error(message, Source(file, text_of(file) if os.path.isfile(file) else ""), line)


def users_fault(failure: BaseException) -> Error | None:
    """At the innermost of the user's lines that it passed through, if there is one."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(failure.__traceback__)]
    if isinstance(failure, SyntaxError):
        places.append((failure.filename or "", failure.lineno or 1))
    for file, line in reversed(places):
        if os.path.join(file, "").startswith(tuple(_users_paths)):
            return error_at(file, line, cause_of(failure))
    return None


def cause_of(failure: BaseException) -> str:
    if isinstance(failure, Error):
        return failure.message
    text = failure.args[0] if isinstance(failure, SyntaxError | KeyError) and failure.args else failure
    return f"{type(failure).__name__}: {text}".removesuffix(": ")


@contextmanager
def laid_on(file: str, line: int) -> Iterator[None]:
    """What goes wrong within is an error at that line, unless it names a nearer one."""
    try:
        yield
    except (Exception, SystemExit) as failure:
        if os.environ.get(TRACEBACK_VARIABLE) or (isinstance(failure, Error) and failure.source):
            raise
        raise users_fault(failure) or error_at(file, line, cause_of(failure)) from failure


def internal_error(failure: Exception, activity: str) -> Error:
    """A fault of gisel's own, as an error that a user can report; or one in the user's rules, at its line."""
    if os.environ.get(TRACEBACK_VARIABLE):
        raise failure
    if error := users_fault(failure):
        error.notes.append(f"{activity}; {TRACEBACK_VARIABLE}=1 shows the whole traceback")
        return error
    return Error(
        f"internal error {activity}: {type(failure).__name__}: {failure}",
        notes=[f"this is a bug in gisel; {TRACEBACK_VARIABLE}=1 shows where"],
    )
