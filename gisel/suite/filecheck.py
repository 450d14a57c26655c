"""Finds LLVM's FileCheck, and runs it with the flags that only change how it matches."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from importlib.util import find_spec

from ..errors import Error
from .results import Skip

# Some of the others write files.
_SWITCHES = """
    allow-deprecated-dag-overlap allow-empty allow-unused-prefixes color enable-var-scope ignore-case match-full-lines
    strict-whitespace v vv
""".split()
_WITH_VALUE = """
    D check-prefix check-prefixes comment-prefixes dump-input dump-input-context dump-input-filter implicit-check-not
    input-file
""".split()
_INSTALLING = "'pip install llvm-testing-tools' has it; or put it on the PATH, or name it with --filecheck=PROGRAM"


def find_filecheck(named: str) -> str:
    """The package's own program comes before the PATH, where its wrapper would start Python for every test."""
    package = find_spec("llvm_testing_tools")
    packaged = [os.path.join(os.path.dirname(package.origin or ""), "binaries", "FileCheck")] if package else []
    for candidate in [named] if named else [*packaged, "FileCheck"]:
        if (path := shutil.which(candidate)) and _works(path):
            return os.path.abspath(path)
    raise Error(f"cannot run '{named}' as FileCheck" if named else "cannot find LLVM's FileCheck", notes=[_INSTALLING])


def _works(path: str) -> bool:
    try:
        return b"LLVM" in subprocess.run([path, "--version"], input=b"", capture_output=True).stdout
    except OSError:
        return False


def parse(words: Sequence[str]) -> tuple[list[str], list[str], str]:
    """The flags, each as one word; the files of CHECK lines; and what `--input-file` names, if anything."""
    flags, files, checked = [], [], ""
    remaining = iter(words)
    for word in remaining:
        name, equals, value = word.removeprefix("-").removeprefix("-").partition("=")
        if not word.startswith("-"):
            files.append(word)
        elif name in _WITH_VALUE:
            value = value if equals else next(remaining, "")
            if name == "input-file":
                checked = value
            else:
                flags.append(f"-D{value}" if name == "D" else f"--{name}={value}")
        elif name in _SWITCHES or word.startswith("-D"):
            flags.append(word)
        else:
            raise Skip(f"FileCheck is not given the flag -{name}")
    return flags, files, checked


def complaint(message: str) -> str:
    """The gist of the first error of FileCheck, or of a compiler: where, what, and the line that it quotes."""
    found = re.search(r"(?m)^(?:.*:(\d+):\d+: |FileCheck )?error: (.*)(?:\n(.*))?", message)
    if found is None:
        return message.strip().partition("\n")[0]
    if not found[1] or found[0].startswith("command line"):
        return found[2]
    lines = [f"line {found[1]}: {found[2]}", (found[3] or "").strip()]
    if nearest := re.search(r"note: possible intended match here\n(.*)", message):
        lines.append(f"nearest output: {nearest[1].strip()}")
    return "\n".join(lines)
