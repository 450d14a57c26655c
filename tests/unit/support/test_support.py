"""`gisel support`, and the page that it writes."""

import json
import re

import pytest
from checkout import ROOT, run

from gisel.mir.types import S32
from gisel.registry import find_target
from gisel.support import cells

PAGE = ROOT / "docs" / "support.md"
PAGE_FLAGS = ("-mtriple=aie2p,aie2ps", "--markdown")
KINDS = {"N": cells.NATIVE, "E": cells.EXPANDED, "F": cells.FALLBACK, "R": cells.CALL}

# A few large cells take most of the time. CI compares those too, with the compiled wheel.
LARGEST_CELL_TO_RECOMPILE = 200


def as_json(capfd, *flags):
    status, out, err = run(capfd, "support", "--json", "-jobs=1", *flags)
    assert (status, err) == (0, "")
    return [json.loads(line) for line in out.splitlines()]


def large_cells(page):
    found = {}
    for line in page.splitlines():
        name, *entries = [entry.strip("` ") for entry in line.strip("|").split("|")]
        if line.startswith("## "):
            target = line[3:]
        elif name == "Opcode":
            types = entries
        elif name.startswith("G_"):
            for type, entry in zip(types, entries, strict=True):
                if entry[2:] and int(entry[2:]) > LARGEST_CELL_TO_RECOMPILE:
                    found[target, name, type] = cells.Cell(KINDS[entry[0]], int(entry[2:]))
    return found


def test_the_page_is_current(capfd, monkeypatch):
    page, compile_cell = PAGE.read_text(), cells.compile_cell
    recorded = large_cells(page)

    def unless_large(opcode, type, target):
        return recorded.get((target.name, opcode, str(type))) or compile_cell(opcode, type, target)

    monkeypatch.setattr(cells, "compile_cell", unless_large)
    _, out, _ = run(capfd, "support", "-jobs=1", *PAGE_FLAGS)
    changed = sorted(set(out.splitlines()) - set(page.splitlines()))
    is_current = out == page
    assert is_current, f"stale, as in {changed[:3]}: run 'gisel support {' '.join(PAGE_FLAGS)} -o docs/support.md'"


def test_each_kind_of_cell(capfd):
    [table] = as_json(capfd, "-opcodes=add,G_XOR,sdiv,fadd", "-types=s8 s32,s64,<16 x s32>")
    rows = table["opcodes"]
    assert table["types"] == ["s8", "s32", "s64", "<16 x s32>"]
    assert rows["G_ADD"]["s32"] == {"kind": "native", "instructions": 1, "calls": [], "error": ""}
    assert (rows["G_XOR"]["<16 x s32>"]["kind"], rows["G_XOR"]["<16 x s32>"]["instructions"]) == ("native", 5)
    assert (rows["G_XOR"]["s64"]["kind"], rows["G_XOR"]["s64"]["instructions"]) == ("expanded", 2)
    assert rows["G_SDIV"]["s32"] == {"kind": "call", "instructions": 1, "calls": ["__divsi3"], "error": ""}
    assert "s8" not in rows["G_FADD"]


def test_a_gap_in_the_targets_rules_is_marked_as_fallback(capfd):
    [table] = as_json(capfd, "-opcodes=mul", "-types=2xs32")
    assert table["opcodes"]["G_MUL"]["<2 x s32>"] == {"kind": "fallback", "instructions": 2, "calls": [], "error": ""}


def test_the_cores_are_compiled_apart(capfd):
    tables = as_json(capfd, "-mtriple=aie2p,aie2ps", "-opcodes=smax", "-types=s32")
    kinds = {table["target"]: table["opcodes"]["G_SMAX"]["s32"]["kind"] for table in tables}
    assert kinds == {"aie2p": "expanded", "aie2ps": "native"}


def test_a_cell_that_does_not_compile_says_why(monkeypatch):
    monkeypatch.setattr(cells, "CORE_PASSES", ("regbankselect", "instruction-select"))
    cell = cells.compile_cell("G_SDIV", S32, find_target("aie2p"))
    assert cell.kind == "fails"
    assert "G_SDIV" in cell.error


def test_a_narrow_terminal_gets_the_types_in_blocks(capfd, monkeypatch):
    monkeypatch.setenv("COLUMNS", "24")
    _, out, _ = run(capfd, "support", "-opcodes=add,sub", "-types=s32,64xs8,32xs16,16xs32", "-jobs=2")
    *blocks, _legend = out.split("\n\n")
    assert [block.split("\n")[0].split()[1:] for block in blocks] == [["s32", "64xs8"], ["32xs16", "16xs32"]]
    assert max(len(line) for block in blocks for line in block.split("\n")) <= 24
    assert len(re.findall(r"^G_SUB +N 1 +N 1$", out, re.M)) == 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-opcodes=mull"], "did you mean 'G_MUL'"),
        (["-types=16xq3"], "cannot read the type '16xq3'"),
        (["-types=s32)"], "'s32)' is no type"),
        (["-types="], "-types names none"),
        (["--json", "--markdown"], "cannot be used together"),
        (["G_ADD"], "name opcodes with -opcodes"),
    ],
)
def test_bad_requests_leave_the_output_whole(capfd, tmp_path, flags, message):
    output = tmp_path / "page.md"
    output.write_text("kept")
    status, _, err = run(capfd, "support", "-o", output, *flags)
    assert (status, output.read_text()) == (1, "kept")
    assert message in err
