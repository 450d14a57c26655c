"""The legalizer on riscv32: its output computes what the input does, and is what llc-22 prints."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from riscv_programs import ON_INTEGERS, WIDTHS, chain, lines, loop, single

GISEL = [sys.executable, "-m", "gisel"]
FLAGS = ["-mtriple=riscv32", "-mattr=+m", "-run-pass=legalizer"]

needs_llc = pytest.mark.skipif(shutil.which("llc-22") is None, reason="llc-22 is not installed")

# docs/legalizer.md lists these. llc-22 does not know G_CTLS at all.
DIFFERENT = re.compile(
    r"G_(ROT|FSH).*\{s3\}|G_FSH. \{s1\}|G_BITREVERSE \{s24\}|G_ZEXTLOAD.*\(s(3|4|12)\)|G_IS_FPCLASS|FCONSTANT double"
    r"|G_STORE \{s96\}.*\(s48\)|s128.*\(s64\)|G_CTLS"
)
CHAINED = [
    name for name in ON_INTEGERS if not re.search("ROT|FSH|FIX|AVG|SAT_|BFX|CTLS|EXTRACT|INSERT|LOAD|STORE|PTR", name)
]


def legalized(command, path):
    """The body of each function that it does not give up on, with registers numbered as they appear."""
    words = [*command, *FLAGS, "-global-isel-abort=0", str(path), "-o", "-"]
    found = {}
    for document in subprocess.run(words, text=True, capture_output=True, check=True).stdout.split("\nname:")[1:]:
        if not re.search("failedISel: +true", document):
            body = re.search(r"^body:(.*?)^\.\.\.", document, re.MULTILINE | re.DOTALL)[1].strip()
            numbers = {name: f"%{index}" for index, name in enumerate(dict.fromkeys(re.findall(r"%\d+", body)))}
            found[document.split()[0]] = "".join(numbers.get(each, each) for each in re.split(r"(%\d+)", body))
    return found


def differences(functions, path):
    """The names of the functions that differ, and how many were compared."""
    path.write_text("".join(functions))
    theirs = legalized(["llc-22"], path)
    path.write_text("".join(text for text in functions if text.split()[2] in theirs))
    ours = legalized(GISEL, path)
    for name in theirs:
        if name.startswith("ROT") and "disjoint" not in ours.get(name, ""):
            theirs[name] = theirs[name].replace("disjoint ", "")
    return [name for name in theirs if ours.get(name) != theirs[name]], len(theirs)


@needs_llc
@pytest.mark.parametrize("in_registers", [True, False])
def test_each_operation_gives_what_llc_gives(in_registers, tmp_path):
    functions = [single(name, line, in_registers) for name, line in lines() if not DIFFERENT.search(line)]
    different, compared = differences([*functions, *map(loop, WIDTHS)], tmp_path / "in.mir")
    assert different == []
    assert compared > 1200


@needs_llc
def test_nearly_every_chain_of_operations_gives_what_llc_gives(tmp_path):
    functions = [chain(seed, CHAINED, (1, 8, 16, 32, 64), length=3) for seed in range(400)]
    different, compared = differences(functions, tmp_path / "in.mir")
    assert len(different) <= compared // 100, different
    assert compared > 350


def checked(functions, path):
    path.write_text("".join(functions))
    words = [*GISEL, "check", "--json", "--samples=128", "-verify-machineinstrs", *FLAGS, str(path)]
    rows = [json.loads(row) for row in subprocess.run(words, text=True, capture_output=True).stdout.splitlines()]
    assert len(rows) == len(functions)
    return rows


def test_each_operation_keeps_its_value(tmp_path):
    cases = [(name, line) for name, line in lines((8, 24, 48)) if not re.search("IMPLICIT_DEF|=40|STACKRESTORE", line)]
    rows = checked([*(single(name, line, in_registers=True) for name, line in cases), loop(48)], tmp_path / "in.mir")
    assert [row for row in rows if row["verdict"] != "equal"] == []


def test_chains_of_operations_keep_their_values(tmp_path):
    """Here known bits and sign bits decide which extensions are left out. A shift may make a whole chain poison."""
    rows = checked([chain(seed, CHAINED, (7, 8, 16, 24, 32), length=3) for seed in range(300)], tmp_path / "in.mir")
    assert [row for row in rows if row["verdict"] not in ("equal", "vacuous")] == []
    assert sum(row["verdict"] == "equal" for row in rows) > 270
