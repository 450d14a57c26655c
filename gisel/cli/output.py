"""Writes a command's result without ever leaving a file half written."""

from __future__ import annotations

import os
import stat
import sys

from ..errors import Error, Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def write_text(path: str, pieces: Iterable[str]) -> None:
    write_bytes(path, (piece.encode(errors="surrogateescape") for piece in pieces))


def write_bytes(path: str, pieces: Iterable[bytes]) -> None:
    """Only a regular file is replaced. `-` (standard output), devices and pipes are written directly."""
    try:
        if path in ("-", "/dev/stdout"):
            sys.stdout.flush()
            sys.stdout.buffer.writelines(pieces)
            sys.stdout.buffer.flush()
        elif os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as file:
                file.writelines(pieces)
        else:
            _replace(os.path.realpath(path), pieces)
    except BrokenPipeError:
        raise
    except OSError as failure:
        raise Error(f"cannot write the output: {failure.strerror}", Source(path, "")) from None


def _replace(path: str, pieces: Iterable[bytes]) -> None:
    temporary = os.path.join(os.path.dirname(path), f".gisel-{os.urandom(8).hex()}")
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(path):
                # Renaming would get past a file's write protection; opening it does not.
                os.close(os.open(path, os.O_WRONLY))
                os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
            file.writelines(pieces)
        os.replace(temporary, path)
    finally:
        if os.path.exists(temporary):
            os.unlink(temporary)
