import json
import re

import pytest
from assembly_text import RETURN, SLOTS

from gisel.assembly.code import Code
from gisel.cli import main

IR = """@bias = private constant i32 5
define i32 @f(i32 %a) {
  %b = load volatile i32, ptr @bias
  %c = sub i32 %a, %b
  ret i32 %c
}
"""
CODE = f"f:\nmovxm p0, ##.Lbias\nlda r2, [p0, #0]\nret lr\n{SLOTS[4:]}sub r0, r1, r2\n".replace("ret", "nop\nret")
DATA = ".section .rodata\n.Lbias: .word 5\n"
SWITCH = """define i32 @f(i32 %a) {
  switch i32 %a, label %d [i32 0, label %w  i32 1, label %x  i32 2, label %y  i32 3, label %z  i32 5, label %x]
w: ret i32 70
x: ret i32 31
y: ret i32 %a
z: ret i32 -4
d: ret i32 9
}
"""


@pytest.fixture
def gisel(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def run(command, **files):
        for suffix, text in files.items():
            (tmp_path / f"k.{suffix}").write_bytes(text.encode())
        return main(command.split()), *capfd.readouterr()

    return run


def verdicts(output):
    return [(row["function"], row["verdict"]) for row in map(json.loads, output.splitlines())]


def test_file_types(gisel, tmp_path):
    assert "\tret\tlr" in gisel("-filetype=asm k.ll", ll=IR)[1]
    assert "body:" in gisel("-stop-after=legalizer k.ll")[1]
    assert gisel("-filetype=null k.ll") == (0, "", "")
    status, _, errors = gisel("-filetype=obj k.ll -o k.o", o="old")
    assert (status, (tmp_path / "k.o").read_text()) == (1, "old")
    assert "llvm-mc -triple=" in errors


@pytest.mark.parametrize("core", ["aie2p", "aie2ps"])
def test_printed_text_with_a_jump_table_runs_and_checks(gisel, core):
    assert ".LJTI0_0:" in gisel(f"-mtriple={core} k.ll", ll=SWITCH)[1]
    gisel(f"-mtriple={core} k.ll -o k.s")
    assert verdicts(gisel(f"check --json -mtriple={core} k.ll k.s")[1]) == [("f", "equal")]
    for code in ("k.s", "-O0", "-O2"):
        output = gisel(f"run -mtriple={core} k.ll {code} --args=0 --args=2 --args=4 --args=5")[1]
        assert output.split() == ["70", "2", "9", "31"]


def test_run_counts_the_cycles_of_the_model(gisel):
    assert json.loads(gisel("run --json k.ll k.s --args=12", ll=IR, s=CODE + DATA)[1]) == {"result": 7, "cycles": 9}
    assert "9 cycles in the model" in gisel("run k.ll k.s --args=12")[2]
    assert "cycles" not in gisel("run --json k.ll --args=12")[1]


def test_run_takes_data_from_the_assembly_and_check_compares_it(gisel):
    assert gisel("run k.ll k.s --args=12", ll=IR, s=CODE + DATA.replace("5", "6"))[1] == "6\n"
    assert verdicts(gisel("check --json k.ll k.s")[1]) == [("f", "equal"), ("@bias", "differs")]


def test_assembly_may_bring_constants_of_its_own(gisel):
    ir = "define i32 @f(i32 %a) {\n %c = sub i32 %a, 5\n ret i32 %c\n}"
    assert verdicts(gisel("check --json k.ll k.s", ll=ir, s=CODE + DATA)[1]) == [("f", "equal")]


def test_a_missing_nop_differs(gisel):
    assert verdicts(gisel("check --json k.ll k.s", ll=IR, s=CODE.replace("nop\n", "", 1))[1]) == [("f", "differs")]


def test_a_file_as_editors_save_it(gisel):
    text = "\ufeff// café\n" + (CODE + DATA).replace("\n", " \r\n")
    assert gisel("run k.ll k.s --args=12", ll=IR, s=text)[1] == "7\n"


def test_assembly_needs_its_ir_and_its_function(gisel):
    assert "k.s:1:1: error: assembly does not say what" in gisel("run k.s", s=f"g: {RETURN}")[2]
    assert "k.s:1:1: error: there is no function 'f'" in gisel("run k.ll k.s --args=1", ll=IR)[2]


def test_a_fault_of_the_printer_is_blamed_on_it(gisel, monkeypatch):
    right = Code.instruction
    monkeypatch.setattr(Code, "instruction", lambda code, instr: right(code, instr).replace("sub\t", "add\t"))
    verdict = json.loads(gisel("check --json k.ll", ll=IR)[1])
    assert (verdict["verdict"], verdict["pass"]) == ("differs", "asm-printer")
    assert gisel("run -O2 k.ll --args=12")[1] == "17\n"


def lit_test(code, flags=""):
    label, *body = code.splitlines()
    checks = [f"; CHECK-LABEL: {label}", "; CHECK: // %bb.0: // %{{.*}}", *(f"; CHECK-NEXT: {line}" for line in body)]
    return "\n".join([f"; RUN: llc -mtriple=aie2p {flags} %s -o - | FileCheck %s", IR, *checks, ""])


@pytest.mark.parametrize(
    ("old", "new", "verdict", "reason"),
    [
        ("", "", "equal", ""),
        ("r2, [p0, #0]", r"r2,{{[ \t]+}}{{\[}}p0, {{#+}}0]{{$}}", "equal", ""),
        ("lda r2", "[[TOP:.LBB[0-9_]+]]: lda r2", "equal", ""),
        ("sub r0, r1, r2", "sub r0, r2, r1", "differs", ""),
        ("lda r2", "lda [[R:r[0-9]+]]", "unsupported", "line 12 leaves [[R:r[0-9]+]] open"),
        ("lda r2", "lda r{{.*}}", "unsupported", "line 12 leaves {{.*}} open"),
        ("lda r2", "load r2", "unsupported", "line 12 does not spell assembly: aie2p has no instruction 'load'"),
        ("-NEXT: ret", ": ret", "unsupported", "may skip instructions"),
        ("ret lr", "nop", "unsupported", "stop before the end"),
        ("##.Lbias", "##.LJTI0_0", "unsupported", "do not spell the jump table .LJTI0_0"),
    ],
)
def test_expected_assembly(gisel, old, new, verdict, reason):
    row = json.loads(gisel("check --json --expected k.ll", ll=lit_test(CODE).replace(old, new))[1])
    assert row["verdict"] == verdict
    assert reason in row.get("reason", "")


@pytest.mark.parametrize("flags", ["", "-O=0", "-stop-after=legalizer"])
def test_updated_checks_are_stable_and_can_be_run(gisel, tmp_path, flags):
    test = f"; RUN: llc -mtriple=aie2p {flags} %s -o - | FileCheck %s\n{SWITCH}"
    assert gisel("update-checks k.ll", ll=test)[0] == 0
    updated = (tmp_path / "k.ll").read_text()
    assert re.sub(r"; (CHECK|NOTE).*\n", "", updated) == test
    assert gisel("update-checks k.ll")[0] == 0
    assert (tmp_path / "k.ll").read_text() == updated
    assert verdicts(gisel("check --json --expected k.ll")[1]) == [("f", "equal")]
