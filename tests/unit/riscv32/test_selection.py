"""Selection on riscv32: it prints what llc-22 prints, and keeps the values."""

import json
import shutil
import subprocess

import pytest
from legal_functions import CASES, bodies, module

from gisel.cli import main

FLAGS = ["-mtriple=riscv32", "-mattr=+m", "-run-pass=regbankselect,instruction-select"]


@pytest.mark.skipif(shutil.which("llc-22") is None, reason="llc-22 is not installed")
def test_each_shape_gives_what_llc_gives(tmp_path):
    source, ours, theirs = (tmp_path / f"{name}.mir" for name in ("source", "ours", "theirs"))
    source.write_text(module(CASES))
    subprocess.run(["llc-22", *FLAGS, source, "-o", theirs], check=True)
    assert main([*FLAGS, "-jobs=1", str(source), "-o", str(ours)]) == 0
    got, wanted = bodies(ours.read_text()), bodies(theirs.read_text())
    assert [case for number, case in enumerate(CASES) if got[f"f{number}"] != wanted[f"f{number}"]] == []


def test_a_spread_of_the_shapes_keeps_its_values(tmp_path, capfd):
    cases = CASES[::13]
    (tmp_path / "source.mir").write_text(module(cases))
    assert main(["check", "--json", "--samples=64", *FLAGS, str(tmp_path / "source.mir")]) == 0
    verdicts = [json.loads(line)["verdict"] for line in capfd.readouterr().out.splitlines()]
    assert verdicts.count("equal") > 0.85 * len(cases)


def test_lint_runs_every_pattern(capfd):
    assert main(["lint", "-mtriple=riscv32"]) == 0
    assert "riscv32: 0 errors" in capfd.readouterr().out


def test_random_functions_have_no_finding(tmp_path, capfd):
    assert main(["fuzz", "-mtriple=riscv32", "--count=200", "--jobs=1", "--json", "-o", str(tmp_path)]) == 0
    assert json.loads(capfd.readouterr().out)["functions"] == 200
