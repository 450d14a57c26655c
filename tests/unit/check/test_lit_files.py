"""Each lit test that runs passes is also run on values."""

from pathlib import Path

import pytest

from gisel.cli import main
from gisel.inputs import read_source
from gisel.lit import run_lines

FOLDER = Path(__file__).parents[2] / "mir"
RUNS = [
    pytest.param(path, run.flags, id=f"{path.relative_to(FOLDER)}:{run.line}")
    for path in sorted(FOLDER.rglob("*.mir"))
    for run in run_lines(read_source(str(path)))
    if run.flags and not run.problem and not run.must_fail and "verifier" not in path.parts
    if not run.values_of("global-isel-abort") and run.flags[0] != "check"
]


@pytest.mark.parametrize(("path", "flags"), RUNS)
def test_no_value_changes(path, flags, capfd):
    status = main(["check", "--samples=64", *flags, str(path)])
    assert status == 0, capfd.readouterr().out
