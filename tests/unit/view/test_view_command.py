"""`gisel view`: its flags and refusals, and what it records of where instructions came from."""

import json
import re
from pathlib import Path

import pytest
from checkout import EXAMPLES
from mir_text import function

from gisel.cli import main
from gisel.view import recorder

SCALE = (EXAMPLES / "scale.mir").read_text()
RETURN = "$r0 = COPY %result\nPseudoRET implicit $lr, implicit $r0"
IR = """\
define i64 @wide(i64 %a, i64 %b) {
  ; Two words each.
  %sum = add i64 %a, %b
  %mixed = xor i64 %sum, %a
  ret i64 %mixed
}

define i32 @narrow(i32 %a) {
  ret i32 %a
}
"""


@pytest.fixture
def view(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *flags, name="in.mir", status=0):
        Path(name).write_bytes(text.encode())
        assert main(["view", "--no-check", *flags, name]) == status
        if Path("in.view.html").exists():
            return json.loads(re.search(r'json">(.*?)</script>', Path("in.view.html").read_text())[1])
        return None

    return run


def columns(data):
    return {column["name"]: column for column in data["functions"][0]["columns"]}


def instructions(column):
    return [row for row in column["rows"] if len(row) > 1]


def chain(length):
    steps = "".join(f"%v{n + 1}:_(s32) = G_MUL %v{n}, %v{n}\n" for n in range(length))
    return function(f"%v0:_(s32) = COPY $r1\n{steps}%result:_(s32) = COPY %v{length}\n{RETURN}")


@pytest.mark.parametrize("flags", [["-O0"], ["-O2"], ["-mtriple=aie2ps"]])
def test_the_last_column_is_what_llc_prints(view, capfd, flags):
    rows = columns(view(SCALE, *flags))["asm-printer"]["rows"]
    assert main([*flags, "in.mir"]) == 0
    assert "".join("".join(row[0] for row in rows).split()) in "".join(capfd.readouterr().out.split())
    assert len(rows) > 20


def test_assembly_goes_back_to_lines_of_ir(view):
    shown = columns(view(IR, name="in.ll"))
    assert [row[0] for row in shown["input"]["rows"]][1:] == [*map(str.strip, IR.splitlines()[2:6])]
    lines = {(row[0].split()[0], row[3]) for row in instructions(shown["asm-printer"])}
    assert {each for each in lines if each[0] in ("add", "xor", "ret")} == {("add", 3), ("xor", 4), ("ret", 5)}


def test_equal_looking_instructions_of_one_line_keep_their_own_sources(view):
    shown = list(columns(view(IR, name="in.ll")).values())
    halves = []
    for row in (row for row in instructions(shown[-1]) if row[0].startswith("xor")):
        for column in reversed(shown[:-1]):
            row = column["rows"][row[1][0]]
            if column["name"] == "legalizer":
                halves.append(row[0])
                break
    assert len(set(halves)) == 2 and all("G_XOR" in each for each in halves)


def test_a_row_has_the_rules_that_made_it_in_their_order(view):
    body = "%a:_(s32) = COPY $r1\n%b:_(s8) = G_TRUNC %a\n%c:_(s8) = G_ABS %b\n%result:_(s32) = G_ANYEXT %c\n"
    data = view(function(body + RETURN), "-run-pass=legalizer")
    column = columns(data)["legalizer"]
    [row] = [row for row in instructions(column) if "G_SEXT_INREG" in row[0]]
    operations, at = [], row[2]
    while at is not None:
        _, operation, _, at = column["rewrites"][at]
        operations.insert(0, operation)
    assert operations == ["G_ABS", "G_SEXT"]
    assert all(re.fullmatch(r"(gisel|targets)/.*\.py:\d+", place) for _, place in data["rules"])


def test_a_repeated_instruction_becomes_the_one_that_it_gave_way_to(view):
    body = "%a:er = COPY $r1\n%b:er = MUL %a, %a\n%c:er = MUL %a, %a\n%result:er = XOR %b, %c\n"
    shown = columns(view(function(body + RETURN), "-run-pass=machine-cse"))
    [kept] = [row for row in instructions(shown["machine-cse"]) if "MUL" in row[0]]
    assert [shown["input"]["rows"][source][0][:2] for source in kept[1]] == ["%b", "%c"]


def test_a_failure_reads_as_it_does_in_llc(view, capfd):
    flags = ["-gisel-disable-rule=G_MUL->MUL"]
    error = columns(view(SCALE, *flags, status=1))["instruction-select"]["error"]
    assert capfd.readouterr().err == f"{error}\nwrote in.view.html\n"
    assert main([*flags, "in.mir"]) == 1
    assert capfd.readouterr().err == f"{error}\n"


def test_input_that_does_not_verify_is_shown_with_its_fault(view):
    shown = columns(view(function(f"%a:_(s16) = G_IMPLICIT_DEF\n%result:_(s32) = G_ADD %a, %a\n{RETURN}"), status=1))
    assert "in.mir:6:5: error:" in shown["machineverifier"]["error"]
    assert ["G_ADD" in shown["input"]["rows"][row][0] for row in shown["input"]["blamed"]] == [True]


def test_functions_are_chosen_by_name(view):
    assert [each["name"] for each in view(IR, name="in.ll")["functions"]] == ["wide", "narrow"]
    assert [each["name"] for each in view(IR, "--function=narrow", name="in.ll")["functions"]] == ["narrow"]


def test_the_check_takes_its_sampling_flags(view):
    assert view(SCALE)["functions"][0]["verdict"] is None
    assert view(SCALE, "--no-check=false", "--samples=40")["functions"][0]["verdict"]["samples"] == 40


@pytest.mark.parametrize(("text", "name"), [(SCALE, "in.mir"), (IR, "in.ll")], ids=["mir", "ir"])
def test_a_file_as_windows_saves_it_gives_the_same_page(view, text, name):
    assert view("\ufeff" + text.replace("\n", " \r\n"), name=name) == view(text, name=name)


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (SCALE, ["--function=scal"], "no function 'scal'; did you mean 'scale'?"),
        (SCALE.replace("G_MUL", "G_MULL"), [], "in.mir:18:"),
        ("--- |\n  declare void @f()\n...\n", [], "defines no function"),
        (chain(recorder.MAX_INSTRUCTIONS), [], "limit of 20,000 instructions"),
    ],
    ids=["name", "syntax", "empty", "size"],
)
def test_a_refusal_leaves_the_old_page(view, capfd, text, flags, message):
    before = view(SCALE)
    assert view(text, *flags, status=1) == before
    assert message in capfd.readouterr().err


def test_code_that_grows_past_the_limit_is_refused(view, capfd, monkeypatch):
    monkeypatch.setattr(recorder, "MAX_ROWS", 100)
    assert view(SCALE, status=1) is None
    assert "limit of 100 rows" in capfd.readouterr().err


def test_the_page_grows_in_step_with_the_input(view):
    small, large = (len(json.dumps(view(chain(length)))) for length in (100, 400))
    assert large < 4.5 * small
