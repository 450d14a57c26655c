"""Runs docs/writing-a-target.md, and holds docs/python-api.md to the names that exist."""

import os
import re
import shlex
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from checkout import ROOT

import gisel

DOCS = ROOT / "docs"
PAGE = (DOCS / "writing-a-target.md").read_text()
SESSIONS = re.findall(r"```console\n(.*?)```", PAGE, re.S)
OFFLINE = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--target", "site"]


@pytest.mark.parametrize("session", SESSIONS, ids=lambda session: session.partition("\n")[0][2:])
def test_the_commands_print_what_the_page_shows(session, tmp_path):
    for listing, name in re.findall(r"```\w+\n([#;] (\S+)\n.*?)```", PAGE, re.S):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(listing)
    paths = os.pathsep.join([str(Path(gisel.__file__).parents[1]), str(tmp_path / "site")])
    for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)+)", session, re.M):
        words = shlex.split(command) + (OFFLINE if command.startswith("pip ") else [])
        done = subprocess.run(
            [sys.executable, "-m", *words],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": paths},
            text=True,
            capture_output=True,
        )
        printed = done.stdout + done.stderr
        wanted = "".join("(.*\n)*" if line == "...\n" else re.escape(line) for line in shown.splitlines(True))
        assert re.fullmatch(wanted, printed), f"{command}\n{printed}"
        assert done.returncode == int("error:" in shown or "differs" in shown), f"{command}\n{printed}"


def test_no_listing_or_command_is_passed_over():
    assert len(re.findall(r"```\w+\n[#;] \S+\n", PAGE)) + len(SESSIONS) == PAGE.count("```") // 2
    assert not re.search(r"^\$ .*\n(\$|```)", PAGE, re.M)


def test_the_public_words_exist_and_cover_the_page():
    rows = dict(re.findall(r"^\| `(gisel\.[\w.]+)` \| (.*?) \|", (DOCS / "python-api.md").read_text(), re.M))
    public = {(module, name) for module, names in rows.items() for name in re.findall(r"`(\w+)`", names)}
    assert [each for each in public if not hasattr(import_module(each[0]), each[1])] == []
    imports = re.findall(r"^from (gisel\S+) import (.*)", PAGE, re.M)
    used = {(module, name) for module, names in imports for name in names.split(", ") if not name.startswith("G_")}
    assert used - public == {("gisel.select", "patterns as p")}
